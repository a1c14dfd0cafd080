"""The syntax tree. Nodes are equal if they say the same, wherever they stand."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from stencil_opt.errors import Error, Location

MAX_NESTING = 100
"""Of brackets and of operations. It keeps every walk of the tree within Python's stack."""


@dataclass(frozen=True)
class Node:
    location: Location = field(compare=False)

    def error(self, message: str) -> Error:
        return Error(message, self.location)


N = TypeVar("N", bound=Node)


def only(kind: type[N], nodes: Iterable[Node]) -> list[N]:
    return [node for node in nodes if isinstance(node, kind)]


# Expressions


@dataclass(frozen=True)
class Name(Node):
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Number(Node):
    value: int | float


@dataclass(frozen=True)
class Derivative(Node):
    axes: str | None
    """Such as `xy`; `None` is the Laplacian."""


@dataclass(frozen=True)
class Negation(Node):
    operand: Node


@dataclass(frozen=True)
class Link(Node):
    """A term or a factor, located at the sign before it."""

    operand: Node
    is_inverse: bool = False
    """Whether that sign subtracts or divides."""


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Link, ...]


@dataclass(frozen=True)
class Product(Node):
    factors: tuple[Link, ...]


def terms_of(node: Node) -> tuple[Link, ...]:
    return node.terms if isinstance(node, Sum) else (Link(node.location, node),)


def factors_of(node: Node) -> tuple[Link, ...]:
    return node.factors if isinstance(node, Product) else (Link(node.location, node),)


@dataclass(frozen=True)
class Application(Product):
    """A derivative and its operand with no sign between them: `Δu`."""


@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Call(Node):
    function: str
    arguments: tuple[Node, ...]


class Interval(NamedTuple):
    lower: Node
    upper: Node


@dataclass(frozen=True)
class Box(Node):
    intervals: tuple[Interval, ...]


# Levels. A `Name` or a `Number` is a set of levels too.


@dataclass(frozen=True)
class LevelShift(Node):
    level: Node
    offset: int | float


@dataclass(frozen=True)
class LevelRange(Node):
    first: Node
    last: Node


@dataclass(frozen=True)
class LevelList(Node):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class LevelDifference(Node):
    kept: Node
    dropped: Node


# Statements


@dataclass(frozen=True)
class Import(Node):
    path: str


@dataclass(frozen=True)
class Declaration(Node):
    name: str
    levels: Node | None


@dataclass(frozen=True)
class Domain(Declaration):
    intervals: tuple[Interval, ...]


@dataclass(frozen=True)
class Field(Declaration):
    domain: Name
    initial: Node | None


@dataclass(frozen=True)
class Boundary(Declaration):
    domain: Name
    condition: Node


@dataclass(frozen=True)
class Operator(Declaration):
    body: Node


@dataclass(frozen=True)
class Equation(Declaration):
    lhs: Node
    rhs: Node


@dataclass(frozen=True)
class Literal(Node):
    value: bool | int | float | str


@dataclass(frozen=True)
class Setting(Node):
    key: str
    value: bool | int | float | str


@dataclass(frozen=True)
class Hint(Node):
    """`A => B with "FD" on Ω order 4 direction 1`, of which only the first name is needed."""

    subject: Name
    levels: Node | None
    new_name: Name | None
    method: Literal | None
    on: Name | None
    order: Literal | None
    direction: Literal | None


class Unknown(NamedTuple):
    field: Name
    equation: Name


@dataclass(frozen=True)
class Solver(Node):
    unknowns: tuple[Unknown, ...]
