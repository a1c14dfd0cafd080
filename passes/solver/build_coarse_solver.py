from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import solver
from stencil_opt.dialects.builder import Builder, Operand, Value, Values, constant_of, replace
from stencil_opt.dialects.discrete import FieldOp
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.solver.settings import CoarseMethod
from stencil_opt.dialects.symbols import name_of, nested
from stencil_opt.passes import facts
from stencil_opt.passes.discrete.expansion import Expansion
from stencil_opt.passes.solver import krylov
from stencil_opt.passes.solver.algebra import (
    Algebra,
    closures_of,
    declare_temporary,
    has_dirichlet_side,
)
from stencil_opt.passes.solver.reporting import say

SWEEPS_PER_CHECK = 10
ROUND_OFF = 1e-14

_KRYLOV: dict[CoarseMethod, type[krylov.Method]] = {
    CoarseMethod.BICGSTAB: krylov.BiCGStab,
    CoarseMethod.CG: krylov.ConjugateGradients,
    CoarseMethod.CONJUGATE_RESIDUAL: krylov.ConjugateResiduals,
    CoarseMethod.MINRES: krylov.MinRes,
}


@dataclass(frozen=True)
class SolverBuildCoarseSolverPass(ModulePass):
    """Turn `solver.coarse_solve` into the sweeps and sums of its iteration."""

    name = "solver-build-coarse-solver"
    contract = Contract(
        requires={facts.COARSE_SOLVES},
        provides={facts.SMOOTHERS, facts.STENCILS},
        removes={facts.COARSE_SOLVES},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for solve in nested(op, solver.CoarseSolveOp):
            _CoarseSolver(solve).iterate()
            replace(solve)


class _CoarseSolver:
    def __init__(self, op: solver.CoarseSolveOp) -> None:
        level = constant_of(op.level)
        if level not in op.field.levels:
            levels = op.field.levels
            raise error_at(op, f"the level must be a constant from {levels[0]} to {levels[-1]}")
        self.op, self.settings, self.levels = op, op.method.data, range(level, level + 1)
        self.builder = Builder.before(op)
        self.on = Algebra(self.builder, op.level)
        self.system = changed(op.system, residual=self.vector("r"))

    def vector(self, role: str) -> FieldOp:
        x = self.op.field
        return declare_temporary(self.op, f"{name_of(x)}_{role}", x, self.levels, closures_of(x))

    def iterate(self) -> None:
        b, settings = self.builder, self.settings
        limit = settings.max_iterations
        first = self.update_residual()
        target = (first * settings.reduction).at_least(settings.threshold).named("target")

        def run(count: Operand, norm: Value, until: Operand) -> Sequence[Value]:
            def unfinished(count: Value, norm: Value, *_: Value) -> Value:
                return (count < until) & (b.call("abs", norm) > target)

            if settings.method is CoarseMethod.SMOOTHER:
                state, step = [norm], self.smooth
            else:
                method = _KRYLOV[settings.method](self.on, self.system, self.vector)
                state, step = method.start(norm), method.step
            count, norm, *_ = b.loop_while(
                unfinished, lambda count, *state: [count + 1, *step(*state)], [count, *state]
            )
            return count, b.call("abs", norm)

        def restarted(count: Value, _: Value) -> Values:
            until = (count + (settings.restart_after or limit)).at_most(limit)
            return run(count, self.update_residual(), until)

        if settings.restart_after is None:
            _, norm = run(0, first, limit)
        else:
            _, norm = b.loop_while(
                lambda n, norm: (n < limit) & (norm > target), restarted, [0, first]
            )
        exceeded = f"Maximum number of cgs iterations ( {limit} ) was exceeded "
        b.when(norm > target, lambda: say(b, exceeded))

    def smooth(self, *_: Value) -> Sequence[Operand]:
        op = self.op
        self.builder.insert(
            solver.SmoothOp(op.system, op.level, op.smoother.data, SWEEPS_PER_CHECK)
        )
        return [self.update_residual()]

    def update_residual(self) -> Value:
        on, r = self.on, self.system.residual
        on.assign(r, lambda: on.residual(self.system))
        if not has_dirichlet_side(r):
            # Twice, since what the first pass leaves may be nothing but its own round-off.
            self.builder.when(self.is_singular(), lambda: self.builder.loop(0, 2, self.remove_mean))
        return on.norm(r, lambda: on[r]).named("norm")

    def is_singular(self) -> Value:
        """Whether the operator takes constants to zero. No iteration then reduces the mean."""
        b, on, r, operator = self.builder, self.on, self.system.residual, self.system.operator

        def row() -> Sequence[Value]:
            return list(Expansion(b, operator.mesh.rank).coefficients(operator).values())

        image = on.sum(r, lambda: b.call("abs", sum(row(), b(0.0))))
        scale = on.sum(r, lambda: sum((b.call("abs", weight) for weight in row()), b(0.0)))
        return image <= scale * ROUND_OFF

    def remove_mean(self, _: Value) -> None:
        on, r = self.on, self.system.residual
        mean = on.sum(r, lambda: on[r]) / on.sum(r, lambda: 1.0)
        on.assign(r, lambda: on[r] - mean)
