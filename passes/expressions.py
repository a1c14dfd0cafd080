"""Rebuilding the expressions of pointwise regions, and taking linear ones apart."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from operator import add
from typing import Generic, TypeVar

from xdsl.dialects import arith
from xdsl.ir import Operation, SSAValue

from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.declarations import OnGrid, Pointwise
from stencil_opt.dialects.locations import error_at

Where = TypeVar("Where", bound=Hashable)
Result = TypeVar("Result")


class Evaluator(ABC, Generic[Where, Result]):
    """Visits what a value depends on, once for each place at which it is needed.

    Arithmetic is evaluated where its user is. A pointwise op, such as a stencil, asks for its
    operand wherever it likes.
    """

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._results: dict[tuple[SSAValue, Where], Result] = {}

    @abstractmethod
    def pointwise(self, op: Pointwise, where: Where) -> Result: ...

    @abstractmethod
    def arithmetic(self, op: Operation, operands: Sequence[Result]) -> Result: ...

    @abstractmethod
    def uniform(self, value: Value) -> Result:
        """A value from outside the region."""

    def __call__(self, root: SSAValue, where: Where) -> Result:
        results, pending = self._results, [root]
        while pending:  # Not by recursion: a long sum is a deep tree.
            value = pending.pop()
            if (value, where) in results:
                continue
            op = value.owner
            if not isinstance(op, Operation) or not isinstance(op.parent_op(), OnGrid):
                results[value, where] = self.uniform(self.builder(value))
            elif isinstance(op, Pointwise):
                with self.builder.at(op.location):
                    results[value, where] = self.pointwise(op, where)
            elif missing := [use for use in op.operands if (use, where) not in results]:
                pending += [value, *reversed(missing)]
            else:
                operands = [results[use, where] for use in op.operands]
                with self.builder.at(op.location):
                    results[value, where] = self.arithmetic(op, operands)
        return results[root, where]


class Copier(Evaluator[Where, Value], ABC):
    """Keeps the arithmetic as it is."""

    def arithmetic(self, op: Operation, operands: Sequence[Value]) -> Value:
        return self.builder.copy(op, operands)

    def uniform(self, value: Value) -> Value:
        return value


KNOWN = None
Linear = dict[Hashable, Value]
"""A sum, by the unknown that each part is proportional to; `KNOWN` has what depends on none."""


class Lineariser(Evaluator[Where, Linear], ABC):
    """Keeps apart what is proportional to each unknown, and refuses what is not linear."""

    def __init__(self, builder: Builder, unknown: str) -> None:
        super().__init__(builder)
        self.unknown = unknown

    def uniform(self, value: Value) -> Linear:
        return {KNOWN: value}

    def arithmetic(self, op: Operation, operands: Sequence[Linear]) -> Linear:
        known = [part[KNOWN] if part.keys() == {KNOWN} else None for part in operands]
        if all(value is not None for value in known):
            return {KNOWN: self.builder.copy(op, [part[KNOWN] for part in operands])}
        match op, operands, known:
            case arith.AddfOp(), [left, right], _:
                return left | right | {key: left[key] + right[key] for key in left if key in right}
            case arith.SubfOp(), [left, right], _:
                return subtract(left, right)
            case arith.NegfOp(), [operand], _:
                return subtract({}, operand)
            case (arith.MulfOp(), [linear, _], [_, Value() as factor]) | (
                arith.MulfOp(),
                [_, linear],
                [Value() as factor, _],
            ):
                return {key: part * factor for key, part in linear.items()}
            case arith.DivfOp(), [linear, _], [_, Value() as divisor]:
                return {key: part / divisor for key, part in linear.items()}
        raise error_at(
            op,
            f"this is not linear in {self.unknown}, which may only be differentiated, added, "
            "and multiplied or divided by known values",
        )


def subtract(left: Linear, right: Linear) -> Linear:
    return left | {key: left[key] - part if key in left else -part for key, part in right.items()}


def weighted_sum(builder: Builder, terms: Iterable[tuple[Value, Value]]) -> Value:
    """The sum of weight times value, with one multiplication for each distinct weight."""
    groups: dict[Hashable, tuple[Value, list[Value]]] = {}
    for weight, value in terms:
        if weight.constant != 0:
            groups.setdefault(weight.key, (weight, []))[1].append(value)
    products = (reduce(add, values) * weight for weight, values in groups.values())
    return reduce(add, products, builder(0.0))


def ops_behind(value: SSAValue) -> list[Operation]:
    """The ops of a value's own block that it depends on, its own op included, in their order."""
    last = value.owner
    if not isinstance(last, Operation):
        return []
    needed, found = {value}, list[Operation]()
    op: Operation | None = last
    while op is not None:
        if not needed.isdisjoint(op.results):
            found.append(op)
            needed.update(op.operands)
        op = op.prev_op
    return found[::-1]
