"""Checks expressions and finds out what they are: constants, values at a point, or operators."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from stencil_opt.dialects.geometry import AXES, MAX_ORDER
from stencil_opt.errors import Error, suggestion
from stencil_opt.frontends.exaslang import syntax
from stencil_opt.frontends.exaslang.mathematics import CONSTANTS, FUNCTIONS
from stencil_opt.frontends.exaslang.scope import Scope, noun
from stencil_opt.frontends.exaslang.syntax import MAX_NESTING, Link, Name, Node

MAX_SIZE = 50_000
"""Operations in one expression. Each operator that uses another one twice doubles them."""
_CONDITIONS = ("Neumann", "None")


@dataclass(frozen=True)
class Meaning:
    constant: float | None = None
    is_operator: bool = False
    """Whether it holds a derivative that still waits for its operand."""
    fields: frozenset[str] = frozenset()
    degree: int = 0
    """The most derivatives that are taken of one another."""
    size: int = 1
    depth: int = 1


def _combined(parts: Sequence[Meaning]) -> Meaning:
    return Meaning(
        is_operator=any(part.is_operator for part in parts),
        fields=frozenset().union(*(part.fields for part in parts)),
        degree=max(part.degree for part in parts),
        size=1 + sum(part.size for part in parts),
        depth=1 + max(part.depth for part in parts),
    )


class Meanings:
    def __init__(self, scope: Scope, rank: int, unknowns: Iterable[str]) -> None:
        self._scope = scope
        self._axes = AXES[:rank]
        self._unknowns = frozenset(unknowns)
        self._known: dict[int, Meaning] = {}  # By identity, since hashing would walk the tree.
        self._open: list[int] = []  # The nodes whose analysis has begun, outermost first.
        self._operator_bodies = {id(each.body) for each in scope.all(syntax.Operator)}
        for declaration in scope.names.values():
            if self.axis(declaration.name) is not None:
                raise declaration.error(
                    f"`{declaration.name}` is a coordinate; choose another name"
                )

    def axis(self, name: str) -> int | None:
        """The number of the coordinate with this name."""
        return self._axes.index(name.lower()) if name.lower() in tuple(self._axes) else None

    def of(self, node: Node) -> Meaning:
        if id(node) not in self._known:
            if len(self._open) >= MAX_NESTING:
                raise _too_deep(node)
            self._open.append(id(node))
            self._known[id(node)] = _within_limits(node, self._analyse(node))
            self._open.pop()
        return self._known[id(node)]

    def of_value(self, node: Node) -> Meaning:
        """For the places where an operator makes no sense."""
        if (meaning := self.of(node)).is_operator:
            raise self._applied_to_nothing(node)
        return meaning

    def _applied_to_nothing(self, node: Node) -> Error:
        if isinstance(node, syntax.Sum):
            node = next(term.operand for term in node.terms if self.of(term.operand).is_operator)
        return node.error("this operator is applied to nothing; give it a field, as in `A * u`")

    @property
    def _is_in_operator(self) -> bool:
        return not self._operator_bodies.isdisjoint(self._open)

    def _analyse(self, node: Node) -> Meaning:
        match node:
            case syntax.Number():
                return Meaning(float(node.value))
            case Name():
                return self._name(node)
            case syntax.Derivative():
                return self._derivative(node)
            case syntax.Negation():
                return _folded(node, float.__neg__, [self.of(node.operand)])
            case syntax.Sum():
                return self._sum(node)
            case syntax.Product():
                return self._product(node)
            case syntax.Power():
                return self._power(node)
            case syntax.Call():
                return self._call(node)
            case _:
                raise node.error(
                    "an interval cannot be part of a formula; a fraction has a point, as in `0.5`"
                )

    def _name(self, name: Name) -> Meaning:
        match self._scope.names.get(name.text):
            case syntax.Field():
                return Meaning(fields=frozenset([name.text]))
            case syntax.Operator(body=body):
                if id(body) in self._open:
                    raise name.error(f"`{name}` is defined in terms of itself; use another name")
                meaning = self.of(body)
                return replace(meaning, depth=meaning.depth + (meaning.constant is None))
            case None if name.text in CONSTANTS:
                return Meaning(CONSTANTS[name.text])
            case None if self.axis(name.text) is not None:
                return Meaning()
            case None:
                raise name.error(self._unknown_name(name.text))
            case other:
                raise name.error(f"`{name}` is {noun(other)}; a formula takes fields and operators")

    def _unknown_name(self, name: str) -> str:
        if name.lower() in tuple(AXES):
            return self._no_such_axis(name)
        if name in FUNCTIONS:
            return f"`{name}` is a function; write `{name}(...)`"
        if name in _CONDITIONS:
            return f"`{name}` is a boundary condition, and stands alone: `u ∈ ∂Ω = {name}`"
        declared = [*self._scope.all(syntax.Field), *self._scope.all(syntax.Operator)]
        known = [*(each.name for each in declared), *self._axes, "PI", *_CONDITIONS]
        return f"unknown name `{name}`; {suggestion(name, known)}"

    def _no_such_axis(self, axis: str) -> str:
        return f"a {len(self._axes)}D domain has no axis `{axis}`; use {', '.join(self._axes)}"

    def _derivative(self, node: syntax.Derivative) -> Meaning:
        for axis in node.axes or "":
            if axis not in self._axes:
                raise node.error(self._no_such_axis(axis))
        return Meaning(is_operator=True, degree=2 if node.axes is None else len(node.axes))

    def _chain(
        self,
        links: Sequence[Link],
        neutral: float,
        direct: Callable[[float, float], float],
        inverse: Callable[[float, float], float],
    ) -> Meaning:
        parts: list[Meaning] = []
        number = neutral
        for link in links:
            parts.append(part := self.of(link.operand))
            if part.constant is not None:
                number = _fold(link, inverse if link.is_inverse else direct, number, part.constant)
        is_constant = all(part.constant is not None for part in parts)
        return Meaning(number) if is_constant else _combined(parts)

    def _sum(self, node: syntax.Sum) -> Meaning:
        meaning = self._chain(node.terms, 0.0, operator.add, operator.sub)
        if meaning.is_operator and not self._is_in_operator:
            # In `(Δ + ∂_{x} * b) * u`, the second term could mean ∂(b u) or (∂b) u.
            parts = (self.of(term.operand) for term in node.terms)
            if any(part.degree and not part.is_operator for part in parts):
                raise self._applied_to_nothing(node)
        return meaning

    def _product(self, node: syntax.Product) -> Meaning:
        meaning = self._chain(node.factors, 1.0, operator.mul, operator.truediv)
        varying = [link for link in node.factors if self.of(link.operand).constant is None]
        if not varying:
            return meaning
        self._check_reach(varying)
        degree = 0
        for link in reversed(varying):
            part = self.of(link.operand)
            degree = degree + part.degree if part.is_operator else max(degree, part.degree)
        return replace(meaning, is_operator=self._awaits_operand(node, varying), degree=degree)

    def _awaits_operand(self, node: syntax.Product, varying: Sequence[Link]) -> bool:
        """`∂_{x} * b` is the derivative of b, but declared as an operator it maps u to ∂(b u)."""
        if isinstance(node, syntax.Application):
            deciding = node.factors[-1:]
        else:
            deciding = varying if self._is_in_operator else varying[-1:]
        return any(self.of(link.operand).is_operator for link in deciding)

    def _check_reach(self, varying: Sequence[Link]) -> None:
        """An operator acts on all that is to its right. Refuse what readers take otherwise."""
        follows_operator = follows_unknown = False
        for link in varying:
            part = self.of(link.operand)
            if link.is_inverse and part.is_operator:
                raise link.error("cannot divide by an operator; state an equation and solve it")
            if (follows_unknown and not part.is_operator) or (follows_operator and link.is_inverse):
                sign = "/" if link.is_inverse else "*"
                raise link.error(
                    "it is unclear whether the operator acts on this factor; "
                    f"write `(A * u) {sign} k` or `A * (u {sign} k)`"
                )
            is_unknown = not part.is_operator and not self._unknowns.isdisjoint(part.fields)
            follows_unknown = follows_operator and is_unknown
            follows_operator |= part.is_operator

    def _power(self, node: syntax.Power) -> Meaning:
        base, exponent = self.of(node.base), self.of_value(node.exponent)
        if not base.is_operator:
            return _folded(node, math.pow, [base, exponent])
        if exponent.constant is None or exponent.constant not in range(1, MAX_ORDER + 1):
            raise node.error(f"the power of an operator must be a whole number, 1 to {MAX_ORDER}")
        count = int(exponent.constant)
        return replace(_combined([base] * count), degree=base.degree * count)

    def _call(self, node: syntax.Call) -> Meaning:
        name, found = node.function, len(node.arguments)
        if (function := FUNCTIONS.get(name)) is None:
            if name in self._scope.names or name in CONSTANTS or self.axis(name) is not None:
                raise node.error(f"`{name}` is not a function; write `{name} * (...)`")
            if name == "Dirichlet":
                raise node.error("a Dirichlet condition is just its value, as in `u ∈ ∂Ω = 0`")
            if name in _CONDITIONS:
                raise node.error(self._unknown_name(name))
            raise node.error(
                f"unknown function `{name}`; {suggestion(name, [*FUNCTIONS, 'Neumann'])}"
            )
        if found < function.arity or found > function.arity and not function.takes_more:
            wanted = "1 argument" if function.arity == 1 else f"{function.arity} arguments"
            more = " or more" if function.takes_more else ""
            raise node.error(f"`{name}` takes {wanted}{more}, found {found}")
        return _folded(node, function.fold, [self.of_value(each) for each in node.arguments])


def _folded(node: Node, function: Callable[..., float], parts: Sequence[Meaning]) -> Meaning:
    numbers = [part.constant for part in parts if part.constant is not None]
    if len(numbers) < len(parts):
        return _combined(parts)
    return Meaning(_fold(node, function, *numbers))


def _fold(node: Node, function: Callable[..., float], *numbers: float) -> float:
    try:
        result = float(function(*numbers))
    except ZeroDivisionError:
        raise node.error("this divides by zero; use another divisor") from None
    except ValueError:
        arguments = " and ".join(f"{number:g}" for number in numbers)
        raise node.error(f"this has no real value for {arguments}; change the argument") from None
    except OverflowError:
        result = math.inf
    if math.isinf(result):
        raise node.error("this constant overflows; the largest number is about 1.8e308")
    return result


def _within_limits(node: Node, meaning: Meaning) -> Meaning:
    if meaning.depth > MAX_NESTING:
        raise _too_deep(node)
    if meaning.degree > MAX_ORDER:
        raise node.error(
            f"this is a derivative of order {meaning.degree}; the limit is {MAX_ORDER}"
        )
    if meaning.size > MAX_SIZE:
        raise node.error(
            f"with its operators written out, this has more than {MAX_SIZE} operations; simplify it"
        )
    return meaning


def _too_deep(node: Node) -> Error:
    return node.error(f"operations and operators nest more than {MAX_NESTING} deep; use fewer")
