"""The point, level and time at which a pointwise region is evaluated, in terms of loops."""

from collections.abc import Sequence

from xdsl.ir import Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr

from stencil_opt.dialects import discrete, loop
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.declarations import Pointwise, results_of
from stencil_opt.dialects.discrete import Access, FieldOp
from stencil_opt.dialects.geometry import AXES, Placement
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.solver.sweeps import OnLevel
from stencil_opt.dialects.symbols import name_of
from stencil_opt.passes.expressions import Copier
from stencil_opt.passes.loop.writing import NestWriter


def has_level_index(field: FieldOp) -> bool:
    return field.levels.start < field.mesh.max_level


class Frame:
    """One nest on the level and at the time step of a `solver` op."""

    def __init__(self, b: Builder, op: OnLevel, step: SSAValue | None) -> None:
        self.builder, self.op, self.mesh = b, op, op.mesh
        self.nest = NestWriter(b)
        self.level, self.step = b(op.level), b(0 if step is None else step)
        self.cells = [self._cells(axis) for axis in range(self.mesh.rank)]

    def _cells(self, axis: int) -> Value:
        counts = [self.mesh.cells_on(level)[axis] for level in range(self.mesh.max_level + 1)]
        if self.level.constant in range(len(counts)):
            return self.builder(counts[self.level.constant])
        return self.builder.hoisted(loop.TableOp(self.level.ssa, counts)).named(f"n{AXES[axis]}")

    def spacing(self, axis: int) -> Value:
        return self.mesh.width(axis) / self.cells[axis].as_real()

    def bounds(self, axis: int, first: int, short: int) -> str:
        """The constraint for the indices from `first` to `short` less than the cell count."""
        last = self.nest.parameter(f"n{AXES[axis]}", self.cells[axis], -short)
        return f"{first} <= {AXES[axis]} <= {last}"

    def indices(
        self, user: Operation, field: FieldOp, point: Sequence[AffineExpr], access: Access
    ) -> list[AffineExpr]:
        levels, wanted = field.levels, self.level.constant
        if wanted is None and not has_level_index(field):
            raise error_at(user, f"@{name_of(field)} has one level, so name it by a constant")
        if wanted is not None and wanted + access.level.step not in levels:
            raise error_at(
                user,
                f"@{name_of(field)} is used on level {wanted + access.level.step}, "
                f"but exists on levels {levels[0]} to {levels[-1]}; widen its `levels`",
            )
        indices: list[AffineExpr] = []
        if has_level_index(field):
            indices.append(self.nest.index(self.level, "l") + access.level.step)
        if field.holding.data.slots > 1:
            indices.append(self.nest.index(self.step, "t") + access.later)
        offsets = access.offset or (0,) * len(point)
        return indices + list(map(access.level.reach, point, offsets))

    def load(
        self, user: Operation, field: FieldOp, point: Sequence[AffineExpr], access: Access
    ) -> Value:
        return self.nest.load(name_of(field), self.indices(user, field, point, access))

    def store(
        self, value: Value, field: FieldOp, point: Sequence[AffineExpr], access: Access
    ) -> None:
        self.nest.store(value, name_of(field), self.indices(self.op, field, point, access))


class Site(Copier[None]):
    """A point of a field, given by its index along each axis."""

    def __init__(self, frame: Frame, point: Sequence[Value], time: Value) -> None:
        super().__init__(frame.builder)
        self.frame, self.point, self.time = frame, point, time

    def evaluate(self, region: Region) -> Value:
        return self(results_of(region)[0], None)

    @property
    def indices(self) -> list[AffineExpr]:
        return [self.frame.nest.index(index) for index in self.point]

    def position(self, axis: int, shift: float) -> Value:
        """In cells from the low wall."""
        centre = 0.5 if self.frame.op.field.placement is Placement.CELL else 0.0
        return self.point[axis].as_real() + (centre + shift)

    def read(self, op: discrete.ValueOp) -> Value:
        return self.frame.load(op, op.field, self.indices, op.access.data)

    def pointwise(self, op: Pointwise, where: None) -> Value:
        match op:
            case discrete.ValueOp():
                return self.read(op)
            case discrete.SpacingOp():
                return self.frame.spacing(op.axis.data.number)
            case discrete.CoordinateOp():
                axis = op.axis.data.number
                distance = self.position(axis, op.shift.data.by) * self.frame.spacing(axis)
                return distance + self.frame.mesh.lower[axis]
        assert isinstance(op, discrete.TimeOp)
        return self.time
