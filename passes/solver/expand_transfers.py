import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import solver
from stencil_opt.dialects.builder import Builder, Value, replace
from stencil_opt.dialects.discrete import Access, Level
from stencil_opt.dialects.geometry import Placement
from stencil_opt.dialects.solver.multigrid import Transfer
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts
from stencil_opt.passes.expressions import weighted_sum
from stencil_opt.passes.solver.algebra import Algebra

# Weights by offset along one axis. An even fine node reads the same coarse node twice.
RESTRICTION = {Placement.NODE: {-1: 0.25, 0: 0.5, 1: 0.25}, Placement.CELL: {0: 0.5, 1: 0.5}}
PROLONGATION = {Placement.NODE: {0: 0.5, 1: 0.5}, Placement.CELL: {0: 1.0}}


@dataclass(frozen=True)
class SolverExpandTransfersPass(ModulePass):
    """Turn restriction and prolongation into one sweep each, with tensor-product weights."""

    name = "solver-expand-transfers"
    contract = Contract(requires={facts.TRANSFERS}, removes={facts.TRANSFERS})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for transfer in nested(op, Transfer):
            _expand(transfer)
            replace(transfer)


def _expand(op: Transfer) -> None:
    b = Builder.before(op)
    on, source, target = Algebra(b, op.level), op.companion(op.source), op.field

    def gather(rule: Mapping[int, float], level: Level) -> Value:
        terms = (
            (b(math.prod(rule[step] for step in at)), on.read(source, Access(at, level=level)))
            for at in product(rule, repeat=op.mesh.rank)
        )
        return weighted_sum(b, terms)

    if isinstance(op, solver.RestrictOp):
        on.assign(target, lambda: gather(RESTRICTION[target.placement], Level.FINER))
    else:
        on.assign(
            target, lambda: on[target] + gather(PROLONGATION[target.placement], Level.COARSER)
        )
