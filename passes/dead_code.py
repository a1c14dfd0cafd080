"""Values that nothing uses."""

from typing import TypeVar

from xdsl.ir import Operation, Region
from xdsl.rewriter import Rewriter
from xdsl.transforms.dead_code_elimination import is_trivially_dead

Root = TypeVar("Root", Operation, Region)


def is_dead(op: Operation) -> bool:
    return bool(op.results) and not op.regions and is_trivially_dead(op)


def without_dead_code(root: Root) -> Root:
    # Users come after what they use, so one backward walk finds all that is dead.
    for op in reversed(list(root.walk())):
        if is_dead(op):
            Rewriter.erase_op(op)
    return root
