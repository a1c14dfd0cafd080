"""Meshes, and the conditions on their sides. Shared by the layers that know about space."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto

from xdsl.dialects.utils import EnumAttribute
from xdsl.ir import SpacedOpaqueSyntaxAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.utils import str_enum

from stencil_opt.dialects.records import Record, RecordAttr, require

AXES = "xyz"
MAX_LEVEL = 40
MAX_CELLS = 2**48
"""More than any machine holds, and few enough that byte offsets fit in 64 bits."""
MAX_ORDER = 32


class Axis(str_enum.StrEnum):  # The kind that `EnumAttribute` takes.
    X = auto()
    Y = auto()
    Z = auto()

    @property
    def number(self) -> int:
        return AXES.index(str(self))


class Placement(StrEnum):
    """Where a field's values sit. An axis of n cells has n + 1 nodes."""

    NODE = auto()
    CELL = auto()


class Side(StrEnum):
    X_LOW = auto()
    X_HIGH = auto()
    Y_LOW = auto()
    Y_HIGH = auto()
    Z_LOW = auto()
    Z_HIGH = auto()

    @property
    def axis(self) -> int:
        return AXES.index(self.value[0])

    @property
    def is_high(self) -> bool:
        return self.value.endswith("high")

    @staticmethod
    def of(axis: int) -> tuple["Side", "Side"]:
        return Side(f"{AXES[axis]}_low"), Side(f"{AXES[axis]}_high")


@dataclass(frozen=True)
class Mesh(Record):
    """A box, cut into `cells` on level 0 and into twice as many per axis on each next level."""

    prints_defaults = True

    lower: tuple[float, ...]
    upper: tuple[float, ...]
    cells: tuple[int, ...]
    min_level: int = 0
    max_level: int = 0

    def __post_init__(self) -> None:
        require(1 <= self.rank <= 3, f"a domain has 1 to 3 axes, found {self.rank}")
        require(
            len(self.lower) == len(self.upper) == self.rank,
            "`lower`, `upper` and `cells` need one entry per axis",
        )
        require(
            all(0 < self.width(axis) < math.inf for axis in range(self.rank)),
            "each lower bound must be below its upper bound",
        )
        require(min(self.cells) >= 1, f"each axis needs at least 1 cell, found {min(self.cells)}")
        require(
            0 <= self.min_level <= self.max_level <= MAX_LEVEL,
            f"levels must rise from 0 or more to {MAX_LEVEL} or less, "
            f"found {self.min_level} to {self.max_level}",
        )
        cells = math.prod(self.cells_on(self.max_level))
        require(
            cells <= MAX_CELLS,
            f"a grid of {cells:.3g} cells is larger than any memory; lower the finest level",
        )

    @property
    def rank(self) -> int:
        return len(self.cells)

    @property
    def sides(self) -> tuple[Side, ...]:
        return tuple(Side)[: 2 * self.rank]

    def width(self, axis: int) -> float:
        return self.upper[axis] - self.lower[axis]

    def cells_on(self, level: int) -> tuple[int, ...]:
        return tuple(count << level for count in self.cells)

    def points_on(self, level: int, at: Placement) -> tuple[int, ...]:
        return tuple(count + (at is Placement.NODE) for count in self.cells_on(level))


class Condition(StrEnum):
    """What fixes a field's values on a wall and beyond it."""

    DIRICHLET = auto()
    """The polynomial through `order` inner points that has the given value on the wall."""
    NEUMANN = auto()
    """The polynomial through `order` inner points that has the given outward slope there."""
    MIRROR = auto()
    """The field is even about the wall. Nodes on the wall are unknowns like any other."""
    EXTRAPOLATE = auto()
    """No condition: ghosts follow the `order + 1` outermost points, which are all unknowns."""


@dataclass(frozen=True)
class Closure(Record):
    """A condition, the degree of the polynomial that meets it, and its sides (default: all)."""

    kind: Condition
    order: int = 1
    sides: tuple[Side, ...] | None = None

    def __post_init__(self) -> None:
        lowest = 0 if self.kind is Condition.EXTRAPOLATE else 1
        require(
            lowest <= self.order <= MAX_ORDER,
            f"the order of this condition must be {lowest} to {MAX_ORDER}, found {self.order}",
        )

    @property
    def takes_value(self) -> bool:
        return self.kind in (Condition.DIRICHLET, Condition.NEUMANN)


@irdl_attr_definition
class AxisAttr(EnumAttribute[Axis], SpacedOpaqueSyntaxAttribute):
    name = "discrete.axis"


@irdl_attr_definition
class MeshAttr(RecordAttr[Mesh]):
    name = "discrete.mesh"


@irdl_attr_definition
class ClosureAttr(RecordAttr[Closure]):
    name = "discrete.closure"
