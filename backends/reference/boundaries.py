"""Makes a field's conditions hold on its walls and in its ghost layers."""

from typing import Any

import numpy as np

from stencil_opt.backends.reference.fields import Field, first_position, spacing
from stencil_opt.backends.reference.pointwise import Fields, Place
from stencil_opt.backends.reference.polynomials import weights
from stencil_opt.dialects.geometry import Condition, Placement, Side


def apply_conditions(
    fields: Fields, field: Field, level: int, step: int = 0, time: float = 0.0
) -> None:
    def order(side: Side) -> tuple[int, bool]:
        # On a narrow grid, mirroring and extrapolating read the node on the opposite wall.
        return side.axis, field.walls[side].kind in (Condition.MIRROR, Condition.EXTRAPOLATE)

    for side in sorted(field.walls, key=order):
        ranges = [
            np.arange(-field.margin, size + field.margin) if axis < side.axis else np.arange(size)
            for axis, size in enumerate(field.shape(level))
        ]
        ranges[side.axis] = np.arange(1)
        _Layers(Place(fields, field, level, np.ix_(*ranges), step, time, wall=side), side).close()


class _Layers:
    """The points along one side, in layers. A layer's depth is in cells, inwards from the wall."""

    def __init__(self, place: Place, side: Side) -> None:
        self._place, self._field, self._side = place, place.field, side
        self._size = place.field.shape(place.level)[side.axis]
        self._outermost = first_position(place.field.at)

    def close(self) -> None:
        wall = self._field.walls[self._side]
        ghosts = [self._outermost - k for k in range(1, self._field.margin + 1)]
        if wall.kind is Condition.MIRROR:
            for depth in ghosts:
                self._write(depth, self._read(self._reflected(depth)))
            return
        if wall.kind is Condition.EXTRAPOLATE:
            depths = [self._outermost + k for k in range(min(wall.order + 1, self._size))]
            known = {depth: self._read(depth) for depth in depths}
        else:
            known = self._inner_layers(wall.order)
            value = 0.0 if wall.value is None else self._place.evaluate(wall.value)
            known[0.0] = value if wall.kind is Condition.DIRICHLET else self._on_wall(known, value)
            if self._field.at is Placement.NODE:
                self._write(0.0, known[0.0])
        for depth in ghosts:
            terms = zip(weights(tuple(known), depth), known.values(), strict=True)
            self._write(depth, sum(weight * layer for weight, layer in terms))

    def _inner_layers(self, order: int) -> dict[float, Any]:
        """A grid with too few points gets a polynomial of a lower degree."""
        available = len(self._field.interior_range(self._place.level, self._side.axis))
        depths = [1 - self._outermost + k for k in range(min(order, available))]
        return {depth: self._read(depth) for depth in depths}

    def _on_wall(self, inner: dict[float, Any], outward_slope: Any) -> Any:
        """The value on the wall with which the polynomial through `inner` has this slope."""
        if not inner:
            return 0.0
        own, *others = weights((0.0, *inner), 0, derivative=1)
        h = spacing(self._field.mesh, self._place.level)[self._side.axis]
        rest = sum(weight * layer for weight, layer in zip(others, inner.values(), strict=True))
        return (-outward_slope * h - rest) / own

    def _reflected(self, depth: float) -> float:
        """An image that falls beyond the opposite wall is reflected there again."""
        width = self._field.mesh.cells_on(self._place.level)[self._side.axis]
        return width - abs(width - depth % (2 * width))

    def _index(self, depth: float) -> list[Any]:
        inwards = round(depth - self._outermost)
        index = list(self._place.index)
        normal = self._size - 1 - inwards if self._side.is_high else inwards
        index[self._side.axis] = np.full_like(index[self._side.axis], normal)
        return index

    def _read(self, depth: float) -> Any:
        return self._field.read(self._place.level, self._place.step, self._index(depth))

    def _write(self, depth: float, values: Any) -> None:
        self._field.write(self._place.level, self._place.step, self._index(depth), values)
