"""The operators and fields that a multigrid solve works with, on all its levels."""

from collections.abc import Collection, Mapping
from itertools import product

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Block

from stencil_opt.dialects import discrete, solver
from stencil_opt.dialects.builder import Builder, isolated_region, replace
from stencil_opt.dialects.declarations import results_of
from stencil_opt.dialects.discrete import Access, FieldOp, Level, OperatorOp
from stencil_opt.dialects.geometry import Closure, Condition, Mesh, Placement, Side
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.solver import System
from stencil_opt.dialects.symbols import declare, name_of, nested, reference, resolve
from stencil_opt.passes.dead_code import without_dead_code
from stencil_opt.passes.discrete.expansion import Expansion
from stencil_opt.passes.expressions import weighted_sum
from stencil_opt.passes.solver.algebra import Algebra, closures_of, declare_temporary
from stencil_opt.passes.solver.splitting import known_side, operator_side

_MIRROR = Closure(Condition.MIRROR)


class Hierarchy:
    """Declares them, and emits before the solve what fills those that do not change in it."""

    def __init__(self, b: Builder, solve: solver.SolveOp) -> None:
        self._builder, self._solve = b, solve
        self._unknown = unknown = resolve(solve, solve.target, FieldOp)
        self.finest = finest = unknown.levels[-1]
        self.coarse_levels = range(unknown.mesh.min_level, finest)

        equation = resolve(solve, solve.equation, discrete.EquationOp)
        self.problem = self._finest_system(equation)
        """The equation as the user gave it."""
        self.top = self.problem if solve.approximation is None else self._defect_system()
        """What the cycle solves on the finest level."""
        _require_smoothable(self.top.operator)
        self.coarse = self._coarse_system() if self.coarse_levels else None
        """The equation of the error, on all coarser levels."""

    def temporary(
        self,
        role: str,
        levels: range | None = None,
        closures: Mapping[Side, Closure] | None = None,
        slots: int = 1,
    ) -> FieldOp:
        """By default on the finest level alone."""
        name = f"gen_{role}_{name_of(self._unknown)}"
        levels = levels or range(self.finest, self.finest + 1)
        return declare_temporary(self._solve, name, self._unknown, levels, closures, slots)

    def _operator(self, equation: discrete.EquationOp) -> OperatorOp:
        body = isolated_region(
            equation.location,
            lambda b: [operator_side(b, equation, self._unknown)],
            discrete.YieldOp,
        )
        name = f"gen_operator_{name_of(equation)}"
        operator = OperatorOp(name, name_of(equation.grid), without_dead_code(body))
        return declare(self._solve, operator, equation.location)

    def _finest_system(self, equation: discrete.EquationOp) -> System:
        operator, unknown = self._operator(equation), self._unknown
        known = isolated_region(
            equation.location, lambda b: [known_side(b, equation, unknown)], discrete.YieldOp
        )
        read = results_of(known)[0].owner
        if isinstance(read, discrete.ValueOp) and read.access.data == Access():
            rhs = resolve(self._solve, read.source, FieldOp)
        else:
            rhs = self.temporary("finest_rhs")
            on = Algebra(self._builder, self.finest)
            on.assign(rhs, lambda: known_side(self._builder, equation, unknown), over=unknown)
        closures = self._compact_closures() if self._solve.approximation else closures_of(unknown)
        ghosts = {side: self._residual_closure(closure) for side, closure in closures.items()}
        residual = self.temporary(
            "finest_residual", closures={side: c for side, c in ghosts.items() if c}
        )
        return System(operator, unknown, rhs, residual)

    def _defect_system(self) -> System:
        assert self._solve.approximation is not None
        equation = resolve(self._solve, self._solve.approximation, discrete.EquationOp)
        return System(
            self._operator(equation),
            self.temporary("correction", closures=self._compact_closures()),
            self.temporary("defect"),
            self.problem.residual,
        )

    def _coarse_system(self) -> System:
        closures = {
            side: self._error_closure(side, closure)
            for side, closure in closures_of(self.top.unknown).items()
        }
        mirrored = {side: closure for side, closure in closures.items() if closure == _MIRROR}
        return System(
            self._coarse_operator(mirrored),
            self.temporary("error", self.coarse_levels, closures),
            self.temporary("rhs", self.coarse_levels, mirrored),
            self.temporary("residual", self.coarse_levels, mirrored),
        )

    def _compact_closures(self) -> dict[Side, Closure]:
        """Of the orders with which cycles converge fastest."""
        return {
            side: Closure(
                closure.kind, min(closure.order, 2 if closure.kind is Condition.NEUMANN else 1)
            )
            for side, closure in closures_of(self._unknown).items()
        }

    def _error_closure(self, side: Side, closure: Closure) -> Closure:
        """Nodes on a Neumann wall are unknowns on the coarse levels. Left out, as on the finest,
        they would move the wall inwards by half a cell per level."""
        if closure.kind is Condition.DIRICHLET:
            mesh = self._unknown.mesh
            cells = mesh.cells_on(mesh.min_level)[side.axis]
            return Closure(Condition.DIRICHLET, min(closure.order, 2, cells))
        return _MIRROR if self._unknown.placement is Placement.NODE else Closure(Condition.NEUMANN)

    def _residual_closure(self, closure: Closure) -> Closure | None:
        """Values on and beyond a Neumann wall with which restriction keeps the residual's sum."""
        if closure.kind is Condition.DIRICHLET or self._unknown.placement is Placement.CELL:
            return None
        is_second_order = closure.kind is Condition.NEUMANN and closure.order > 1
        return Closure(Condition.NEUMANN) if is_second_order else _MIRROR

    def _coarse_operator(self, mirrored: Collection[Side]) -> OperatorOp:
        """The same differences, with each coefficient field replaced by a coarsened copy."""
        fine = self.top.operator
        coefficients = dict.fromkeys(read.field for read in nested(fine, discrete.ValueOp))
        if not coefficients and not (mirrored and nested(fine, discrete.CoordinateOp)):
            return fine
        copies = {reference(field): reference(self._coarsened(field)) for field in coefficients}
        coarse = fine.clone()
        coarse.sym_name = StringAttr(f"{name_of(fine)}_coarse")
        for read in nested(coarse, discrete.ValueOp):
            read.source = copies[read.source]
        for coordinate in nested(coarse, discrete.CoordinateOp):
            _keep_inside(coordinate, fine.mesh, mirrored)
        return declare(self._solve, coarse, fine.location)

    def _coarsened(self, field: FieldOp) -> FieldOp:
        """From the finest level's values, since the caller may have replaced them."""
        b, rank = self._builder, field.mesh.rank
        closures = dict.fromkeys(field.mesh.sides, _MIRROR)
        name = f"gen_coarse_{name_of(field)}"
        copy = declare_temporary(self._solve, name, field, self.coarse_levels, closures)
        children = list(product([0] if field.placement is Placement.NODE else [0, 1], repeat=rank))

        def sample(source: FieldOp, on: Algebra) -> None:
            reads = (Access(child, level=Level.FINER) for child in children)
            weight = b(1 / len(children))
            on.assign(copy, lambda: weighted_sum(b, ((weight, on.read(source, r)) for r in reads)))

        sample(field, Algebra(b, self.finest - 1))
        if len(self.coarse_levels) > 1:
            depths = 2, len(self.coarse_levels) + 1
            b.loop(*depths, lambda depth: sample(copy, Algebra(b, self.finest - depth)))
        return copy


