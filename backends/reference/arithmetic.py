"""The `arith` and `math` ops. Values are NumPy scalars, or arrays of vector lanes or of points."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from xdsl.dialects import arith
from xdsl.dialects.builtin import (
    ContainerType,
    DenseIntOrFPElementsAttr,
    Float32Type,
    Float64Type,
    IntegerType,
)
from xdsl.ir import Attribute, Operation

from stencil_opt.dialects import runtime
from stencil_opt.dialects.locations import error_at


def fused_multiply_add(a: float, b: float, c: float) -> float:
    """`a * b + c`, rounded once."""
    if not (math.isfinite(a) and math.isfinite(b)) or a == 0 or b == 0:
        return a * b + c
    if not math.isfinite(c):
        return c
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    numerator = p * r * u + t * q * s
    try:
        return numerator / (q * s * u)
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def _elementwise(function: Callable[..., float], arity: int) -> Callable[..., Any]:
    mapped = np.frompyfunc(function, arity, 1)
    return lambda *operands: np.float64(mapped(*operands))


def _maximum(a: Any, b: Any) -> Any:
    """Unlike NumPy's, it takes -0.0 to be less than 0.0."""
    return np.where((a == 0) & (b == 0), a + b, np.maximum(a, b))[()]


def _unsigned(value: Any) -> Any:
    return value.view(f"u{value.itemsize}")


def _signed(value: Any) -> Any:
    return -value.astype(np.int8) if value.dtype == np.bool_ else value


_NUMPY_NAMES = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh exp exp2 expm1 floor "
    "log log10 log1p log2 sin sinh sqrt tan tanh trunc"
)
FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    **{f"math.{name}": getattr(np, name) for name in _NUMPY_NAMES.split()},
    "math.absf": abs,
    "math.absi": abs,
    "math.erf": _elementwise(math.erf, 1),
    "math.fma": _elementwise(fused_multiply_add, 3),
    "math.fpowi": np.power,
    "math.powf": np.power,
    "math.roundeven": np.rint,
    "math.rsqrt": lambda a: 1 / np.sqrt(a),
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": operator.truediv,
    "arith.negf": operator.neg,
    "arith.maximumf": _maximum,
    "arith.minimumf": lambda a, b: -_maximum(-a, -b),
    "arith.maxnumf": np.fmax,
    "arith.minnumf": np.fmin,
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.maxsi": np.maximum,
    "arith.minsi": np.minimum,
    "arith.andi": operator.and_,
    "arith.ori": operator.or_,
    "arith.xori": operator.xor,
    "arith.shli": operator.lshift,
    "arith.shrsi": operator.rshift,
    "arith.select": lambda condition, a, b: np.where(condition, a, b)[()],
}
_DIVISIONS: Mapping[str, Callable[..., Any]] = {
    "arith.floordivsi": operator.floordiv,
    "arith.ceildivsi": lambda a, b: -(-a // b),
    "arith.divsi": lambda a, b: (a - np.fmod(a, b)) // b,
    "arith.remsi": np.fmod,
    "arith.divui": lambda a, b: (_unsigned(a) // _unsigned(b)).view(a.dtype),
    "arith.remui": lambda a, b: (_unsigned(a) % _unsigned(b)).view(a.dtype),
}
_CASTS: Mapping[str, Callable[..., Any]] = {
    **dict.fromkeys(("arith.index_cast", "arith.sitofp", "arith.extsi"), _signed),
    **dict.fromkeys(("arith.uitofp", "arith.extui"), _unsigned),
    **dict.fromkeys(("arith.fptosi", "arith.extf", "arith.truncf"), operator.pos),
}
_RELATIONS: Mapping[str, Callable[..., Any]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def compute(op: Operation, operands: Sequence[Any]) -> Any:
    """The result of an op that depends on its operands alone."""
    if (function := FUNCTIONS.get(op.name)) is not None:
        return function(*operands)
    if op.name in _DIVISIONS:
        if not operands[1].all():
            raise error_at(op, "an integer is divided by zero")
        return _DIVISIONS[op.name](*operands)
    if op.name in _CASTS:
        return _CASTS[op.name](*operands).astype(dtype_of(op.results[0].type))
    match op:
        case arith.ConstantOp() | runtime.ParameterOp():
            return constant(op.value)
        case arith.CmpiOp():
            predicate = arith.CMPI_COMPARISON_OPERATIONS[op.predicate.value.data]
            compared = map(_unsigned, operands) if predicate[0] == "u" else operands
            return _RELATIONS[predicate[-2:]](*compared)
        case arith.CmpfOp():
            predicate = arith.CMPF_COMPARISON_OPERATIONS[op.predicate.value.data]
            return _compare_reals(predicate, *operands)
    raise error_at(op, f"the reference evaluator cannot run `{op.name}`")


def _compare_reals(predicate: str, a: Any, b: Any) -> Any:
    ordered = (a == a) & (b == b)
    special = {"ord": ordered, "uno": ~ordered, "true": ordered | True, "false": ordered & False}
    if predicate in special:
        return special[predicate]
    holds = _RELATIONS[predicate[1:]](a, b)
    return holds & ordered if predicate[0] == "o" else holds | ~ordered


def constant(attribute: Any) -> Any:
    dtype = dtype_of(attribute.type)
    if isinstance(attribute, DenseIntOrFPElementsAttr):
        return np.array(attribute.get_values(), dtype)
    return dtype(attribute.value.data)


def dtype_of(type: Attribute) -> Any:
    match type:
        case Float64Type():
            return np.float64
        case Float32Type():
            return np.float32
        case IntegerType():
            return {1: np.bool_, 8: np.int8, 16: np.int16, 32: np.int32}.get(
                type.bitwidth, np.int64
            )
        case ContainerType():
            return dtype_of(type.get_element_type())
    return np.int64
