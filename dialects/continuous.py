"""The problem as it stands on paper: domains, functions, derivatives, equations, conditions.

The attributes in angle brackets are hints that say how to discretise it.
"""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Self

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr, f64
from xdsl.ir import Dialect, SSAValue
from xdsl.irdl import irdl_attr_definition, irdl_op_definition, operand_def, prop_def

from stencil_opt.dialects import declarations
from stencil_opt.dialects.geometry import AXES, MAX_ORDER, Axis, AxisAttr, Placement
from stencil_opt.dialects.records import Record, RecordAttr, require


@dataclass(frozen=True)
class Sampling(Record):
    prints_defaults = True

    at: Placement = Placement.NODE


class Bias(StrEnum):
    CENTRAL = auto()
    FORWARD = auto()
    BACKWARD = auto()


@dataclass(frozen=True)
class Scheme(Record):
    """The finite difference that stands for a derivative: its order of accuracy and its side."""

    order: int = 2
    bias: Bias = Bias.CENTRAL

    def __post_init__(self) -> None:
        require(
            1 <= self.order <= MAX_ORDER,
            f"the order of a finite difference must be 1 to {MAX_ORDER}, found {self.order}",
        )

    def compact(self) -> Self:
        """The nearest scheme that reads only a point's direct neighbours."""
        return replace(self, order=min(self.order, 2), bias=Bias.CENTRAL)


@dataclass(frozen=True, kw_only=True)
class Partial(Scheme):
    """`along = [x, x, y]` differentiates twice along x and once along y."""

    along: tuple[Axis, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            1 <= len(self.along) <= MAX_ORDER,
            f"`along` needs 1 to {MAX_ORDER} axes, such as `[x, x]`; found {len(self.along)}",
        )

    def compact(self) -> Self:
        is_upwind = self.bias is not Bias.CENTRAL and len(set(self.along)) == len(self.along)
        return replace(self, order=1) if is_upwind else super().compact()


@dataclass(frozen=True)
class Rate(Record):
    degree: int = 1

    def __post_init__(self) -> None:
        require(self.degree in (1, 2), f"a time derivative has degree 1 or 2, found {self.degree}")


@irdl_attr_definition
class SamplingAttr(RecordAttr[Sampling]):
    name = "continuous.sampling"


@irdl_attr_definition
class SchemeAttr(RecordAttr[Scheme]):
    name = "continuous.scheme"


@irdl_attr_definition
class PartialAttr(RecordAttr[Partial]):
    name = "continuous.partial"


@irdl_attr_definition
class RateAttr(RecordAttr[Rate]):
    name = "continuous.rate"


@irdl_op_definition
class DomainOp(declarations.GridDeclaration):
    """`continuous.domain @Omega <lower = [0.0], upper = [1.0], cells = [1], max_level = 8>`"""

    name = "continuous.domain"


@irdl_op_definition
class FunctionOp(declarations.FieldDeclaration):
    """A real function, zero unless it has an initial value.

    `continuous.function @u on @Omega <at = cell>`
    """

    name = "continuous.function"
    sampling = prop_def(SamplingAttr)
    assembly_format = "$sym_name `on` $on $sampling attr-dict"

    def __init__(self, name: str, domain: str, at: Placement) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "on": SymbolRefAttr(domain),
                "sampling": SamplingAttr(Sampling(at)),
            }
        )

    @property
    def placement(self) -> Placement:
        return self.sampling.data.at


@irdl_op_definition
class InitialOp(declarations.InitialDeclaration):
    """A function's value when the program starts, unless the caller passes an array for it.

    `continuous.initial @u { ... continuous.yield %value }`
    """

    name = "continuous.initial"


@irdl_op_definition
class BoundaryOp(declarations.BoundaryDeclaration):
    """A function's value or outward slope on some sides; zero if there is no region.

    `continuous.boundary @u <kind = dirichlet, sides = [x_low]> { ... continuous.yield %value }`
    """

    name = "continuous.boundary"


