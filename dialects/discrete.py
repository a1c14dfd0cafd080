"""The problem on a grid: levels, fields, stencils, discrete equations and linear operators.

A pointwise region is evaluated at one point of one level at one time step, which the `solver`
op that uses it chooses. Reads are relative to those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from typing import ClassVar, TypeVar

from xdsl.dialects.builtin import FlatSymbolRefAttrConstr, ModuleOp, StringAttr, SymbolRefAttr, f64
from xdsl.ir import Dialect, Region, SSAValue
from xdsl.ir.affine import AffineExpr
from xdsl.irdl import (
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    traits_def,
)
from xdsl.traits import HasParent, IsolatedFromAbove, SymbolOpInterface

from stencil_opt.dialects import declarations
from stencil_opt.dialects.geometry import (
    AXES,
    Axis,
    AxisAttr,
    ClosureAttr,
    MeshAttr,
    Placement,
    Side,
)
from stencil_opt.dialects.records import Record, RecordAttr, counted, require
from stencil_opt.dialects.stencils import StencilAttr
from stencil_opt.dialects.symbols import resolve

Index = TypeVar("Index", int, AffineExpr)

MAX_REACH = 1024
MAX_SLOTS = 1024


@dataclass(frozen=True)
class Holding(Record):
    """Which values a field holds."""

    at: Placement = Placement.NODE
    levels: tuple[int, ...] | None = None
    """The coarsest and the finest level that it exists on. Default: the grid's finest alone."""
    slots: int = 1
    """How many consecutive time steps it keeps. Outside a time loop, step 0 is its value."""
    live_out: bool = True
    """Whether the caller gets its finest level back."""

    def __post_init__(self) -> None:
        require(
            1 <= self.slots <= MAX_SLOTS, f"a field has 1 to {MAX_SLOTS} slots, found {self.slots}"
        )


class Level(StrEnum):
    """The level that a read goes to."""

    SAME = auto()
    FINER = auto()
    COARSER = auto()

    @property
    def step(self) -> int:
        return {Level.SAME: 0, Level.FINER: 1, Level.COARSER: -1}[self]

    def reach(self, index: Index, offset: int) -> Index:
        """The index that a read at `offset` reaches from a point of the current level."""
        if self is Level.FINER:
            return index * 2 + offset
        return (index + offset) // 2 if self is Level.COARSER else index + offset


@dataclass(frozen=True)
class Access(Record):
    offset: tuple[int, ...] | None = None
    later: int = 0
    """Time steps after the current one."""
    level: Level = Level.SAME


@dataclass(frozen=True)
class Shift(Record):
    by: float = 0.0
    """In cells."""


@irdl_attr_definition
class HoldingAttr(RecordAttr[Holding]):
    name = "discrete.holding"


@irdl_attr_definition
class AccessAttr(RecordAttr[Access]):
    name = "discrete.access"


@irdl_attr_definition
class ShiftAttr(RecordAttr[Shift]):
    name = "discrete.shift"


@irdl_op_definition
class GridOp(declarations.GridDeclaration):
    """`discrete.grid @Omega <lower = [0.0], upper = [1.0], cells = [1], max_level = 8>`"""

    name = "discrete.grid"


@irdl_op_definition
class FieldOp(declarations.FieldDeclaration):
    """Values on a grid, zero at first, with as many ghost layers as its readers need.

    `discrete.field @e on @Omega <at = cell, levels = [0, 7], live_out = false>`
    """

    name = "discrete.field"
    NOUN: ClassVar[str] = "discrete field"
    holding = prop_def(HoldingAttr, default_value=HoldingAttr(Holding()))
    assembly_format = "$sym_name `on` $on $holding attr-dict"

    def __init__(self, name: str, grid: str, holding: Holding) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "on": SymbolRefAttr(grid),
                "holding": HoldingAttr(holding),
            }
        )

    @property
    def placement(self) -> Placement:
        return self.holding.data.at

    @property
    def levels(self) -> range:
        coarsest, finest = self.holding.data.levels or (self.mesh.max_level,) * 2
        return range(coarsest, finest + 1)

    def has_wall_node(self, side: Side) -> bool:
        """Whether the outermost point on `side` is left out of the field's interior."""
        boundary = self.boundaries.get(side)
        is_free = boundary is not None and not boundary.closure.data.takes_value
        return self.placement is Placement.NODE and not is_free

    def verify_(self) -> None:
        super().verify_()
        mesh, levels = self.mesh, self.holding.data.levels
        require(
            levels is None
            or (len(levels) == 2 and mesh.min_level <= levels[0] <= levels[1] <= mesh.max_level),
            f"`levels` takes a coarsest and a finest level within {mesh.min_level} "
            f"to {mesh.max_level}",
        )


