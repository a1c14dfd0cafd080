from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects import arith, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects.builder import Builder, Value, Values, constant_of, replace
from stencil_opt.dialects.declarations import is_scalar_arithmetic
from stencil_opt.dialects.symbols import nested
from stencil_opt.passes import facts
from stencil_opt.passes.expressions import ops_behind


@dataclass(frozen=True)
class ScfForwardStoresPass(ModulePass):
    """Keep in a register what one iteration stores and the next one loads.

    `for x: u[x] = f(u[x - 1])` becomes `for x, west: u[x] = west = f(west)`. In Gauss-Seidel
    that value is the critical path, and a trip through memory doubles its length. It applies to
    straight-line loops with one store, at an address that advances with the loop.
    """

    name = "scf-forward-stores"
    contract = Contract(forbids={facts.DISCRETE, facts.LOOP, facts.PARALLEL}, by_default=True)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for loop in nested(op, scf.ForOp):
            if not loop.iter_args and (pair := _store_and_reload(loop)):
                _forward(loop, *pair)


def _store_and_reload(loop: scf.ForOp) -> tuple[memref.StoreOp, memref.LoadOp] | None:
    *body, _ = loop.body.block.ops
    others = [op for op in body if not (is_scalar_arithmetic(op) or isinstance(op, memref.LoadOp))]
    step = constant_of(loop.step)
    if not step or len(others) != 1 or not isinstance(store := others[0], memref.StoreOp):
        return None
    stored = _Sum.of(store.indices, loop)
    if stored is None or stored.terms.count(loop.body.block.args[0]) != 1:
        return None
    previous = stored._replace(constant=stored.constant - step)
    for op in body:
        if isinstance(op, memref.LoadOp) and op.memref is store.memref:
            if _Sum.of(op.indices, loop) == previous:
                return store, op
    return None


class _Sum(NamedTuple):
    """An address: the loop's index, values from outside the loop, and a constant."""

    terms: list[SSAValue]
    constant: int

    @staticmethod
    def of(indices: Sequence[SSAValue], loop: scf.ForOp) -> "_Sum | None":
        terms, constant, pending = list[SSAValue](), 0, list(indices)
        while pending and len(indices) == 1:
            value = pending.pop()
            if (number := constant_of(value)) is not None:
                constant += number
            elif isinstance(value.owner, arith.AddiOp):
                pending += value.owner.operands
            elif isinstance(value.owner, Operation) and value.owner.parent is loop.body.block:
                return None
            else:
                terms.append(value)
        return None if pending else _Sum(sorted(terms, key=id), constant)


def _forward(loop: scf.ForOp, store: memref.StoreOp, load: memref.LoadOp) -> None:
    b, block = Builder.before(loop), loop.body.block

    def copies(
        ops: Iterable[Operation], known: dict[SSAValue, SSAValue]
    ) -> dict[SSAValue, SSAValue]:
        for op in ops:
            with b.at(op.location):
                b.insert(op.clone(known))
        return known

    def iteration(index: Value, carried: Value) -> Values:
        body = (op for op in block.ops if op not in (load, block.last_op))
        known = copies(body, {block.args[0]: index.ssa, load.res: carried.ssa})
        return [known.get(store.value, store.value)]

    def run() -> None:
        address = ops_behind(load.res)
        first = copies(address, {block.args[0]: loop.lb})[load.res]
        b.loop(loop.lb, loop.ub, iteration, [first], step=loop.step)

    b.when(b(loop.lb) < loop.ub, run)  # An empty loop loads nothing.
    replace(loop)
