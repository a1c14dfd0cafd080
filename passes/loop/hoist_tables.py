from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import math
from xdsl.dialects.builtin import ModuleOp, f64
from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.ir.affine import AffineExpr
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.symbols import declare, name_of, nested
from stencil_opt.passes import facts
from stencil_opt.passes.analysis.accesses import projection
from stencil_opt.passes.dead_code import without_dead_code
from stencil_opt.passes.expressions import ops_behind
from stencil_opt.passes.loop.writing import NestWriter

_CHEAP = (math.AbsFOp, math.CeilOp, math.FloorOp, math.FmaOp)


@dataclass(frozen=True)
class LoopHoistTablesPass(ModulePass):
    """Compute a costly factor that depends on one iterator once per index, into a table.

    `f[x, y] = sin(a x) * cos(b y)` becomes `s[x] = sin(a x)`, `c[y] = cos(b y)` and
    `f[x, y] = s[x] * c[y]`. It applies to an iterator that some access uses as a whole index,
    for that array's extent gives the table's. Every value keeps its bits.
    """

    name = "loop-hoist-tables"
    contract = Contract(
        requires={facts.LOOP},
        forbids={facts.ARITHMETIC_FIXED, facts.DISCRETE, facts.LAID_OUT, facts.SCHEDULED},
        by_default=True,
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for statement in nested(op, loop.StatementOp):
            iterators = statement.body.block.args
            if len(iterators) > 1:
                for iterator in iterators:
                    _hoist(statement, iterator)


def _hoist(statement: loop.StatementOp, iterator: BlockArgument) -> None:
    factors = _costly_factors(statement, iterator)
    if not factors or (extent := _table_extent(statement, iterator)) is None:
        return
    nest = statement.nest
    tables = [name_of(declare(nest, loop.ArrayOp("table", extent))) for _ in factors]
    b = Builder.before(nest)
    writer = NestWriter(b, nest.parameters)

    def fill(index: Value) -> None:
        copies: dict[SSAValue, Value] = {iterator: index}
        for table, factor in zip(tables, factors, strict=True):
            for op in ops_behind(factor):
                copies[op.results[0]] = b.copy(op, b.mapped(op.operands, copies))
            writer.store(copies[factor], table, [writer.index(index)])

    indices = str(
        projection(statement.instances, iterator.index).coalesce().set_tuple_name("Table")
    )
    writer.statement_in(indices[indices.index("{") :], [iterator.name_hint or "i"], fill)
    writer.finish()
    for table, factor in zip(tables, factors, strict=True):
        assert isinstance(factor.owner, Operation)
        load = Builder.before(factor.owner).insert(
            loop.LoadOp(table, [AffineExpr.symbol(0)], [iterator])
        )
        factor.replace_all_uses_with(load.result)
    without_dead_code(statement.body)


def _costly_factors(statement: loop.StatementOp, iterator: BlockArgument) -> list[SSAValue]:
    """The largest real expressions that vary with `iterator` alone and call a function."""
    block = statement.body.block
    other: set[SSAValue] = {argument for argument in block.args if argument is not iterator}
    varying: set[SSAValue] = {iterator}
    costly: list[SSAValue] = []
    for op in block.ops:
        if isinstance(op, loop.Access) or not other.isdisjoint(op.operands):
            other.update(op.results)
        elif not varying.isdisjoint(op.operands):
            varying.update(op.results)
            is_call = op.dialect_name() == "math" and not isinstance(op, _CHEAP)
            if is_call or any(operand in costly for operand in op.operands):
                costly += op.results

    def is_largest(value: SSAValue) -> bool:
        users = (use.operation for use in value.uses)
        return any(user.result_types != (f64,) or user.results[0] in other for user in users)

    return [value for value in costly if value.type == f64 and is_largest(value)]


def _table_extent(statement: loop.StatementOp, iterator: BlockArgument) -> loop.Extent | None:
    for access in statement.accesses:
        extent = access.array.extent.data
        for axis, index in enumerate(extent.split(access.indices)[2]):
            if access.is_just(index, iterator):
                size = max(shape[axis] for shape in extent.shapes)
                ghosts = (extent.margins[axis],) if extent.margins[axis] else None
                return loop.Extent(((size,),), ghosts=ghosts, live_out=False)
    return None