@irdl_op_definition
class InitialOp(declarations.InitialDeclaration):
    """A field's finest level when the program starts, unless the caller passes an array for it.

    `discrete.initial @u { ... discrete.yield %value }`
    """

    name = "discrete.initial"


@irdl_op_definition
class BoundaryOp(declarations.BoundaryDeclaration):
    """What `solver.apply_boundary` writes to a field's wall nodes and ghost points.

    `discrete.boundary @u <kind = neumann, order = 2>`

    The region is evaluated on the wall; without one the value is zero.
    """

    name = "discrete.boundary"


@irdl_op_definition
class EquationOp(declarations.EquationDeclaration):
    """`discrete.equation @poisson on @Omega { ... discrete.equals %lhs, %rhs }`"""

    name = "discrete.equation"


@irdl_op_definition
class OperatorOp(declarations.NamedOnGrid):
    """A map that is linear in its `discrete.argument`.

    `discrete.operator @A on @Omega { %v = discrete.argument ... discrete.yield %Av }`
    """

    name = "discrete.operator"
    body = region_def("single_block")
    traits = traits_def(SymbolOpInterface(), HasParent(ModuleOp), IsolatedFromAbove())
    assembly_format = "$sym_name `on` $on $body attr-dict"

    def __init__(self, name: str, grid: str, body: Region) -> None:
        properties = {"sym_name": StringAttr(name), "on": SymbolRefAttr(grid)}
        super().__init__(properties=properties, regions=[body])

    def verify_(self) -> None:
        super().verify_()
        declarations.verify_pointwise(self.body, "discrete")


@irdl_op_definition
class ArgumentOp(declarations.Pointwise):
    """The value that an operator is applied to: `%v = discrete.argument`"""

    name = "discrete.argument"
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__(result_types=[f64])

    def verify_(self) -> None:
        require(isinstance(self.holder, OperatorOp), "only a `discrete.operator` has an argument")


@irdl_op_definition
class ValueOp(declarations.Read):
    """A field's value near the point: `%west = discrete.value @u <offset = [-1, 0]>`"""

    name = "discrete.value"
    access = prop_def(AccessAttr, default_value=AccessAttr(Access()))
    assembly_format = "$source $access attr-dict"

    def __init__(self, field: str, access: Access | None = None) -> None:
        properties = {"source": SymbolRefAttr(field), "access": AccessAttr(access or Access())}
        super().__init__(properties=properties, result_types=[f64])

    @property
    def field(self) -> FieldOp:
        return resolve(self, self.source, FieldOp)

    def verify_(self) -> None:
        super().verify_()
        access = self.access.data
        if access.offset is not None:
            _verify_offset(access.offset, self.holder.mesh.rank)
        slots = self.field.holding.data.slots
        require(
            abs(access.later) < slots,
            f"reading {counted(access.later, 'step')} later needs {abs(access.later) + 1} slots, "
            f"but {self.source} has {slots}",
        )


