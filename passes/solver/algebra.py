"""Whole-field algebra on one level, in which the solver passes write their algorithms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from xdsl.ir import Operation, Region

from stencil_opt.dialects import discrete, solver
from stencil_opt.dialects.builder import Builder, Operand, Value
from stencil_opt.dialects.discrete import Access, FieldOp
from stencil_opt.dialects.geometry import Closure, Condition, Side
from stencil_opt.dialects.symbols import declare, name_of, nested
from stencil_opt.passes.dead_code import without_dead_code

Formula = Callable[[], Operand]
"""Builds the value at one point."""


class Algebra:
    """`on.assign(r, lambda: on[b] - on.apply(A, x))` emits r = b - A x on the level."""

    def __init__(self, builder: Builder, level: Operand, step: Value | None = None) -> None:
        self.builder = builder
        self.level = builder(level)
        self.step = None if step is None else step.ssa

    def __getitem__(self, field: FieldOp) -> Value:
        return self.read(field, Access())

    def read(self, field: FieldOp, access: Access) -> Value:
        if access.offset is not None and not any(access.offset):
            access = replace(access, offset=None)
        return self.builder.pinned(discrete.ValueOp(name_of(field), access))

    def apply(self, operator: discrete.OperatorOp, field: FieldOp) -> Value:
        return self.builder.pinned(discrete.ApplyOp(name_of(operator), self[field].ssa))

    def residual(self, system: solver.System) -> Value:
        return self[system.rhs] - self.apply(system.operator, system.unknown)

    def region(self, formula: Formula) -> Region:
        return without_dead_code(self.builder.region([], lambda: [formula()], discrete.YieldOp))

    def assign(
        self,
        field: FieldOp,
        formula: Formula,
        sweep: solver.Sweep | None = None,
        *,
        colour: Sequence[Value] = (),
        over: FieldOp | None = None,
    ) -> None:
        """Sweep over a field, then put its boundary conditions back in force."""
        b, level = self.builder, self.level.ssa
        colours = [value.ssa for value in colour]
        body, sweep = self.region(formula), sweep or solver.Sweep()
        b.insert(
            solver.AssignOp(field, level, body, sweep, step=self.step, colour=colours, over=over)
        )
        if field.boundaries:
            b.insert(solver.ApplyBoundaryOp(field, level, step=self.step, interior_only=True))

    def sum(self, over: FieldOp, formula: Formula) -> Value:
        op = solver.SumOp(over, self.level.ssa, self.region(formula), self.step)
        return self.builder(self.builder.insert(op).result)

    def ratio(self, numerator: Operand, denominator: Value) -> Value:
        """A method that lands on the solution meets 0 / 0, and must then stand still."""
        return self.builder.select(denominator.differs(0.0), numerator / denominator, 0.0)

    def dot(self, left: FieldOp, right: FieldOp) -> Value:
        return self.sum(left, lambda: self[left] * self[right])

    def norm(self, over: FieldOp, formula: Formula) -> Value:
        def square() -> Value:
            value = self.builder(formula())
            return value * value

        return self.builder.call("sqrt", self.sum(over, square))


def declare_temporary(
    user: Operation,
    name: str,
    like: FieldOp,
    levels: range,
    closures: Mapping[Side, Closure] | None = None,
    slots: int = 1,
) -> FieldOp:
    """A field with the points of another, homogeneous conditions, and no use after the run."""
    holding = discrete.Holding(like.placement, (levels[0], levels[-1]), slots, live_out=False)
    field = declare(user, FieldOp(name, name_of(like.grid), holding), like.location)
    sides_by_closure: dict[Closure, list[Side]] = {}
    for side, closure in (closures or {}).items():
        sides_by_closure.setdefault(replace(closure, sides=None), []).append(side)
    for closure, sides in sides_by_closure.items():
        listed = None if len(sides) == len(like.mesh.sides) else tuple(sides)
        declare(user, discrete.BoundaryOp(name_of(field), replace(closure, sides=listed)))
    return field


def closures_of(field: FieldOp) -> dict[Side, Closure]:
    return {side: boundary.closure.data for side, boundary in field.boundaries.items()}


def has_dirichlet_side(field: FieldOp) -> bool:
    """Without one, nothing on the walls fixes the field's mean."""
    return any(closure.kind is Condition.DIRICHLET for closure in closures_of(field).values())


def wall_sources(field: FieldOp) -> list[FieldOp]:
    """The fields that its boundary values read."""
    return [r.field for wall in field.boundaries.values() for r in nested(wall, discrete.ValueOp)]


def has_moving_walls(field: FieldOp) -> bool:
    """Whether its conditions can go out of force while nothing writes to it."""
    moving = discrete.TimeOp | discrete.ValueOp
    return any(isinstance(op, moving) for wall in field.boundaries.values() for op in wall.walk())
