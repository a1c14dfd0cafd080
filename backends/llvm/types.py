"""LLVM's counterparts of types and constants. Pointers are typed."""

from typing import Any

from llvmlite import ir
from xdsl.dialects import builtin
from xdsl.ir import Attribute

I1, I32, I64 = ir.IntType(1), ir.IntType(32), ir.IntType(64)
F64 = ir.DoubleType()


class Unsupported(Exception):
    """The op that is being emitted cannot be; says what would work."""


def llvm_type(kind: Attribute) -> Any:
    match kind:
        case builtin.IndexType():
            return I64
        case builtin.IntegerType() if kind.bitwidth in (1, 8, 16, 32, 64):
            return ir.IntType(kind.bitwidth)
        case builtin.Float64Type():
            return F64
        case builtin.Float32Type():
            return ir.FloatType()
        case builtin.VectorType() if len(kind.get_shape()) == 1 and kind.get_shape()[0] > 0:
            return ir.VectorType(llvm_type(kind.element_type), kind.get_shape()[0])
        case builtin.MemRefType() if kind == builtin.MemRefType(kind.element_type, kind.shape):
            if len(kind.get_shape()) == 1:
                return llvm_type(kind.element_type).as_pointer()
    raise Unsupported(
        f"the type {kind} cannot be compiled; use integers, f32, f64, "
        "or plain one-dimensional vectors and memrefs of those"
    )


def element_of(kind: Any) -> Any:
    return kind.element if isinstance(kind, ir.VectorType) else kind


def like(kind: Any, number: int | float) -> ir.Constant:
    """A constant of a scalar type, or that constant in every lane."""
    return ir.Constant(kind, [number] * kind.count if isinstance(kind, ir.VectorType) else number)


def lane_numbers(lanes: list[int]) -> ir.Constant:
    return ir.Constant(ir.VectorType(I32, len(lanes)), lanes)


def suffix(kind: Any) -> str:
    """How the name of an intrinsic spells a type."""
    count = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
    return count + element_of(kind).intrinsic_name


def call_external(builder: ir.IRBuilder, name: str, result: Any, *arguments: Any) -> Any:
    """Call an intrinsic or a library function, which is declared on first use."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, arguments)
