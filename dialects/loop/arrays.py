"""Arrays with logical indices. How they lie in memory is a separate choice, their storage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from xdsl.dialects.builtin import (
    DenseArrayBase,
    IndexType,
    ModuleOp,
    StringAttr,
    SymbolNameConstraint,
    i64,
)
from xdsl.ir import SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import HasParent, Pure, SymbolOpInterface

from stencil_opt.dialects.records import Record, RecordAttr, require

T = TypeVar("T")

MAX_ELEMENTS = 2**52
MAX_ALIGNMENT = 512


@dataclass(frozen=True)
class Extent(Record):
    """The elements of an array. Its indices are `[level,] [time step,] x, y, ...`."""

    shapes: tuple[tuple[int, ...], ...]
    """One for each level, coarsest first."""
    first_level: int | None = None
    """The level of the first shape. Without it there is one shape and no level index."""
    ghosts: tuple[int, ...] | None = None
    """How far indices reach below 0 and beyond the shape, along each axis."""
    slots: int = 1
    """With more than 1 there is a time index, and steps that are `slots` apart share a place."""
    live_out: bool = True
    """Whether the caller gets back step 0 of the last shape."""

    def __post_init__(self) -> None:
        require(
            len(self.shapes) == 1 or (self.shapes and self.first_level is not None),
            "an array has one shape, or one for each level from `first_level` on",
        )
        require(
            self.rank and all(len(sizes) == self.rank for sizes in (*self.shapes, self.margins)),
            "all shapes and `ghosts` need the same number of axes, at least 1",
        )
        require(
            min(*map(min, self.shapes), self.slots) >= 1
            and min(*self.margins, self.levels.start) >= 0,
            "extents and slots must be positive; ghosts and levels cannot be negative",
        )
        elements = self.slots * sum(math.prod(self.with_ghosts(shape)) for shape in self.shapes)
        require(
            elements <= MAX_ELEMENTS,
            "this array is larger than any memory; make its shape smaller",
        )

    @property
    def rank(self) -> int:
        return len(self.shapes[0])

    @property
    def margins(self) -> tuple[int, ...]:
        return (0,) * self.rank if self.ghosts is None else self.ghosts

    @property
    def levels(self) -> range:
        return range(self.first_level or 0, (self.first_level or 0) + len(self.shapes))

    @property
    def has_level_index(self) -> bool:
        return self.first_level is not None

    @property
    def has_time_index(self) -> bool:
        return self.slots > 1

    @property
    def index_count(self) -> int:
        return self.has_level_index + self.has_time_index + self.rank

    def with_ghosts(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(size + 2 * margin for size, margin in zip(shape, self.margins, strict=True))

    def split(self, indices: Sequence[T]) -> tuple[T | None, T | None, Sequence[T]]:
        """The level, the time step and the point among an access's indices."""
        level = indices[0] if self.has_level_index else None
        step = indices[self.has_level_index] if self.has_time_index else None
        return level, step, indices[-self.rank :]


@dataclass(frozen=True)
class Storage(Record):
    prints_defaults = True

    order: tuple[int, ...]
    """The axes, from the one with the longest stride to the contiguous one."""
    align: int = 1
    """In elements. Rows, planes and slots are each an odd multiple of it apart."""
    aligned_index: int = 0
    """The index along the contiguous axis whose address is a multiple of `align`."""

    def __post_init__(self) -> None:
        require(
            1 <= self.align <= MAX_ALIGNMENT,
            f"`align` must be 1 to {MAX_ALIGNMENT}, found {self.align}",
        )


@irdl_attr_definition
class ExtentAttr(RecordAttr[Extent]):
    name = "loop.extent"


@irdl_attr_definition
class StorageAttr(RecordAttr[Storage]):
    name = "loop.storage"


@irdl_op_definition
class ArrayOp(IRDLOperation):
    """An array of `f64`, zero at first.

    `loop.array @u <shapes = [[9, 9]], ghosts = [1, 1]> storage <order = [1, 0], align = 8>`
    """

    name = "loop.array"
    sym_name = prop_def(SymbolNameConstraint())
    extent = prop_def(ExtentAttr)
    storage = opt_prop_def(StorageAttr)
    traits = traits_def(SymbolOpInterface(), HasParent(ModuleOp))
    assembly_format = "$sym_name $extent (`storage` $storage^)? attr-dict"

    def __init__(self, name: str, extent: Extent) -> None:
        super().__init__(properties={"sym_name": StringAttr(name), "extent": ExtentAttr(extent)})

    def verify_(self) -> None:
        axes = list(range(self.extent.data.rank))
        require(
            self.storage is None or sorted(self.storage.data.order) == axes,
            f"the storage `order` must name each of the axes {axes} once",
        )


@irdl_op_definition
class TableOp(IRDLOperation):
    """A size that depends on the level: `%n = loop.table %level in [1, 2, 4, 8]`

    Positions count from 0, and one that is off either end gives the value at that end.
    """

    name = "loop.table"
    position = operand_def(IndexType)
    entries = prop_def(DenseArrayBase.constr(i64))
    result = result_def(IndexType)
    traits = traits_def(Pure())
    assembly_format = "$position `in` $entries attr-dict"

    def __init__(self, position: SSAValue, entries: Sequence[int]) -> None:
        properties = {"entries": DenseArrayBase.from_list(i64, entries)}
        super().__init__(operands=[position], properties=properties, result_types=[IndexType()])

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(self.entries.get_values())

    def verify_(self) -> None:
        require(self.values, "a table needs at least one entry")
