"""Memory accesses and the `vector` ops. Each rule takes the operands as LLVM values."""

from collections.abc import Callable, Mapping
from typing import Any

from llvmlite import ir
from xdsl.dialects import memref, vector
from xdsl.ir import Operation

from stencil_opt.backends.llvm.types import (
    I32,
    I64,
    Unsupported,
    call_external,
    element_of,
    lane_numbers,
    llvm_type,
    suffix,
)


def _pointer(b: ir.IRBuilder, buffer: Any, index: Any, kind: Any) -> Any:
    return b.bitcast(b.gep(buffer, [index]), kind.as_pointer())


def _alignment(kind: Any) -> int:
    """Only that of one element is promised."""
    return max(int(suffix(element_of(kind))[1:]) // 8, 1)


def _load(b: ir.IRBuilder, op: Operation, buffer: Any, index: Any) -> Any:
    kind = llvm_type(op.results[0].type)
    return b.load(_pointer(b, buffer, index, kind), align=_alignment(kind))


def _store(b: ir.IRBuilder, _: Operation, value: Any, buffer: Any, index: Any) -> None:
    b.store(value, _pointer(b, buffer, index, value.type), align=_alignment(value.type))


def masked_store(
    b: ir.IRBuilder, _: Operation, buffer: Any, index: Any, mask: Any, value: Any
) -> None:
    name = f"llvm.masked.store.{suffix(value.type)}.p0{suffix(value.type)}"
    pointer = _pointer(b, buffer, index, value.type)
    call_external(b, name, ir.VoidType(), value, pointer, I32(_alignment(value.type)), mask)


def store_lanes(
    b: ir.IRBuilder, op: Operation, buffer: Any, index: Any, mask: Any, value: Any
) -> None:
    """A masked store for machines that are slow at them: one store per lane of a known mask."""
    if not isinstance(mask, ir.Constant):
        return masked_store(b, op, buffer, index, mask, value)
    for lane, enabled in enumerate(mask.constant):
        if enabled.constant:
            _store(b, op, b.extract_element(value, I32(lane)), buffer, b.add(index, I64(lane)))


def _broadcast(b: ir.IRBuilder, op: Operation, value: Any) -> Any:
    kind = llvm_type(op.results[0].type)
    if isinstance(value.type, ir.VectorType):
        raise Unsupported("only a scalar can be broadcast")
    if isinstance(value, ir.Constant):
        return ir.Constant(kind, [value] * kind.count)
    first = b.insert_element(ir.Constant(kind, ir.Undefined), value, I32(0))
    return b.shuffle_vector(first, first, lane_numbers([0] * kind.count))


def _shuffle(b: ir.IRBuilder, op: vector.ShuffleOp, low: Any, high: Any) -> Any:
    if low.type != high.type:
        raise Unsupported("both operands of a shuffle must have one type")
    return b.shuffle_vector(low, high, lane_numbers(list(op.mask.get_values())))


def _reduction(b: ir.IRBuilder, op: vector.ReductionOp, lanes: Any, start: Any = None) -> Any:
    kind = lanes.type.element
    if op.kind.data != vector.CombiningKindFlag.ADD or isinstance(kind, ir.IntType):
        raise Unsupported("the only reduction is the sum of reals")
    name = f"llvm.vector.reduce.fadd.{suffix(lanes.type)}"
    return call_external(b, name, kind, kind(0.0) if start is None else start, lanes)


RULES: Mapping[type[Operation], Callable[..., Any]] = {
    memref.LoadOp: _load,
    memref.StoreOp: _store,
    vector.BroadcastOp: _broadcast,
    vector.LoadOp: _load,
    vector.MaskedStoreOp: masked_store,
    vector.ReductionOp: _reduction,
    vector.ShuffleOp: _shuffle,
    vector.StoreOp: _store,
}
