from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop, runtime
from stencil_opt.dialects.builder import Builder, Value, constant_of, replace
from stencil_opt.dialects.symbols import declared, nested
from stencil_opt.passes import facts
from stencil_opt.passes.analysis.accesses import Polyhedra
from stencil_opt.passes.analysis.bounds import unsafe_parameters
from stencil_opt.passes.analysis.dependences import Dependences
from stencil_opt.passes.loop.memory import Memory
from stencil_opt.passes.loop.scanning import Scanner

MAX_PARAMETER = 2**50
"""isl reasons about unbounded integers, and 64-bit indices must not wrap where it does not."""
_SETTLED = frozenset({facts.ARITHMETIC_FIXED, facts.LAID_OUT, facts.LOOP, facts.SCHEDULED})


@dataclass(frozen=True)
class LoopToParallelPass(ModulePass):
    """Nests become `parallel` and `scf` loops over flat buffers.

    This is the gate: whoever wrote a schedule, it is checked against the dependences here, and
    each access against its array. What depends on a value known only at run time, such as the
    level, is tested before the loops start.
    """

    name = "loop-to-parallel"
    contract = Contract(
        requires=_SETTLED, provides={facts.PARALLEL, facts.VECTOR_LOOPS}, removes=_SETTLED
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        arrays = declared(op, loop.ArrayOp)
        memory = Memory(arrays)
        for nest in nested(op, loop.NestOp):
            _lower(nest, memory)
        for table in nested(op, loop.TableOp):
            b = Builder.before(table)
            replace(table, [memory.look_up(b, table, table.values, b(table.position))])
        for array in arrays:
            Rewriter.replace_op(array, memory.buffer(array))


def _lower(op: loop.NestOp, memory: Memory) -> None:
    assert op.schedule is not None
    b, nest, schedule = Builder.before(op), Polyhedra(op), op.schedule.data
    Dependences(nest).check(schedule)
    scanner = Scanner(b, nest, schedule, lambda *instance: _instance(b, memory, *instance))
    for name, value in op.parameters.items():
        if constant_of(value) is None and not isinstance(value.owner, loop.TableOp):
            huge = (b(value) > MAX_PARAMETER) | (b(value) < -MAX_PARAMETER)
            _abort_if(
                b, huge, f"{name} = {{}} is too large to index with; stay below 2^50", [value]
            )
    if not (unsafe := unsafe_parameters(nest)).is_empty():
        settings = ", ".join(f"{name} = {{}}" for name in op.parameters)
        text = f"with {settings} this would reach outside an array; check the level and the sizes"
        _abort_if(b, scanner.condition(unsafe, nest.context), text, op.arguments)
    replace(op, scanner.scan())


def _abort_if(b: Builder, condition: Value, text: str, values: Sequence[SSAValue]) -> None:
    b.when(condition, lambda: b.insert(runtime.AbortOp(text, values)).results)


def _instance(
    b: Builder, memory: Memory, statement: loop.StatementOp, iterators: Sequence[Value]
) -> list[Value]:
    copies: dict[SSAValue, Value] = dict(zip(statement.body.block.args, iterators, strict=True))

    *body, terminator = statement.body.block.ops
    for op in body:
        if not isinstance(op, loop.Access):
            copies[op.results[0]] = b.copy(op, b.mapped(op.operands, copies))
            continue
        with b.at(op.location):
            buffer, position = memory.address(b, op, b.mapped(op.variables, copies))
            if isinstance(op, loop.StoreOp):
                b.insert(
                    memref.StoreOp.get(
                        b.mapped([op.value], copies)[0].ssa, buffer.ssa, [position.ssa]
                    )
                )
            else:
                copies[op.results[0]] = b(
                    b.insert(memref.LoadOp.get(buffer.ssa, [position.ssa])).res
                )
    return b.mapped(terminator.operands, copies)
