"""The value of a pointwise region at a set of points."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from xdsl.ir import Operation, Region, SSAValue

from stencil_opt.backends.reference import arithmetic
from stencil_opt.backends.reference.differences import Difference, Shift, terms
from stencil_opt.backends.reference.fields import (
    Field,
    Index,
    Taps,
    first_position,
    is_whole,
    spacing,
)
from stencil_opt.backends.reference.polynomials import centred, weights
from stencil_opt.dialects import continuous, discrete
from stencil_opt.dialects.declarations import Pointwise, Read, results_of
from stencil_opt.dialects.geometry import Placement, Side
from stencil_opt.dialects.locations import error_at

Fields = Mapping[str, Field]
Argument = Callable[[Shift], Any]


@dataclass(frozen=True)
class Place:
    """Where and when a region is evaluated: at some points of `field`."""

    fields: Fields
    field: Field
    level: int
    index: Index
    step: int = 0
    time: float = 0.0
    dt: float = math.nan
    wall: Side | None = None
    """In a boundary region, the side onto which the points are projected."""
    outer: Mapping[SSAValue, Any] = dataclasses.field(default_factory=dict)
    """The values defined outside the region."""

    def evaluate(self, region: Region, argument: Argument | None = None) -> Any:
        """What the region yields; for an equation, its left side minus its right."""
        formula = _Formula(self, argument)
        here = Shift.none(len(self.index))
        left, *right = (formula.value(result, here) for result in results_of(region))
        return left - right[0] if right else left

    def apply(self, operator: discrete.OperatorOp, field: Field) -> Any:
        def argument(shift: Shift) -> Any:
            cells = _whole(operator, shift.cells)
            index = [i + by for i, by in zip(self.index, cells, strict=True)]
            return field.read(self.level, self.step, index)

        return self.evaluate(operator.body, argument)


class _Formula:
    """Evaluates each value of a region once for each shift at which it is needed."""

    def __init__(self, place: Place, argument: Argument | None) -> None:
        self._place = place
        self._argument = argument
        self._spacing = spacing(place.field.mesh, place.level)
        self._known: dict[tuple[SSAValue, Shift], Any] = {}

    def value(self, value: SSAValue, shift: Shift) -> Any:
        if value in self._place.outer:
            return self._place.outer[value]
        if (key := (value, shift)) not in self._known:
            op = value.owner
            assert isinstance(op, Operation)
            if isinstance(op, Pointwise):
                self._known[key] = np.float64(self._pointwise(op, shift))
            else:
                operands = [self.value(operand, shift) for operand in op.operands]
                self._known[key] = arithmetic.compute(op, operands)
        return self._known[key]

    def _pointwise(self, op: Pointwise, shift: Shift) -> Any:
        place = self._place
        if isinstance(op, Difference):
            nearby = terms(op, shift, self._spacing)
            return sum(weight * self.value(op.operand, near) for weight, near in nearby)
        match op:
            case discrete.ValueOp():
                return self._discrete_value(op, shift)
            case discrete.ArgumentOp():
                assert self._argument is not None
                return self._argument(shift)
            case discrete.ApplyOp():
                operator = _Formula(place, lambda near: self.value(op.operand, near))
                return operator.value(results_of(op.operator.body)[0], shift)
            case discrete.SpacingOp():
                return self._spacing[op.axis.data.number]
            case discrete.CoordinateOp():
                return self._coordinate(op.axis.data.number, shift, op.shift.data.by)
            case discrete.TimeStepOp():
                return place.dt
            case discrete.TimeOp() | continuous.TimeOp():
                return place.time
            case continuous.CoordinateOp():
                return self._coordinate(op.axis.data.number, shift, 0.0)
            case continuous.ValueOp():
                return self._interpolated(op, shift, 0)
            case continuous.TimeDerivativeOp():
                before, now, after = (self._interpolated(op, shift, k) for k in (-1, 0, 1))
                if op.rate.data.degree == 1:
                    return (after - now) / place.dt
                return (after - 2 * now + before) / place.dt**2
        raise error_at(op, f"the reference evaluator cannot run `{op.name}`")

    def _coordinate(self, axis: int, shift: Shift, by: float) -> Any:
        place, mesh = self._place, self._place.field.mesh
        if place.wall is not None and place.wall.axis == axis:
            cells = mesh.cells_on(place.level)[axis] * place.wall.is_high
        else:
            cells = place.index[axis] + first_position(place.field.at)
        return mesh.lower[axis] + (cells + shift.cells[axis] + by) * self._spacing[axis]

    def _discrete_value(self, op: discrete.ValueOp, shift: Shift) -> Any:
        place, access, field = self._place, op.access.data, self._field(op)
        level, taps = place.level, []
        for axis, cells in enumerate(_whole(op, shift.cells)):
            offset = access.offset[axis] if access.offset else 0
            points = [(weight, i + cells) for weight, i in self._own_point(field, axis)]
            match access.level:
                case discrete.Level.SAME:
                    taps.append([(weight, i + offset) for weight, i in points])
                case discrete.Level.FINER:
                    level = place.level + 1
                    taps.append([(weight, 2 * i + offset) for weight, i in points])
                case discrete.Level.COARSER:
                    level = place.level - 1
                    taps.append([(weight, (i + offset) // 2) for weight, i in points])
        return self._gather(field, level, access.later, taps)

    def _interpolated(self, op: Read, shift: Shift, later: int) -> Any:
        """A function has a value between its points too."""
        place, field, taps = self._place, self._field(op), []
        for axis, cells in enumerate(shift.cells):
            if place.wall is None or place.wall.axis != axis:
                cells += first_position(place.field.at) - first_position(field.at)
            around = centred(1 if is_whole(cells) else shift.flux_order[axis] or 2)
            taps.append(
                [
                    (outer * inner, i + round(cells + by))
                    for outer, i in self._own_point(field, axis)
                    for inner, by in zip(weights(around, 0), around, strict=True)
                ]
            )
        return self._gather(field, place.level, later, taps)

    def _own_point(self, field: Field, axis: int) -> Taps:
        """What stands in `field` for the point itself. Only a wall between cells takes a sum."""
        place, side = self._place, self._place.wall
        if side is None or side.axis != axis:
            return [(1.0, place.index[axis])]
        size = field.shape(place.level)[axis]
        count = 1 if field.at is Placement.NODE else min(place.field.walls[side].order + 1, size)
        depths = tuple(k + first_position(field.at) for k in range(count))
        return [(w, size - 1 - k if side.is_high else k) for k, w in enumerate(weights(depths, 0))]

    def _gather(self, field: Field, level: int, later: int, taps: list[Taps]) -> Any:
        if self._place.wall is not None:
            # From the outermost ghosts, which nothing reads, a shift would leave the array.
            taps = [
                [(weight, np.clip(i, -field.margin, size + field.margin - 1)) for weight, i in row]
                for row, size in zip(taps, field.shape(level), strict=True)
            ]
        return field.gather(level, self._place.step + later, taps)

    def _field(self, op: Read) -> Field:
        return self._place.fields[op.source.string_value()]


def _whole(op: Operation, cells: tuple[float, ...]) -> list[int]:
    if not all(map(is_whole, cells)):
        raise error_at(op, "a field is read between its points; offsets must add up to whole cells")
    return [round(by) for by in cells]
