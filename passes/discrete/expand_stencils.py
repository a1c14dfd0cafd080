from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Region
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from stencil_opt.contracts import Contract
from stencil_opt.dialects import discrete
from stencil_opt.dialects.builder import Builder
from stencil_opt.dialects.declarations import OnGrid, results_of
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts
from stencil_opt.passes.discrete.expansion import Expansion


@dataclass(frozen=True)
class DiscreteExpandStencilsPass(ModulePass):
    """Write stencils and operators out as weighted sums of reads, equal weights shared.

    `stencil %u <[-1] = 3, [1] = 3>` becomes `(u[-1] + u[1]) * 3`. Equations and operators have
    then served their purpose, and go.
    """

    name = "discrete-expand-stencils"
    contract = Contract(
        requires={facts.DISCRETE},
        forbids=facts.UNBUILT_SWEEPS,
        removes={facts.STENCILS},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        holders = nested(op, OnGrid)
        spent = [h for h in holders if isinstance(h, discrete.EquationOp | discrete.OperatorOp)]
        for holder in holders:
            if holder not in spent:
                for region in holder.regions:
                    _expand(holder, region)
        for declaration in spent:
            Rewriter.erase_op(declaration)


def _expand(holder: OnGrid, region: Region) -> None:
    *old, terminator = region.block.ops
    if any(isinstance(op, discrete.StencilOp | discrete.ApplyOp) for op in old):
        (result,) = results_of(region)
        expansion = Expansion(Builder.before(terminator), holder.mesh.rank)
        terminator.operands = [expansion.known(result).ssa]
        for op in reversed(old):
            Rewriter.erase_op(op)
