"""The values of a continuous function or a discrete field, on every level and time step."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from xdsl.ir import Region

from stencil_opt.dialects.declarations import FieldDeclaration
from stencil_opt.dialects.geometry import Condition, Mesh, Placement, Side
from stencil_opt.dialects.locations import error_at

Index = Sequence[Any]
"""Along each axis an integer or an array of them; together they broadcast to a set of points."""
Taps = Sequence[tuple[float, Any]]
"""A weighted sum along one axis: each weight with the index that it multiplies."""


class Wall(NamedTuple):
    """The condition on one side of a field."""

    kind: Condition
    order: int
    value: Region | None = None


@dataclass(frozen=True)
class Field:
    declaration: FieldDeclaration
    mesh: Mesh
    levels: range
    slots: int
    live_out: bool
    walls: Mapping[Side, Wall]
    margin: int
    """The number of ghost layers."""
    arrays: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)
    """By level and slot."""

    @property
    def name(self) -> str:
        return self.declaration.sym_name.data

    @property
    def at(self) -> Placement:
        return self.declaration.placement

    @property
    def finest(self) -> int:
        return self.levels[-1]

    def shape(self, level: int) -> tuple[int, ...]:
        return self.mesh.points_on(level, self.at)

    def padded(self, level: int, step: int = 0) -> np.ndarray:
        """The values with their ghosts."""
        if (key := (level, step % self.slots)) not in self.arrays:
            if level not in self.levels:
                raise error_at(
                    self.declaration,
                    f"@{self.name} is used on level {level}, "
                    f"but has only levels {self.levels[0]} to {self.finest}",
                )
            self.arrays[key] = np.zeros([size + 2 * self.margin for size in self.shape(level)])
        return self.arrays[key]

    def values(self, level: int, step: int = 0) -> np.ndarray:
        """A view without the ghosts."""
        return self.padded(level, step)[(slice(self.margin, -self.margin),) * self.mesh.rank]

    def read(self, level: int, step: int, index: Index) -> Any:
        return self.padded(level, step)[tuple(i + self.margin for i in index)]

    def gather(self, level: int, step: int, taps: Sequence[Taps]) -> Any:
        """The tensor product of one weighted sum per axis."""
        corners = (zip(*corner, strict=True) for corner in itertools.product(*taps))
        return sum(math.prod(factors) * self.read(level, step, i) for factors, i in corners)

    def write(self, level: int, step: int, index: Index, values: Any) -> None:
        self.padded(level, step)[tuple(i + self.margin for i in index)] = values

    def is_free(self, side: Side) -> bool:
        return side in self.walls and self.walls[side].kind in (
            Condition.MIRROR,
            Condition.EXTRAPOLATE,
        )

    def interior_range(self, level: int, axis: int) -> range:
        low, high = (self.at is Placement.NODE and not self.is_free(side) for side in Side.of(axis))
        return range(low, self.shape(level)[axis] - high)

    def interior(self, level: int) -> Index:
        return box([self.interior_range(level, axis) for axis in range(self.mesh.rank)])

    def all_points(self, level: int) -> Index:
        return box([range(size) for size in self.shape(level)])

    def quadrature(self, level: int) -> np.ndarray:
        """What each interior point counts in a sum: a node on a wall half, in a corner less."""
        index = self.interior(level)
        weights = np.ones(len(index[0]))
        if self.at is Placement.NODE:
            for i, size in zip(index, self.shape(level), strict=True):
                weights[(i == 0) | (i == size - 1)] /= 2
        return weights


def box(ranges: Sequence[range]) -> Index:
    """The points of a box as flat arrays, upwards and with x changing fastest."""
    axes = np.meshgrid(*(np.arange(r.start, r.stop) for r in ranges), indexing="ij")
    return [axis.ravel(order="F") for axis in axes]


def select(index: Index, keep: np.ndarray) -> Index:
    return [i[keep] for i in index]


def first_position(at: Placement) -> float:
    """How many cells from the low wall the point with index 0 is."""
    return 0.0 if at is Placement.NODE else 0.5


def spacing(mesh: Mesh, level: int) -> list[float]:
    return [mesh.width(axis) / cells for axis, cells in enumerate(mesh.cells_on(level))]


def is_whole(cells: float) -> bool:
    return math.isclose(cells, round(cells), abs_tol=1e-9)
