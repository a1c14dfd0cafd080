from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop
from stencil_opt.dialects.builder import Builder, Value, replace
from stencil_opt.dialects.declarations import is_scalar_arithmetic
from stencil_opt.passes import facts
from stencil_opt.passes.analysis.temporaries import Handover, handovers

MAX_RECOMPUTATION = 4
MAX_OPS = 600
"""Of the inlined copies together, which bounds the compile time that this costs."""


@dataclass(frozen=True)
class LoopInlineTemporariesPass(ModulePass):
    """Compute a temporary array's elements where they are read, and drop the array.

    `r[i] = f[i] - u[i]; b[j] = r[2j] + r[2j + 1]` becomes one statement that never stores `r`.
    It applies to cheap statements of constant size, such as the finest level's residual before
    restriction, where memory is scarcer than arithmetic. Every value keeps its bits.
    """

    name = "loop-inline-temporaries"
    contract = Contract(
        requires={facts.ARITHMETIC_FIXED, facts.LOOP}, forbids={facts.SCHEDULED}, by_default=True
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        while handover := next(filter(_pays, handovers(op)), None):
            for load in handover.loads:
                _recompute(handover, load)
            replace(handover.producer.nest)
            replace(handover.array)


def _pays(handover: Handover) -> bool:
    body = list(handover.producer.body.block.ops)
    return (
        len(body) * len(handover.loads) <= MAX_OPS
        and handover.recomputation() <= MAX_RECOMPUTATION
        # An iterator that is used as a number is a coordinate, which feeds costly functions.
        and all(
            isinstance(use.operation, loop.Access)
            for i in handover.producer.body.block.args
            for use in i.uses
        )
    )


def _recompute(handover: Handover, load: loop.LoadOp) -> None:
    b, block = Builder.before(load), handover.producer.body.block
    point = [load.indices[position] for position in handover.iterator_positions()]
    copies: dict[SSAValue, Value] = {}
    for op in block.ops:
        if isinstance(op, loop.LoadOp):
            symbols = [point[block.args.index(variable)] for variable in op.variables]
            indices = [index.replace_dims_and_symbols([], symbols) for index in op.indices]
            with b.at(op.location):
                copies[op.result] = b.pinned(
                    loop.LoadOp(op.symbol.string_value(), indices, load.variables)
                )
        elif is_scalar_arithmetic(op):
            copies[op.results[0]] = b.copy(op, b.mapped(op.operands, copies))
    replace(load, b.mapped([handover.store.value], copies))
