from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop
from stencil_opt.dialects.loop import Mark, Schedule
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts
from stencil_opt.passes.analysis.accesses import Place, Polyhedra
from stencil_opt.passes.analysis.dependences import Dependences, written_order

LINE_TILE = 4096
"""Points of a 1D statement per unit of parallel work: enough to outweigh a barrier."""
WAVEFRONT_TILES = {2: (32, 64), 3: (16, 8)}
"""By depth: the outer two extents of a tile, measured on sizes from cache to memory.
Tall bands pass few cache lines between threads, and narrow tiles let the next band start early."""
MAX_SKEW = 8


@dataclass(frozen=True)
class LoopSchedulePass(ModulePass):
    """Give each nest the best schedule that keeps its dependences, and check those it has.

    In order of preference: threads on the outer loop; a wavefront of skewed tiles, as for
    Gauss-Seidel; one thread. Each is tried with a vector inner loop first.
    """

    name = "loop-schedule"
    contract = Contract(requires={facts.ARITHMETIC_FIXED, facts.LOOP}, provides={facts.SCHEDULED})

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for nest in nested(op, loop.NestOp):
            dependences = Dependences(Polyhedra(nest))
            if nest.schedule is not None:
                dependences.check(nest.schedule.data)
            else:
                candidates = _candidates(dependences.nest)
                legal = (s for s in candidates if dependences.violated_by(s) is None)
                nest.schedule = loop.ScheduleAttr(next(legal))


def _candidates(nest: Polyhedra) -> Iterator[Schedule]:
    depths = {len(statement.body.block.args) for statement in nest.instances}
    if len(depths) == 1 and (depth := depths.pop()):
        for leading, place in _threaded_orders(depth, len(nest.instances)):
            yield from _with_and_without_vectors(nest.schedule(place, leading))
    yield from _with_and_without_vectors(written_order(nest))


def _threaded_orders(depth: int, statements: int) -> Iterator[tuple[Sequence[Mark], Place]]:
    """Each with the marks of its leading dimensions."""

    def place(position: int) -> list[int]:
        return [position] if statements > 1 else []

    def outer(iterators: Sequence[str]) -> Sequence[str]:
        return iterators[:-1] or [f"floor({iterators[0]} / {LINE_TILE})"]

    yield [Mark.PARALLEL], lambda at, i: [*outer(i), *place(at), i[-1]]
    if statements > 1:
        yield [Mark.SEQUENTIAL, Mark.PARALLEL], lambda at, i: [at, *outer(i), i[-1]]
    if depth > 1:
        height, width = WAVEFRONT_TILES[min(depth, 3)]
        for skew in range(MAX_SKEW + 1):

            def wavefront(at: int, i: Sequence[str], skew: int = skew) -> Sequence[object]:
                skewed = f"({i[1]} + {skew} * {i[0]})" if skew else i[1]
                return [*place(at), f"floor({i[0]} / {height})", f"floor({skewed} / {width})", *i]

            yield [*[Mark.SEQUENTIAL] * len(place(0)), Mark.DOACROSS], wavefront


def _with_and_without_vectors(schedule: Schedule) -> Iterator[Schedule]:
    if len(schedule.marks) > 1:
        yield Schedule(schedule.map, (*schedule.marks[:-1], Mark.VECTOR))
    yield schedule
