from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import solver
from stencil_opt.dialects.builder import Builder, Value, replace
from stencil_opt.dialects.discrete import Access
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.solver.settings import Colouring
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts
from stencil_opt.passes.discrete.expansion import Expansion
from stencil_opt.passes.expressions import weighted_sum
from stencil_opt.passes.solver.algebra import Algebra


@dataclass(frozen=True)
class SolverExpandSmoothersPass(ModulePass):
    """Turn `solver.smooth` into a loop over sweeps and colours around `x += w (b - A x) / diag`."""

    name = "solver-expand-smoothers"
    contract = Contract(requires={facts.SMOOTHERS}, removes={facts.SMOOTHERS})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for smooth in nested(op, solver.SmoothOp):
            if sweeps := smooth.sweeps.value.data:
                _Smoother(smooth).repeat(sweeps)
            replace(smooth)


class _Smoother:
    def __init__(self, op: solver.SmoothOp) -> None:
        self.op, self.system, self.settings = op, op.system, op.smoother.data
        self.builder = Builder.before(op)
        self.on = Algebra(self.builder, op.level)
        self.rank = op.mesh.rank
        self.period = 3 if self.settings.colouring is Colouring.THREE_PER_AXIS else 2

    def repeat(self, sweeps: int) -> None:
        b, colouring = self.builder, self.settings.colouring
        digits = {Colouring.NONE: 0, Colouring.RED_BLACK: 1}.get(colouring, self.rank)

        def colours(chosen: Sequence[Value]) -> None:
            if len(chosen) == digits:
                self.relax(chosen)
            else:
                b.loop(0, self.period, lambda colour: colours([colour.named("colour"), *chosen]))

        b.loop(0, sweeps, lambda _: colours([]))

    def relax(self, colour: Sequence[Value]) -> None:
        on, system, sweep = self.on, self.system, solver.Sweep(period=self.period)
        x, r = system.unknown, system.residual
        if self.settings.jacobi:
            on.assign(r, lambda: on.residual(system), sweep, colour=colour, over=x)
            on.assign(x, lambda: on[x] + on[r] * self.row()[0], sweep, colour=colour)
        else:
            on.assign(x, self.gauss_seidel, sweep, colour=colour)

    def row(self) -> tuple[Value, dict[tuple[int, ...], Value]]:
        """The damping over the diagonal, and the weights of the neighbours."""
        weights = Expansion(self.builder, self.rank).coefficients(self.system.operator)
        if (diagonal := weights.pop((0,) * self.rank, None)) is None:
            raise error_at(self.op, f"{self.op.operator} has no weight at offset 0 to divide by")
        return self.settings.damping / diagonal, weights

    def gauss_seidel(self) -> Value:
        b, on, x = self.builder, self.on, self.system.unknown
        step, neighbours = self.row()
        # Without colours, each point waits for the one before it. So that one is added last.
        previous = (-1,) + (0,) * (self.rank - 1)
        waits = self.settings.colouring is Colouring.NONE and previous in neighbours
        late = neighbours.pop(previous) if waits else None

        others = weighted_sum(b, ((w, on.read(x, Access(at))) for at, w in neighbours.items()))
        new = (on[self.system.rhs] - others) * step
        if self.settings.damping != 1:
            new = new + on[x] * (1 - self.settings.damping)
        return new if late is None else new - on.read(x, Access(previous)) * (late * step)
