from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.transforms.common_subexpression_elimination import cse

from stencil_opt.contracts import Contract
from stencil_opt.passes.dead_code import without_dead_code
from stencil_opt.passes.facts import CLEAN


@dataclass(frozen=True)
class BuiltinCleanUpPass(ModulePass):
    """Merge equal pure ops, and drop those whose results nothing uses."""

    name = "builtin-clean-up"
    contract = Contract(provides={CLEAN})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        cse(op)
        without_dead_code(op)
