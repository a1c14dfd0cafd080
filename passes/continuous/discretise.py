from collections.abc import Callable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from stencil_opt.contracts import Contract
from stencil_opt.dialects import continuous, discrete
from stencil_opt.dialects.builder import Builder, Values, isolated_region
from stencil_opt.dialects.declarations import OnGrid, results_of
from stencil_opt.dialects.symbols import name_of, nested
from stencil_opt.passes.continuous.closures import close_boundaries
from stencil_opt.passes.continuous.differences import Differences
from stencil_opt.passes.facts import CONTINUOUS, DISCRETE, INITIAL_VALUES, STENCILS, WIDE_SOLVES


@dataclass(frozen=True)
class ContinuousDiscretisePass(ModulePass):
    """Domains become grids, functions become fields, and derivatives finite differences.

    `derivative %u <along = [x, x]>` becomes `stencil %u <[-1] = 1, [0] = -2, [1] = 1>`, times
    `1 / h^2` with the spacing `h` of whichever level it is later used on.
    """

    name = "continuous-discretise"
    contract = Contract(
        requires={CONTINUOUS},
        forbids={WIDE_SOLVES},
        provides={DISCRETE, INITIAL_VALUES, STENCILS},
        removes={CONTINUOUS},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        close_boundaries(op)
        old = [inner for inner in op.ops if inner.dialect_name() == "continuous"]
        for before, after in [(before, _discretise(before, op)) for before in old]:
            after.location = before.location
            Rewriter.replace_op(before, after)


def _discretise(op: Operation, module: ModuleOp) -> Operation:
    match op:
        case continuous.DomainOp():
            return discrete.GridOp(name_of(op), op.geometry.data)
        case continuous.FunctionOp():
            rates = nested(module, continuous.TimeDerivativeOp)
            degree = max((rate.rate.data.degree for rate in rates if rate.field is op), default=0)
            holding = discrete.Holding(op.placement, slots=degree + 1)
            return discrete.FieldOp(name_of(op), name_of(op.grid), holding)
        case continuous.InitialOp():
            return discrete.InitialOp(name_of(op.field), _region(op, op.body, discrete.YieldOp))
        case continuous.BoundaryOp():
            body = op.body and _region(op, op.body, discrete.YieldOp)
            return discrete.BoundaryOp(name_of(op.field), op.closure.data, body)
    assert isinstance(op, continuous.EquationOp)
    body = _region(op, op.body, discrete.EqualsOp)
    return discrete.EquationOp(name_of(op), name_of(op.grid), body)


def _region(holder: OnGrid, region: Region, terminator: Callable[..., Operation]) -> Region:
    def body(builder: Builder) -> Values:
        differences = Differences(builder, holder.mesh.rank)
        return [differences(value, frozenset()) for value in results_of(region)]

    return isolated_region(holder.location, body, terminator)