def _keep_inside(op: discrete.CoordinateOp, mesh: Mesh, mirrored: Collection[Side]) -> None:
    """Mirror a coordinate as the unknown is mirrored. A wall node stands for the half cell beside
    it, so it takes that one's centre, where a formula such as 1 / x is finite."""
    b, axis = Builder.before(op), op.axis.data.number
    position, margin = b.pinned(op.clone()), b.pinned(discrete.SpacingOp(axis)) * 0.25
    for side, wall in zip(Side.of(axis), (mesh.lower[axis], mesh.upper[axis]), strict=True):
        if side in mirrored:
            depth = b.call("abs", position - wall).at_least(margin)
            position = wall - depth if side.is_high else wall + depth
    replace(op, [position])


def _require_smoothable(operator: OperatorOp) -> None:
    scratch = Builder.at_end(Block(), operator.location)
    row = Expansion(scratch, operator.mesh.rank).coefficients(operator)
    if (reach := max((abs(distance) for point in row for distance in point), default=0)) > 1:
        raise error_at(
            operator,
            f"this equation couples points {reach} cells apart, and one condition per wall does "
            "not determine it; multigrid takes derivatives up to the second along each axis",
        )
    if (0,) * operator.mesh.rank not in row:
        raise error_at(
            operator,
            "the unknown at a point does not occur in that point's equation, so it cannot be "
            "smoothed; add a second derivative, or use one-sided differences",
        )
