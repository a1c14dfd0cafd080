"""Builds the ops of a checked expression. An operator is a map from one value to another."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

from stencil_opt.dialects import continuous
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.continuous import Partial, Scheme
from stencil_opt.dialects.geometry import Axis
from stencil_opt.dialects.locations import as_attribute
from stencil_opt.frontends.exaslang import syntax
from stencil_opt.frontends.exaslang.mathematics import FUNCTIONS, power
from stencil_opt.frontends.exaslang.problem import Problem
from stencil_opt.frontends.exaslang.syntax import Link, Node

_LONGEST_CHAIN = 32
"""Longer sums are added pairwise, so that the IR stays shallow for those who recurse on it."""


class PointwiseBuilder:
    """Fills one region. A `scheme` is for the derivatives that have no hint nearer to them."""

    def __init__(self, builder: Builder, problem: Problem) -> None:
        self._builder = builder
        self._names = problem.scope.names
        self._meanings = problem.meanings
        self._hints = problem.hints

    def value(self, node: Node, scheme: Scheme) -> Value:
        with self._at(node):
            if (number := self._meanings.of(node).constant) is not None:
                return self._builder(number)
            match node:
                case syntax.Name():
                    return self._named_value(node.text, scheme)
                case syntax.Negation():
                    return -self.value(node.operand, scheme)
                case syntax.Sum():
                    return self._sum(node.terms, None, scheme)
                case syntax.Product():
                    return self._product(node.factors, scheme)
                case syntax.Power():
                    return power(self.value(node.base, scheme), self.value(node.exponent, scheme))
                case _:
                    assert isinstance(node, syntax.Call)
                    arguments = [self.value(argument, scheme) for argument in node.arguments]
                    return FUNCTIONS[node.function].build(*arguments)

    def _apply(self, node: Node, operand: Value, scheme: Scheme) -> Value:
        with self._at(node):
            if not self._meanings.of(node).is_operator:
                return self.value(node, scheme) * operand
            match node:
                case syntax.Name():
                    operator = self._names[node.text]
                    assert isinstance(operator, syntax.Operator)
                    return self._apply(
                        operator.body, operand, self._hints.scheme(node.text, scheme)
                    )
                case syntax.Negation():
                    return -self._apply(node.operand, operand, scheme)
                case syntax.Sum():
                    return self._sum(node.terms, operand, scheme)
                case syntax.Product():
                    return self._compose(node.factors, operand, scheme)
                case syntax.Power():
                    for _ in range(int(self._meanings.of(node.exponent).constant or 0)):
                        operand = self._apply(node.base, operand, scheme)
                    return operand
                case _:
                    assert isinstance(node, syntax.Derivative)
                    return self._derivative(node.axes, operand, scheme)

    def _named_value(self, name: str, scheme: Scheme) -> Value:
        declaration = self._names.get(name)
        if isinstance(declaration, syntax.Operator):
            return self.value(declaration.body, self._hints.scheme(name, scheme))
        if (axis := self._meanings.axis(name)) is not None:
            op = continuous.CoordinateOp(axis)
        else:
            op = continuous.ValueOp(name := self._hints.renamed(name))
        value = self._builder.pinned(op)
        return value.named(name) if name.isascii() else value

    def _derivative(self, axes: str | None, operand: Value, scheme: Scheme) -> Value:
        if axes is None:
            return self._builder.pinned(continuous.LaplacianOp(operand.ssa, scheme))
        partial = Partial(scheme.order, scheme.bias, along=tuple(map(Axis, axes)))
        return self._builder.pinned(continuous.DerivativeOp(operand.ssa, partial))

    def _sum(self, terms: Sequence[Link], operand: Value | None, scheme: Scheme) -> Value:
        """Of values, or of operators that are applied to `operand`."""
        if len(terms) > _LONGEST_CHAIN:
            middle = len(terms) // 2
            first_half = self._sum(terms[:middle], operand, scheme)
            return first_half + self._sum(terms[middle:], operand, scheme)
        total = self._builder(0.0)
        for term in terms:
            if operand is None:
                value = self.value(term.operand, scheme)
            else:
                value = self._apply(term.operand, operand, scheme)
            with self._at(term):
                total = total - value if term.is_inverse else total + value
        return total

    def _product(self, factors: Sequence[Link], scheme: Scheme) -> Value:
        """The factors after the last operator make its operand."""
        is_operator = [self._meanings.of(factor.operand).is_operator for factor in factors]
        split = max((index + 1 for index, is_one in enumerate(is_operator) if is_one), default=0)
        product = self._builder(1.0)
        for factor in factors[split:]:
            product = self._scale(product, factor, scheme)
        return self._compose(factors[:split], product, scheme)

    def _compose(self, factors: Sequence[Link], operand: Value, scheme: Scheme) -> Value:
        for factor in reversed(factors):
            if self._meanings.of(factor.operand).is_operator:
                operand = self._apply(factor.operand, operand, scheme)
            else:
                operand = self._scale(operand, factor, scheme)
        return operand

    def _scale(self, value: Value, factor: Link, scheme: Scheme) -> Value:
        by = self.value(factor.operand, scheme)
        with self._at(factor):
            return value / by if factor.is_inverse else value * by

    def _at(self, node: Node) -> AbstractContextManager[None]:
        return self._builder.at(as_attribute(node.location))
