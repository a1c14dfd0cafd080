from collections.abc import Sequence
from dataclasses import dataclass
from operator import add

from xdsl.context import Context
from xdsl.dialects import memref, vector
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import parallel, runtime
from stencil_opt.dialects.builder import Builder, Value, Values, replace
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts


@dataclass(frozen=True)
class ParallelToThreadsPass(ModulePass):
    """Let each thread of a team pick its part of the shared work, and then meet the others.

    `parallel.for` gives each thread one run of iterations. `parallel.wavefront` deals its rows
    out in turn, and a thread follows the one before it by its progress counter.
    """

    name = "parallel-to-threads"
    contract = Contract(requires={facts.PARALLEL}, forbids={facts.LOOP}, removes={facts.PARALLEL})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        shared = nested(op, parallel.SharedWork)
        if shared and not nested(op, runtime.ThreadOp):
            _refuse_unshared_stores(op)
        for work in shared:
            replace(work, _Share(work).run())


def _refuse_unshared_stores(op: Operation) -> None:
    if isinstance(op, memref.StoreOp | vector.StoreOp | vector.MaskedStoreOp):
        raise error_at(op, "all threads would store here at once; put it in a `parallel.single`")
    if not isinstance(op, parallel.SharedWork):
        for region in op.regions:
            for block in region.blocks:
                for inner in block.ops:
                    _refuse_unshared_stores(inner)


class _Share:
    def __init__(self, op: parallel.SharedWork) -> None:
        self.op = op
        self.builder = b = Builder.before(op)
        self.lower, self.upper = b.all(op.lower), b.all(op.upper)
        self.thread = b.hoisted(runtime.ThreadOp()).named("thread")
        self.zeros = [b(0.0)] * len(op.sums)

    @property
    def threads(self) -> Value:
        return self.builder.hoisted(runtime.ThreadCountOp()).named("threads")

    def run(self) -> list[Value]:
        b = self.builder
        mine = (self._single, self._block, self._wavefront)[self.op.RANK]()
        if not mine:
            b.insert(runtime.BarrierOp())
        return [b(b.insert(runtime.TeamSumOp(term.ssa)).result) for term in mine]

    def _iteration(self, indices: Sequence[Value], sums: Sequence[Value]) -> list[Value]:
        """Move the body to where the builder is."""
        b, block = self.builder, self.op.body.block
        for argument, index in zip(block.args, indices, strict=True):
            argument.replace_all_uses_with(index.ssa)
        *body, terminator = block.ops
        for op in body:
            with b.at(op.location):
                b.insert(block.detach_op(op))
        return list(map(add, sums, b.all(terminator.operands)))

    def _single(self) -> list[Value]:
        idle = (lambda: self.zeros) if self.zeros else None
        return self.builder.when(
            self.thread.equals(0), lambda: self._iteration([], self.zeros), idle
        )

    def _block(self) -> list[Value]:
        (lower,), (upper,) = self.lower, self.upper
        count = (upper - lower).at_least(0)
        first, end = (
            lower + count * part // self.threads for part in (self.thread, self.thread + 1)
        )
        return self.builder.loop(
            first, end, lambda i, *sums: self._iteration([i], sums), self.zeros
        )

    def _wavefront(self) -> list[Value]:
        """A thread's counter is the row-major rank of the next iteration that it has not done."""
        b, (top, left), (bottom, right) = self.builder, self.lower, self.upper
        width = right - left
        leader = (self.thread + (self.threads - 1)) % self.threads
        b.insert(runtime.PostOp(b(0).ssa))
        b.insert(runtime.BarrierOp())

        def row(i: Value, *sums: Value) -> Values:
            def iteration(j: Value, *sums: Value) -> Values:
                done = (i - top) * width + (j - left) + 1
                b.insert(runtime.WaitOp(leader.ssa, (done - width).ssa))
                totals = self._iteration([i, j], sums)
                b.insert(runtime.PostOp(done.ssa))
                return totals

            return b.loop(left, right, iteration, sums)

        return b.loop(top + self.thread, bottom, row, self.zeros, step=self.threads)
