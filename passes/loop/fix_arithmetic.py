from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import arith
from xdsl.dialects.builtin import ModuleOp, UnitAttr, f64
from xdsl.ir import Block, SSAValue
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop
from stencil_opt.dialects.builder import Builder, replace
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts


@dataclass(frozen=True)
class LoopFixArithmeticPass(ModulePass):
    """Settle how each statement rounds: `a * b + c` becomes `fma(a, b, c)` here or never.

    Later passes and LLVM keep the arithmetic as it is, so that a result does not depend on the
    schedule, the vector width or the number of threads.
    """

    name = "loop-fix-arithmetic"
    contract = Contract(
        requires={facts.CLEAN, facts.LOOP},
        forbids={facts.DISCRETE},
        provides={facts.ARITHMETIC_FIXED},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for nest in nested(op, loop.NestOp):
            if nest.fixed is None:
                for inner in list(nest.walk()):
                    if isinstance(inner, arith.AddfOp | arith.SubfOp) and inner.result.type == f64:
                        _fuse(inner)
                nest.fixed = UnitAttr()


def _fuse(op: arith.AddfOp | arith.SubfOp) -> None:
    b, subtracts = Builder.before(op), isinstance(op, arith.SubfOp)
    # The right one first: in a chain of sums it is the product that has just been added.
    if product := _private_product(op.rhs, op.parent):
        factor = -b(product.rhs) if subtracts else b(product.rhs)
        fused = b.call("fma", product.lhs, factor, op.lhs)
    elif product := _private_product(op.lhs, op.parent):
        fused = b.call("fma", product.lhs, product.rhs, -b(op.rhs) if subtracts else op.rhs)
    else:
        return
    replace(op, [fused])
    product.detach()
    product.erase()


def _private_product(value: SSAValue, block: Block | None) -> arith.MulfOp | None:
    """A product that is used elsewhere too would be rounded in two different ways."""
    op = value.owner
    return (
        op if isinstance(op, arith.MulfOp) and op.parent is block and value.has_one_use() else None
    )
