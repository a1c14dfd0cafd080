"""The steps of a multigrid cycle. Each leaves the boundary conditions of its target in force."""

from abc import ABC
from dataclasses import dataclass

from xdsl.dialects.builtin import I64, FlatSymbolRefAttrConstr, IntegerAttr, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import irdl_op_definition, prop_def

from stencil_opt.dialects import discrete
from stencil_opt.dialects.records import require
from stencil_opt.dialects.solver.settings import (
    CoarseSolver,
    CoarseSolverAttr,
    Smoother,
    SmootherAttr,
)
from stencil_opt.dialects.solver.sweeps import OnLevel
from stencil_opt.dialects.symbols import reference, resolve


@dataclass(frozen=True)
class System:
    """`operator * unknown = rhs`, and a field that may be overwritten with its residual."""

    operator: discrete.OperatorOp
    unknown: discrete.FieldOp
    rhs: discrete.FieldOp
    residual: discrete.FieldOp


class OnSystem(OnLevel, ABC):
    operator = prop_def(FlatSymbolRefAttrConstr)
    rhs = prop_def(FlatSymbolRefAttrConstr)
    residual = prop_def(FlatSymbolRefAttrConstr)
    smoother = prop_def(SmootherAttr)

    def __init__(
        self, system: System, level: SSAValue, smoother: Smoother, **others: Attribute
    ) -> None:
        properties = {
            "operator": reference(system.operator),
            "target": reference(system.unknown),
            "rhs": reference(system.rhs),
            "residual": reference(system.residual),
            "smoother": SmootherAttr(smoother),
        }
        super().__init__(operands=[level], properties=properties | others)

    @property
    def system(self) -> System:
        operator = resolve(self, self.operator, discrete.OperatorOp)
        return System(operator, self.field, self.companion(self.rhs), self.companion(self.residual))

    def verify_(self) -> None:
        self.require_same_grid(self.system.operator)
        require(
            len({self.target, self.rhs, self.residual}) == 3,
            "the unknown, the right side and the scratch field must be three different fields",
        )


SYSTEM_FORMAT = "$operator `*` $target `=` $rhs `scratch` $residual `level` $level"


@irdl_op_definition
class SmoothOp(OnSystem):
    """`solver.smooth @A * @u = @f scratch @r level %l sweeps 3 <colouring = red_black>`"""

    name = "solver.smooth"
    sweeps = prop_def(IntegerAttr[I64])
    assembly_format = f"{SYSTEM_FORMAT} `sweeps` $sweeps $smoother attr-dict"

    def __init__(self, system: System, level: SSAValue, smoother: Smoother, sweeps: int) -> None:
        super().__init__(system, level, smoother, sweeps=IntegerAttr(sweeps, i64))

    def verify_(self) -> None:
        super().verify_()
        require(self.sweeps.value.data >= 0, "the number of sweeps cannot be negative")


@irdl_op_definition
class CoarseSolveOp(OnSystem):
    """Iterate on one level; the level must be a constant.

    `solver.coarse_solve @A * @e = @b scratch @r level %l <method = cg> smoother <damping = 1.0>`
    """

    name = "solver.coarse_solve"
    method = prop_def(CoarseSolverAttr)
    assembly_format = f"{SYSTEM_FORMAT} $method `smoother` $smoother attr-dict"

    def __init__(
        self, system: System, level: SSAValue, smoother: Smoother, method: CoarseSolver
    ) -> None:
        super().__init__(system, level, smoother, method=CoarseSolverAttr(method))


class Transfer(OnLevel, ABC):
    """`level` is the target's. Nodes use full weighting and linear interpolation; cells use the
    mean of their children and piecewise constants."""

    source = prop_def(FlatSymbolRefAttrConstr)

    assembly_format = "$source `to` $target `level` $level attr-dict"

    def __init__(self, source: discrete.FieldOp, target: discrete.FieldOp, level: SSAValue) -> None:
        properties = {"source": reference(source), "target": reference(target)}
        super().__init__(operands=[level], properties=properties)

    def verify_(self) -> None:
        self.companion(self.source)


@irdl_op_definition
class RestrictOp(Transfer):
    """Set the target's interior from the next finer level: `solver.restrict @r to @b level %l`"""

    name = "solver.restrict"


@irdl_op_definition
class ProlongateOp(Transfer):
    """Add the next coarser level to the target: `solver.prolongate @e to @u level %l`"""

    name = "solver.prolongate"
