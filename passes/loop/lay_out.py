from collections import Counter, defaultdict
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop
from stencil_opt.dialects.symbols import declared, nested
from stencil_opt.passes import facts

CACHE_LINE = 8
"""In elements."""


@dataclass(frozen=True)
class LoopLayOutPass(ModulePass):
    """Choose each array's storage by a vote among its accesses.

    The axis that inner loops run along becomes contiguous, and the index at which they start is
    aligned to a cache line. Rows are an odd number of lines apart, so that neighbouring rows do
    not compete for the same cache sets.
    """

    name = "loop-lay-out"
    contract = Contract(requires={facts.LOOP}, forbids={facts.DISCRETE}, provides={facts.LAID_OUT})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        votes: dict[loop.ArrayOp, Counter[tuple[int, int]]] = defaultdict(Counter)
        for statement in nested(op, loop.StatementOp):
            if iterators := statement.body.block.args:
                start = statement.instances.dim_min_val(len(iterators) - 1)
                for access in statement.accesses:
                    extent = (array := access.array).extent.data
                    for axis, index in enumerate(extent.split(access.indices)[2]):
                        # A statement on a wall is no guide to how the volume is swept.
                        if access.is_just(index, iterators[-1]) and len(iterators) >= extent.rank:
                            votes[array][axis, start.to_python() if start.is_int() else 0] += 1
        for array in declared(op, loop.ArrayOp):
            if array.storage is None:
                array.storage = loop.StorageAttr(_storage(array, votes[array]))


def _storage(array: loop.ArrayOp, votes: Counter[tuple[int, int]]) -> loop.Storage:
    inner, start = max(votes, key=votes.__getitem__, default=(0, 0))
    axes = range(array.extent.data.rank)
    outer = [axis for axis in (reversed(axes) if inner == 0 else axes) if axis != inner]
    return loop.Storage((*outer, inner), CACHE_LINE, start)
