"""Loops that visit the instances of a nest in the order of its schedule."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import islpy as isl
from xdsl.dialects.builtin import UnitAttr

from stencil_opt.dialects import loop, parallel
from stencil_opt.dialects.builder import INDEX, Builder, Value, Values
from stencil_opt.dialects.loop import Mark, Schedule
from stencil_opt.passes.analysis.accesses import Polyhedra, projection, tuple_of, variables
from stencil_opt.passes.facts import VECTOR_MARK

Sums = Sequence[Value]
Instance = Callable[[loop.StatementOp, Sequence[Value]], Sums]
"""Emits one instance of a statement, given its iterators, and returns its terms."""

# islpy's stubs lack the members that are named after Python keywords.
_Op: Any = isl.ast_expr_op_type
_Node: Any = isl.ast_node_type
_OPERATORS: Mapping[int, Callable[[Value, Value], Value]] = {
    **dict.fromkeys((_Op.and_, _Op.and_then), operator.and_),
    **dict.fromkeys((_Op.or_, _Op.or_else), operator.or_),
    **dict.fromkeys((_Op.div, _Op.fdiv_q, _Op.pdiv_q), operator.floordiv),
    **dict.fromkeys((_Op.pdiv_r, _Op.zdiv_r), operator.mod),
    _Op.add: operator.add,
    _Op.sub: operator.sub,
    _Op.mul: operator.mul,
    _Op.max: Value.at_least,
    _Op.min: Value.at_most,
    _Op.eq: Value.equals,
    _Op.lt: operator.lt,
    _Op.le: operator.le,
    _Op.gt: operator.gt,
    _Op.ge: operator.ge,
}


class Scanner:
    """The dimensions down to the shared one become plain boxes, so that all threads meet in the
    same `parallel` op. isl generates the rest, with those dimensions as parameters."""

    def __init__(self, b: Builder, nest: Polyhedra, schedule: Schedule, emit: Instance) -> None:
        self.builder, self.nest, self.marks, self.emit = b, nest, schedule.marks, emit
        self.dimensions = variables("d", len(self.marks))
        self.values = {name: b(value) for name, value in nest.nest.parameters.items()}
        self.order = nest.restricted(nest.map(schedule.map))
        self.zeros = [b(0.0)] * len(nest.nest.sums)

    def condition(self, holds: isl.Set, context: isl.Set) -> Value:
        holds = holds.align_params(context.get_space()).gist(context)
        return self._truth(_build(context).expr_from_set(holds))

    def scan(self) -> Sums:
        if self.order.is_empty():
            return self.zeros
        if not {Mark.PARALLEL, Mark.DOACROSS}.isdisjoint(self.marks):
            return self._outer(0, self.order, self.nest.context, self.zeros)
        return self._shared(
            parallel.SingleOp, [], [], lambda: self._inner(self.order, self.nest.context)
        )

    def _outer(self, depth: int, order: isl.UnionMap, context: isl.Set, sums: Sums) -> Sums:
        b, mark = self.builder, self.marks[depth]
        depths = range(depth, depth + 1 + (mark is Mark.DOACROSS))
        places = isl.Set.from_union_set(order.range())
        spans = [projection(places, k).remove_divs().coalesce() for k in depths]
        busy = reduce(isl.Set.intersect, (span.params() for span in spans), context)

        def box() -> Sums:
            lower, upper, within, narrowed = list[Value](), list[Value](), busy, order
            for k, span in zip(depths, spans, strict=True):
                first, last = span.dim_min(0), span.dim_max(0)
                lower.append(self._value(_build(busy).expr_from_pw_aff(first)))
                upper.append(self._value(_build(busy).expr_from_pw_aff(last)) + 1)
                name = self.dimensions[k]
                index = isl.PwAff(f"[{name}] -> {{ [({name})] }}")
                within = within.intersect(first.le_set(index)).intersect(index.le_set(last))
                fixed = f"[{name}] -> {{ {tuple_of(self.dimensions)} }}"
                narrowed = narrowed.intersect_range(isl.UnionSet(fixed))

            def bind(indices: Sequence[Value]) -> None:
                self.values.update(zip(self.dimensions[depth:], indices, strict=False))

            def sequential(index: Value, *sums: Value) -> Values:
                bind([index])
                return self._outer(depth + 1, narrowed, within, sums)

            def shared(*indices: Value) -> Values:
                bind(indices)
                return self._inner(narrowed, within)

            if mark is Mark.SEQUENTIAL:
                return b.loop(lower[0], upper[0], sequential, sums)
            kind = parallel.ForOp if mark is Mark.PARALLEL else parallel.WavefrontOp
            return list(map(operator.add, sums, self._shared(kind, lower, upper, shared)))

        return self._when(self.condition(busy, context), box, sums)

    def _shared(
        self, kind: type[parallel.SharedWork], lower: Sums, upper: Sums, body: Callable[..., Values]
    ) -> Sums:
        b = self.builder
        bounds = [bound.ssa for bound in lower], [bound.ssa for bound in upper]
        region = b.region([INDEX] * kind.RANK, body, parallel.YieldOp)
        return b.all(b.insert(kind(*bounds, region, len(self.zeros))).results)

    def _when(self, condition: Value, then: Callable[[], Sums], sums: Sums) -> Sums:
        return self.builder.when(condition, then, (lambda: sums) if sums else None)

    def _inner(self, order: isl.UnionMap, context: isl.Set) -> Sums:
        names = isl.IdList.alloc(order.get_ctx(), len(self.dimensions))
        for name in variables("loop", len(self.dimensions)):
            names = names.add(isl.Id(name, context=order.get_ctx()))
        tree = _build(context).set_iterators(names).node_from_schedule_map(order)
        return self._node(tree, self.zeros)

    def _node(self, node: isl.AstNode, sums: Sums) -> Sums:
        b = self.builder
        match node.get_type():
            case _Node.block:
                children = node.block_get_children()
                for position in range(children.n_ast_node()):
                    sums = self._node(children.get_at(position), sums)
                return sums
            case _Node.if_:
                test = self._truth(node.if_get_cond())

                def then() -> Sums:
                    return self._node(node.if_get_then_node(), sums)

                if node.if_has_else_node():
                    return b.when(test, then, lambda: self._node(node.if_get_else_node(), sums))
                return self._when(test, then, sums)
            case _Node.for_:
                return self._for(node, sums)
        label, *iterators = _arguments(node.user_get_expr())
        statement = self.nest.statement(label.get_id().get_name())
        terms = self.emit(statement, [self._value(iterator) for iterator in iterators])
        return list(map(operator.add, sums, terms))

    def _for(self, node: isl.AstNode, sums: Sums) -> Sums:
        name = node.for_get_iterator().get_id().get_name()

        def body(index: Value, *sums: Value) -> Sums:
            self.values[name] = index
            return self._node(node.for_get_body(), sums)

        first = self._value(node.for_get_init())
        if node.for_is_degenerate():
            return body(first, *sums)
        test = node.for_get_cond()
        end = self._value(test.get_op_arg(1)) + int(test.get_op_type() == _Op.le)
        is_last = name == variables("loop", len(self.marks))[-1]
        marks = {VECTOR_MARK: UnitAttr()} if is_last and self.marks[-1] is Mark.VECTOR else None
        step = self._value(node.for_get_inc())
        return self.builder.loop(first, end, body, sums, step=step, attributes=marks)

    def _truth(self, expression: isl.AstExpr) -> Value:
        """isl writes what is always or never true as 1 or 0."""
        value = self._value(expression)
        return value.differs(0) if value.type == INDEX else value

    def _value(self, expression: isl.AstExpr) -> Value:
        match expression.get_type():
            case isl.ast_expr_type.id:
                return self.values[expression.get_id().get_name()]
            case isl.ast_expr_type.int:
                return self.builder(expression.get_val().to_python())
        kind = expression.get_op_type()
        is_logical = _OPERATORS.get(kind) in (operator.and_, operator.or_)
        operands = list(map(self._truth if is_logical else self._value, _arguments(expression)))
        if kind == _Op.minus:
            return -operands[0]
        if kind in (_Op.cond, _Op.select):
            return self.builder.select(*operands)
        return reduce(_OPERATORS[kind], operands)


def _build(context: isl.Set) -> isl.AstBuild:
    return isl.AstBuild.from_context(context)


def _arguments(expression: isl.AstExpr) -> list[isl.AstExpr]:
    return [expression.get_op_arg(k) for k in range(expression.get_op_n_arg())]
