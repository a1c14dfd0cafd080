from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.transforms.common_subexpression_elimination import cse
from xdsl.transforms.dead_code_elimination import is_trivially_dead

from stencil_opt.contracts import Contract
from stencil_opt.passes.facts import CLEAN


@dataclass(frozen=True)
class BuiltinCleanUpPass(ModulePass):
    """Merge equal pure ops, and drop those whose results nothing uses."""

    name = "builtin-clean-up"
    contract = Contract(provides={CLEAN})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        cse(op)
        # Users come after what they use, so one backward walk finds all that is dead.
        for inner in reversed(list(op.walk())):
            if inner.results and not inner.regions and is_trivially_dead(inner):
                inner.detach()
                inner.erase()
