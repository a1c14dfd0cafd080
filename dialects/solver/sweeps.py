"""Ops that visit the points of one level. Every algorithm ends up as these three."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from xdsl.dialects import func
from xdsl.dialects.builtin import FlatSymbolRefAttrConstr, IndexType, SymbolRefAttr, f64
from xdsl.ir import Region, SSAValue
from xdsl.irdl import (
    AttrSizedOperandSegments,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    opt_result_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import HasAncestor

from stencil_opt.dialects import discrete
from stencil_opt.dialects.declarations import OfField, verify_pointwise
from stencil_opt.dialects.records import Record, RecordAttr, counted, require
from stencil_opt.dialects.symbols import name_of, resolve


class Points(StrEnum):
    INTERIOR = auto()
    """All cells, or all nodes but those on a wall that is neither mirrored nor extrapolated."""
    ALL = auto()


@dataclass(frozen=True)
class Sweep(Record):
    points: Points = Points.INTERIOR
    later: int = 0
    """The time step that is written, relative to the current one."""
    period: int = 2
    """Of the colouring."""

    def __post_init__(self) -> None:
        require(self.period >= 2, f"a colouring has a period of at least 2, found {self.period}")


@dataclass(frozen=True)
class Refresh(Record):
    interior_only: bool = False
    """A promise that only the interior has changed since the conditions last held."""


@irdl_attr_definition
class SweepAttr(RecordAttr[Sweep]):
    name = "solver.sweep"


@irdl_attr_definition
class RefreshAttr(RecordAttr[Refresh]):
    name = "solver.refresh"


class OnLevel(OfField, ABC):
    """An op that works on one level of a discrete field. `level` follows its other operands."""

    level = operand_def(IndexType)

    traits = traits_def(HasAncestor(func.FuncOp))

    @property
    def field(self) -> discrete.FieldOp:
        return resolve(self, self.target, discrete.FieldOp)

    def companion(self, symbol: SymbolRefAttr) -> discrete.FieldOp:
        """Another field, which must have the same points as this op's own."""
        other = resolve(self, symbol, discrete.FieldOp)
        self.require_same_grid(other)
        require(
            other.placement is self.field.placement,
            f"{symbol} is on {other.placement}s but {self.target} is on "
            f"{self.field.placement}s; put both on {self.field.placement}s",
        )
        return other

    def verify_(self) -> None:
        _ = self.field


def _verify_body(body: Region, step: SSAValue | None) -> None:
    verify_pointwise(body, "discrete")
    require(
        step is None or not any(isinstance(op, discrete.TimeOp) for op in body.ops),
        "a sweep knows its step but not `discrete.time`; compute the time outside it, as step * dt",
    )


@irdl_op_definition
class AssignOp(OnLevel):
    """Overwrite a field point by point, in place, upwards and with x changing fastest.

    `solver.assign @u level %l step %n colour(%c) <later = 1> { ... discrete.yield %new }`

    One colour selects the points whose index sum has that remainder by the period; one colour
    per axis selects by each index. `over @v` visits the points of `@v` instead of its own.
    With `-> f64` after the region it returns 0, or NaN if a value that it wrote is not finite.
    """

    name = "solver.assign"
    step = opt_operand_def(IndexType)
    colour = var_operand_def(IndexType)
    over = opt_prop_def(FlatSymbolRefAttrConstr)
    sweep = prop_def(SweepAttr, default_value=SweepAttr(Sweep()))
    body = region_def("single_block")
    check = opt_result_def(f64)
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = (
        "$target (`over` $over^)? `level` $level (`step` $step^)? (`colour` `(` $colour^ `)`)? "
        "$sweep $body (`->` type($check)^)? attr-dict"
    )

    def __init__(
        self,
        field: discrete.FieldOp,
        level: SSAValue,
        body: Region,
        sweep: Sweep,
        *,
        step: SSAValue | None = None,
        colour: Sequence[SSAValue] = (),
        over: discrete.FieldOp | None = None,
        checked: bool = False,
    ) -> None:
        properties = {
            "target": SymbolRefAttr(name_of(field)),
            "over": None if over in (None, field) else SymbolRefAttr(name_of(over)),
            "sweep": SweepAttr(sweep),
        }
        super().__init__(
            operands=[step, colour, level],
            properties=properties,
            regions=[body],
            result_types=[f64 if checked else None],
        )

    @property
    def visited(self) -> discrete.FieldOp:
        return self.companion(self.over or self.target)

    def verify_(self) -> None:
        _verify_body(self.body, self.step)
        rank = self.visited.mesh.rank
        require(
            len(self.colour) in (0, 1, rank),
            f"expected one colour, or one for each of {rank} axes; found {len(self.colour)}",
        )
        later, slots = self.sweep.data.later, self.field.holding.data.slots
        require(
            abs(later) < slots,
            f"writing {counted(later, 'step')} later needs {abs(later) + 1} slots, "
            f"but {self.target} has {slots}",
        )


@irdl_op_definition
class SumOp(OnLevel):
    """Add a value up over a field's interior. A node counts half per wall that it is on.

    `%s = solver.sum over @r level %l { ... discrete.yield %term }`
    """

    name = "solver.sum"
    step = opt_operand_def(IndexType)
    body = region_def("single_block")
    result = result_def(f64)
    assembly_format = "`over` $target `level` $level (`step` $step^)? $body attr-dict"

    def __init__(
        self, field: discrete.FieldOp, level: SSAValue, body: Region, step: SSAValue | None = None
    ) -> None:
        super().__init__(
            operands=[step, level],
            properties={"target": SymbolRefAttr(name_of(field))},
            regions=[body],
            result_types=[f64],
        )

    def verify_(self) -> None:
        super().verify_()
        _verify_body(self.body, self.step)


@irdl_op_definition
class ApplyBoundaryOp(OnLevel):
    """Make a field's conditions hold: first along x, then y, then z, which decides the corners.

    `solver.apply_boundary @u level %l step %n time %t`
    """

    name = "solver.apply_boundary"
    step = opt_operand_def(IndexType)
    time = opt_operand_def(f64)
    refresh = prop_def(RefreshAttr, default_value=RefreshAttr(Refresh()))
    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = "$target `level` $level (`step` $step^)? (`time` $time^)? $refresh attr-dict"

    def __init__(
        self,
        field: discrete.FieldOp,
        level: SSAValue,
        *,
        step: SSAValue | None = None,
        time: SSAValue | None = None,
        interior_only: bool = False,
    ) -> None:
        properties = {
            "target": SymbolRefAttr(name_of(field)),
            "refresh": RefreshAttr(Refresh(interior_only)),
        }
        super().__init__(operands=[step, time, level], properties=properties)
