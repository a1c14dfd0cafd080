"""The `memref` and `vector` ops, on flat buffers. Every access is checked against its bounds."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from xdsl.dialects import memref, vector
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ShapedType
from xdsl.ir import Attribute, Operation

from stencil_opt.backends.reference import arithmetic
from stencil_opt.dialects import runtime
from stencil_opt.dialects.locations import error_at


def allocate(op: memref.GlobalOp) -> np.ndarray:
    if isinstance(op.initial_value, DenseIntOrFPElementsAttr):
        return arithmetic.constant(op.initial_value)
    return np.zeros(_length(op.type), arithmetic.dtype_of(op.type))


def field_view(op: memref.GlobalOp, buffer: np.ndarray) -> np.ndarray | None:
    """The part of a buffer that the caller sees, if any."""
    if not isinstance(attribute := op.attributes.get(runtime.VIEW), runtime.ViewAttr):
        return None
    view = attribute.data
    _check(op, buffer, view.offset, view.end)
    strides = [stride * buffer.itemsize for stride in view.strides]
    return as_strided(buffer[view.offset :], view.shape, strides)


def execute(op: Operation, operands: Sequence[Any]) -> Sequence[Any]:
    match op, *operands:
        case memref.LoadOp(), buffer, start:
            _check(op, buffer, start, start + 1)
            return [buffer[start]]
        case vector.LoadOp(), buffer, start:
            _check(op, buffer, start, end := start + _length(op.results[0].type))
            return [buffer[start:end].copy()]
        case memref.StoreOp() | vector.StoreOp(), value, buffer, start:
            _check(op, buffer, start, end := start + value.size)
            buffer[start:end] = value
            return []
        case vector.MaskedStoreOp(), buffer, start, mask, lanes:
            for lane in np.flatnonzero(mask):
                _check(op, buffer, start + lane, start + lane + 1)
                buffer[start + lane] = lanes[lane]
            return []
        case vector.BroadcastOp(), value:
            return [np.full(_length(op.results[0].type), value)]
        case vector.ShuffleOp() as shuffle, first, second:
            return [np.concatenate([first, second])[list(shuffle.mask.get_values())]]
        case vector.ReductionOp() as reduction, lanes, *start:
            kind = reduction.kind.data.value
            # `addi` and its like are Python's operators, which serve reals too.
            suffix = "i" if kind in ("add", "mul", "and", "or", "xor") else ""
            combine = arithmetic.FUNCTIONS[f"arith.{kind}{suffix}"]
            return [functools.reduce(combine, [*start, *lanes])]
    raise error_at(op, f"the reference evaluator cannot run this `{op.name}`")


def _length(type: Attribute) -> int:
    assert isinstance(type, ShapedType)
    return type.element_count()


def _check(op: Operation, buffer: np.ndarray, start: int, end: int) -> None:
    if start < 0 or end > len(buffer):
        raise error_at(
            op, f"elements {start} to {end - 1} are out of bounds in a buffer of {len(buffer)}"
        )
