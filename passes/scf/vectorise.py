from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.context import Context
from xdsl.dialects import arith, memref, scf, vector
from xdsl.dialects.builtin import (
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    ModuleOp,
    StringAttr,
    VectorType,
    i1,
    i64,
)
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects.builder import Builder, Value, Values
from stencil_opt.dialects.symbols import nested
from stencil_opt.errors import Error
from stencil_opt.passes import facts
from stencil_opt.passes.analysis.lanes import Lanes, NotVectorisable
from stencil_opt.runtime.machine import Machine

WIDTHS = (2, 4, 8, 16)


@dataclass(frozen=True)
class ScfVectorisePass(ModulePass):
    """Run loops marked `vector` on whole vectors, and leave the scalar loop the remainder.

    Both loops compute the same bits. Strided accesses, as in coloured sweeps and grid transfers,
    become contiguous loads with shuffles, and masked stores. No load reaches past the elements
    that the iterations need. A loop that stays scalar says why in its `scalar` attribute.
    """

    name = "scf-vectorise"
    contract = Contract(
        requires={facts.VECTOR_LOOPS},
        forbids={facts.LOOP, facts.PARALLEL},
        removes={facts.VECTOR_LOOPS},
        by_default=True,
    )

    lanes: int | None = None
    """Default: what the host's registers hold."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        width = Machine.host().lanes if self.lanes is None else self.lanes
        if width not in WIDTHS:
            raise Error(f"`lanes` of {self.name} must be one of {WIDTHS}, found {width}")
        for loop in nested(op, scf.ForOp):
            if loop.attributes.pop(facts.VECTOR_MARK, None) is not None:
                try:
                    _VectorLoop(loop, Lanes(loop, width)).build()
                except NotVectorisable as reason:
                    loop.attributes["scalar"] = StringAttr(str(reason))


class _VectorLoop:
    def __init__(self, loop: scf.ForOp, lanes: Lanes) -> None:
        self.loop, self.lanes, self.width = loop, lanes, lanes.width
        self.builder = Builder.before(loop)
        self.scalars: dict[SSAValue, Value] = {}
        """Values that all lanes share, and the first lanes of ramps."""
        self.vectors: dict[SSAValue, Value] = {}

    def build(self) -> None:
        b, loop = self.builder, self.loop
        lower, step = b(loop.lb), b(loop.step)
        stride = step * self.width
        end = lower + (b(loop.ub) - lower + (step - 1)).at_least(0) // stride * stride
        if end.constant is not None and end.constant == lower.constant:
            return
        zeros = [self._broadcast(b(0.0)) for _ in loop.iter_args]
        sums = b.loop(lower, end, self._body, zeros, step=stride)
        totals = [_total(b, *pair) for pair in zip(sums, loop.iter_args, strict=True)]
        loop.operands = [end.ssa, loop.ub, loop.step, *totals]

    def _body(self, first: Value, *sums: Value) -> Values:
        b, block = self.builder, self.loop.body.block
        self.scalars[block.args[0]] = first
        self.vectors.update(zip(block.args[1:], sums, strict=True))
        *body, terminator = block.ops
        for op in body:
            with b.at(op.location):
                self._widen(op)
        return [self._vector(value) for value in terminator.operands]

    def _widen(self, op: Operation) -> None:
        b = self.builder
        if isinstance(op, memref.StoreOp):
            self._store(op)
        elif isinstance(op, memref.LoadOp):
            if op.res in self.lanes.varying:
                self.vectors[op.res] = self._load(op)
            else:
                self.scalars[op.res] = self._load_first_lane(op)
        elif (result := op.results[0]) in self.lanes.ramps or result not in self.lanes.varying:
            self.scalars[result] = b.copy(op, [self._scalar(value) for value in op.operands])
        else:
            operands = [self._vector(value) for value in op.operands]
            kind = self._type(result.type)
            self.vectors[result] = b.compute(type(op), operands, kind, op.properties)

    def _scalar(self, value: SSAValue) -> Value:
        return self.scalars[value] if value in self.scalars else self.builder(value)

    def _vector(self, value: SSAValue) -> Value:
        if value in self.vectors:
            return self.vectors[value]
        spread = self._broadcast(self._scalar(value))
        if value not in self.lanes.ramps:
            return spread
        offsets = self._constant(value.type, self.lanes.offsets(value))
        return spread + offsets

    def _load_first_lane(self, op: memref.LoadOp) -> Value:
        b, (index,) = self.builder, op.indices
        return b(b.insert(memref.LoadOp.get(op.memref, [self._scalar(index).ssa])).res)

    def _load(self, op: memref.LoadOp) -> Value:
        b, (index,) = self.builder, op.indices
        offsets, first = self.lanes.offsets(index), self._scalar(index)
        if (span := offsets[-1] + 1) == 1:
            return self._broadcast(self._load_first_lane(op))
        # One window, or two that overlap, of a size that the machine loads well.
        size = 1 << span.bit_length() - 1
        kind = self._type(op.res.type, size)
        windows = [
            b(b.insert(vector.LoadOp(op.memref, [(first + start).ssa], kind)).result)
            for start in sorted({0, span - size})
        ]
        picks = [offset if offset < size else offset + 2 * size - span for offset in offsets]
        return self._shuffle(windows[0], windows[-1], picks)

    def _store(self, op: memref.StoreOp) -> None:
        b, (index,) = self.builder, op.indices
        offsets, first, values = (
            self.lanes.offsets(index),
            self._scalar(index),
            self._vector(op.value),
        )
        if (span := offsets[-1] + 1) == self.width:
            b.insert(vector.StoreOp(values.ssa, op.memref, [first.ssa]))
            return
        # The window ends at the last element, so the next iteration's loads need not wait for it.
        size = -(-span // self.width) * self.width
        places = range(span - size, span)
        picks = [offsets.index(place) if place in offsets else 0 for place in places]
        mask = self._constant(i1, [place in offsets for place in places])
        spread = self._shuffle(values, values, picks)
        b.insert(
            vector.MaskedStoreOp(op.memref, [(first + places.start).ssa], mask.ssa, spread.ssa)
        )

    def _type(self, element: Any, size: int | None = None) -> VectorType[Any]:
        return VectorType(element, [size or self.width])

    def _constant(self, element: Any, numbers: Sequence[int]) -> Value:
        values = DenseIntOrFPElementsAttr.from_list(self._type(element, len(numbers)), numbers)
        return self.builder.hoisted(arith.ConstantOp(values))

    def _broadcast(self, value: Value) -> Value:
        return self.builder.compute(vector.BroadcastOp, [value], self._type(value.type))

    def _shuffle(self, low: Value, high: Value, picks: Sequence[int]) -> Value:
        assert isinstance(low.type, VectorType)
        kind = self._type(low.type.element_type, len(picks))
        if kind == low.type and list(picks) == list(range(len(picks))):
            return low
        mask = DenseArrayBase.from_list(i64, picks)
        return self.builder.compute(vector.ShuffleOp, [low, high], kind, {"mask": mask})


def _total(b: Builder, lanes: Value, start: SSAValue) -> SSAValue:
    # The op's own constructor gives the result the vector's type.
    reduction = vector.ReductionOp.create(
        operands=[lanes.ssa, start],
        result_types=[start.type],
        properties={"kind": vector.CombiningKindAttr(vector.CombiningKindFlag.ADD)},
    )
    return b.insert(reduction).dest
