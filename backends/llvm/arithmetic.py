"""`arith` and `math` ops, on scalars and vectors alike. No instruction gets a fast-math flag."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from xdsl.dialects import arith
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr
from xdsl.ir import Attribute, Operation

from stencil_opt.backends.llvm.types import (
    I32,
    Unsupported,
    call_external,
    element_of,
    like,
    llvm_type,
    suffix,
)
from stencil_opt.dialects.builder import constant_of

_INSTRUCTIONS = {
    "arith.addf": "fadd",
    "arith.addi": "add",
    "arith.andi": "and_",
    "arith.divf": "fdiv",
    "arith.divsi": "sdiv",
    "arith.divui": "udiv",
    "arith.mulf": "fmul",
    "arith.muli": "mul",
    "arith.negf": "fneg",
    "arith.ori": "or_",
    "arith.remsi": "srem",
    "arith.remui": "urem",
    "arith.select": "select",
    "arith.shli": "shl",
    "arith.shrsi": "ashr",
    "arith.shrui": "lshr",
    "arith.subf": "fsub",
    "arith.subi": "sub",
    "arith.xori": "xor",
}
_CASTS = {
    "arith.extf": "fpext",
    "arith.extsi": "sext",
    "arith.extui": "zext",
    "arith.fptosi": "fptosi",
    "arith.sitofp": "sitofp",
    "arith.truncf": "fptrunc",
    "arith.trunci": "trunc",
    "arith.uitofp": "uitofp",
}
_INTRINSICS = {
    "arith.maximumf": "maximum",
    "arith.maxnumf": "maxnum",
    "arith.maxsi": "smax",
    "arith.minimumf": "minimum",
    "arith.minnumf": "minnum",
    "arith.minsi": "smin",
    "math.absf": "fabs",
    "math.ceil": "ceil",
    "math.copysign": "copysign",
    "math.floor": "floor",
    "math.fma": "fma",
    "math.round": "round",
    "math.sqrt": "sqrt",
    "math.trunc": "trunc",
}
_LIBRARY = {"math.powf": "pow"} | {
    f"math.{name}": name
    for name in (
        *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf"),
        *("exp", "exp2", "expm1", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh"),
    )
}
INTEGER_DIVISIONS = ("arith.divsi", "arith.divui", "arith.floordivsi", "arith.remsi", "arith.remui")


def constant(value: Attribute, kind: Any) -> ir.Constant:
    if isinstance(value, DenseIntOrFPElementsAttr):
        return ir.Constant(kind, list(value.get_values()))
    if isinstance(value, FloatAttr | IntegerAttr):
        return ir.Constant(kind, value.value.data)
    raise Unsupported("a constant must be a number or a dense vector")


def compute(b: ir.IRBuilder, op: Operation, operands: Sequence[Any]) -> Any:
    name = op.name
    if name in _INSTRUCTIONS:
        return getattr(b, _INSTRUCTIONS[name])(*operands)
    kind = llvm_type(op.results[0].type) if op.results else None
    if name in _CASTS:
        return getattr(b, _CASTS[name])(operands[0], kind)
    if name in _INTRINSICS:
        return call_external(b, f"llvm.{_INTRINSICS[name]}.{suffix(kind)}", kind, *operands)
    if name in _LIBRARY:
        return _library_call(b, _LIBRARY[name], kind, operands)
    match op:
        case arith.ConstantOp():
            return constant(op.value, kind)
        case arith.IndexCastOp():
            widens = element_of(kind).width >= element_of(operands[0].type).width
            return b.sext(operands[0], kind) if widens else b.trunc(operands[0], kind)
        case arith.FloorDivSIOp():
            return _floor_division(b, *operands, known=constant_of(op.rhs))
        case arith.CmpiOp():
            predicate = arith.CMPI_COMPARISON_OPERATIONS[op.predicate.value.data]
            return _compare(b, ir.ICMPInstr, predicate, operands)
        case arith.CmpfOp():
            predicate = arith.CMPF_COMPARISON_OPERATIONS[op.predicate.value.data]
            return _compare(b, ir.FCMPInstr, predicate, operands)
    raise Unsupported(f"`{name}` cannot be compiled; docs/dialects.md lists the ops that can")


def _compare(b: ir.IRBuilder, instruction: Any, predicate: str, operands: Sequence[Any]) -> Any:
    # MLIR's predicates have LLVM's names, which the builder's own methods do not take.
    comparison = instruction(b.block, predicate, *operands)
    b._insert(comparison)
    return comparison


def _floor_division(b: ir.IRBuilder, left: Any, right: Any, known: int | None) -> Any:
    if known is not None and known > 0 and known.bit_count() == 1:
        return b.ashr(left, like(left.type, known.bit_length() - 1))
    zero, remainder = like(left.type, 0), b.srem(left, right)
    signs_differ = b.icmp_signed("<", b.xor(remainder, right), zero)
    rounded_up = b.and_(b.icmp_signed("!=", remainder, zero), signs_differ)
    return b.sub(b.sdiv(left, right), b.zext(rounded_up, left.type))


def _library_call(b: ir.IRBuilder, name: str, kind: Any, operands: Sequence[Any]) -> Any:
    """The C library's function, lane by lane, so that vector and scalar loops agree."""
    if not isinstance(kind, ir.VectorType):
        return call_external(b, name + "f" * isinstance(kind, ir.FloatType), kind, *operands)
    result = ir.Constant(kind, ir.Undefined)
    for lane in map(I32, range(kind.count)):
        scalars = [b.extract_element(operand, lane) for operand in operands]
        result = b.insert_element(result, _library_call(b, name, kind.element, scalars), lane)
    return result