@irdl_op_definition
class CoordinateOp(declarations.AlongAxis):
    """The position of the point, or of one near it: `%x = discrete.coordinate x <by = 0.5>`"""

    name = "discrete.coordinate"
    shift = prop_def(ShiftAttr, default_value=ShiftAttr(Shift()))
    assembly_format = "$axis $shift attr-dict"

    def __init__(self, axis: int, by: float = 0.0) -> None:
        properties = {"axis": AxisAttr(Axis(AXES[axis])), "shift": ShiftAttr(Shift(by))}
        super().__init__(properties=properties, result_types=[f64])


@irdl_op_definition
class SpacingOp(declarations.AlongAxis):
    """The width of a cell on the current level: `%h = discrete.spacing x`"""

    name = "discrete.spacing"
    assembly_format = "$axis attr-dict"

    def __init__(self, axis: int) -> None:
        super().__init__(properties={"axis": AxisAttr(Axis(AXES[axis]))}, result_types=[f64])


@irdl_op_definition
class TimeOp(declarations.Pointwise):
    """The time, which is 0 outside a time loop: `%t = discrete.time`"""

    name = "discrete.time"
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__(result_types=[f64])


@irdl_op_definition
class TimeStepOp(declarations.Pointwise):
    """The `dt` of the `solver.evolve` that uses the equation: `%dt = discrete.time_step`"""

    name = "discrete.time_step"
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__(result_types=[f64])

    def verify_(self) -> None:
        require(isinstance(self.holder, EquationOp), "only an equation has a time step")


@irdl_op_definition
class StencilOp(declarations.Pointwise):
    """A weighted sum of an expression's values at nearby points.

    `%d = discrete.stencil %u <[-1, 0] = 1, [0, 0] = -2, [1, 0] = 1>`

    Offsets may be fractions, as long as nested stencils reach each field at whole cells.
    """

    name = "discrete.stencil"
    operand = operand_def(f64)
    weights = prop_def(StencilAttr)
    assembly_format = "$operand $weights attr-dict"

    def __init__(self, operand: SSAValue, weights: StencilAttr) -> None:
        super().__init__(operands=[operand], properties={"weights": weights}, result_types=[f64])

    def verify_(self) -> None:
        for offset, _ in self.weights.data:
            _verify_offset(offset, self.holder.mesh.rank)


@irdl_op_definition
class ApplyOp(declarations.Pointwise):
    """An operator applied to an expression: `%Au = discrete.apply @A(%u)`"""

    name = "discrete.apply"
    callee = prop_def(FlatSymbolRefAttrConstr)
    operand = operand_def(f64)
    assembly_format = "$callee `(` $operand `)` attr-dict"

    def __init__(self, operator: str, operand: SSAValue) -> None:
        properties = {"callee": SymbolRefAttr(operator)}
        super().__init__(operands=[operand], properties=properties, result_types=[f64])

    @property
    def operator(self) -> OperatorOp:
        return resolve(self, self.callee, OperatorOp)

    def verify_(self) -> None:
        self.holder.require_same_grid(self.operator)
        require(
            not isinstance(self.holder, OperatorOp),
            "an operator cannot apply another; write its stencils out",
        )


@irdl_op_definition
class YieldOp(declarations.Yield):
    name = "discrete.yield"


@irdl_op_definition
class EqualsOp(declarations.Equals):
    name = "discrete.equals"


def _verify_offset(offset: Sequence[int | Fraction], rank: int) -> None:
    entries = counted(rank, "entry", "entries")
    require(len(offset) == rank, f"an offset on a {rank}D grid has {entries}")
    require(max(map(abs, offset)) <= MAX_REACH, f"an offset reaches at most {MAX_REACH} cells")


Discrete = Dialect(
    "discrete",
    [
        ApplyOp,
        ArgumentOp,
        BoundaryOp,
        CoordinateOp,
        EqualsOp,
        EquationOp,
        FieldOp,
        GridOp,
        InitialOp,
        OperatorOp,
        SpacingOp,
        StencilOp,
        TimeOp,
        TimeStepOp,
        ValueOp,
        YieldOp,
    ],
    [AccessAttr, AxisAttr, ClosureAttr, HoldingAttr, MeshAttr, ShiftAttr, StencilAttr],
)