@irdl_op_definition
class EquationOp(declarations.EquationDeclaration):
    """`continuous.equation @poisson on @Omega { ... continuous.equals %lhs, %rhs }`"""

    name = "continuous.equation"


@irdl_op_definition
class ValueOp(declarations.Read):
    """A function's value at the point: `%u = continuous.value @u`"""

    name = "continuous.value"
    assembly_format = "$source attr-dict"

    def __init__(self, function: str) -> None:
        super().__init__(properties={"source": SymbolRefAttr(function)}, result_types=[f64])


@irdl_op_definition
class CoordinateOp(declarations.AlongAxis):
    """`%x = continuous.coordinate x`"""

    name = "continuous.coordinate"
    assembly_format = "$axis attr-dict"

    def __init__(self, axis: int) -> None:
        super().__init__(properties={"axis": AxisAttr(Axis(AXES[axis]))}, result_types=[f64])


@irdl_op_definition
class TimeOp(declarations.Pointwise):
    """The time, which is 0 outside `solver.evolve`: `%t = continuous.time`"""

    name = "continuous.time"
    assembly_format = "attr-dict"


@irdl_op_definition
class DerivativeOp(declarations.Pointwise):
    """A partial derivative of any expression.

    `%uxx = continuous.derivative %u <order = 4, along = [x, x]>`
    """

    name = "continuous.derivative"
    operand = operand_def(f64)
    scheme = prop_def(PartialAttr)
    assembly_format = "$operand $scheme attr-dict"

    def __init__(self, operand: SSAValue, partial: Partial) -> None:
        properties = {"scheme": PartialAttr(partial)}
        super().__init__(operands=[operand], properties=properties, result_types=[f64])

    @property
    def axes(self) -> list[int]:
        return [axis.number for axis in self.scheme.data.along]

    def verify_(self) -> None:
        rank = self.holder.mesh.rank
        for axis in self.scheme.data.along:
            require(axis.number < rank, f"a {rank}D domain has no {axis} axis")


@irdl_op_definition
class LaplacianOp(declarations.Pointwise):
    """The sum of the pure second derivatives: `%lap = continuous.laplacian %u <order = 4>`"""

    name = "continuous.laplacian"
    operand = operand_def(f64)
    scheme = prop_def(SchemeAttr, default_value=SchemeAttr(Scheme()))
    assembly_format = "$operand $scheme attr-dict"

    def __init__(self, operand: SSAValue, scheme: Scheme) -> None:
        properties = {"scheme": SchemeAttr(scheme)}
        super().__init__(operands=[operand], properties=properties, result_types=[f64])

    @property
    def axes(self) -> list[int]:
        return list(range(self.holder.mesh.rank))


@irdl_op_definition
class TimeDerivativeOp(declarations.Read):
    """A function's rate of change: `%utt = continuous.time_derivative @u <degree = 2>`

    Degree 1 is a forward difference and degree 2 a central one.
    """

    name = "continuous.time_derivative"
    rate = prop_def(RateAttr, default_value=RateAttr(Rate()))
    assembly_format = "$source $rate attr-dict"

    def verify_(self) -> None:
        super().verify_()
        require(isinstance(self.holder, EquationOp), "a time derivative belongs in an equation")


@irdl_op_definition
class YieldOp(declarations.Yield):
    name = "continuous.yield"


@irdl_op_definition
class EqualsOp(declarations.Equals):
    name = "continuous.equals"


Continuous = Dialect(
    "continuous",
    [
        BoundaryOp,
        CoordinateOp,
        DerivativeOp,
        DomainOp,
        EqualsOp,
        EquationOp,
        FunctionOp,
        InitialOp,
        LaplacianOp,
        TimeDerivativeOp,
        TimeOp,
        ValueOp,
        YieldOp,
    ],
    [PartialAttr, RateAttr, SamplingAttr, SchemeAttr],
)
