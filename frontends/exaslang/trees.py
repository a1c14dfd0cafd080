"""Builds the syntax tree while the parser runs: one method for each rule of the grammar."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lark import Transformer, v_args

from stencil_opt.errors import suggestion
from stencil_opt.frontends.exaslang import syntax
from stencil_opt.frontends.exaslang.syntax import Box, Interval, Link, Literal, Name, Node, Number
from stencil_opt.frontends.exaslang.words import Word

Declared = tuple[Name, Node | None]
"""A name and its levels."""

_BLOCKS: dict[str, tuple[type[Node], ...]] = {
    "Knowledge": (),
    "Discretize": (syntax.Hint,),
    "Solve": (syntax.Solver,),
    **{
        f"{stem}Hint{plural}": contents
        for stems, contents in [
            (("Discretization", "L2"), (syntax.Hint,)),
            (("Solver", "L3"), (syntax.Solver,)),
            (("Application", "L4"), ()),
        ]
        for stem in stems
        for plural in ("", "s")
    },
}
"""What each block holds besides settings."""
_CLAUSES = ("=>", "with", "on", "order", "direction")
_DOMAIN_FORMS = "write a domain as `(0, 1) × (0, 2)` or as `[0, 0] to [1, 2]`"


@v_args(inline=True)
class TreeBuilder(Transformer[Word, list[Node]]):
    def start(self, *statements: Node | list[Node]) -> list[Node]:
        return [node for s in statements for node in (s if isinstance(s, list) else [s])]

    def include(self, path: Word) -> Node:
        return syntax.Import(path.location, path[1:-1])

    def domain(self, name: Name, extent: Node) -> Node:
        return syntax.Domain(name.location, name.text, None, tuple(_intervals(extent)))

    def field(self, declared: Declared, domain: Name, initial: Node | None) -> Node:
        name, levels = declared
        return syntax.Field(name.location, name.text, levels, domain, initial)

    def boundary(self, declared: Declared, domain: Name, condition: Node) -> Node:
        name, levels = declared
        return syntax.Boundary(name.location, name.text, levels, domain, condition)

    def definition(self, declared: Declared, body: Node) -> Node:
        name, levels = declared
        first = syntax.factors_of(body)[0].operand
        if levels is None and isinstance(getattr(first, "base", first), Box):
            return self.domain(name, body)
        return syntax.Operator(name.location, name.text, levels, body)

    def equation(self, declared: Declared, lhs: Node, rhs: Node) -> Node:
        name, levels = declared
        return syntax.Equation(name.location, name.text, levels, lhs, rhs)

    def declared(self, name: Name, levels: Node | None) -> Declared:
        return name, levels

    def name(self, word: Word) -> Name:
        return Name(word.location, word.value)

    # Knowledge and hints

    def block(self, title: Name, *entries: Node) -> list[Node]:
        if title.text not in _BLOCKS:
            raise title.error(f"unknown block `{title}`; {suggestion(title.text, _BLOCKS)}")
        for entry in entries:
            if isinstance(entry, (syntax.Setting, *_BLOCKS[title.text])):
                continue
            if isinstance(entry, syntax.Hint):
                raise entry.error(
                    f"`{entry.subject}` has no value; write `{entry.subject} = ...`, "
                    "or move a hint into `Discretize { ... }`"
                )
            raise entry.error(f"`{title}` takes no solver; move it into `Solve {{ ... }}`")
        return list(entries)

    def setting(self, key: Name, value: Literal) -> Node:
        return syntax.Setting(key.location, key.text, value.value)

    def hint(self, declared: Declared, *clauses: tuple[Word, Node]) -> Node:
        subject, levels = declared
        given: dict[str, Any] = {}
        for keyword, value in clauses:
            if given.setdefault(keyword, value) is not value:
                raise keyword.error(f"`{keyword}` is given twice for `{subject}`; keep one")
        return syntax.Hint(subject.location, subject, levels, *(given.get(c) for c in _CLAUSES))

    def clause(self, keyword: Word, value: Node) -> tuple[Word, Node]:
        return keyword, value

    def solver(self, *parts: Any) -> Node:
        unknowns = tuple(part for part in parts if isinstance(part, syntax.Unknown))
        return syntax.Solver(parts[0].location, unknowns)

    def unknown(self, field: Name, equation: Name) -> syntax.Unknown:
        return syntax.Unknown(field, equation)

    def literal(self, *words: Word) -> Literal:
        first, last = words[0], words[-1]
        if last.type == "NUMBER":
            return Literal(first.location, _number(last) * (-1 if first.value == "-" else 1))
        if last.type == "STRING":
            return Literal(first.location, last[1:-1])
        if last not in ("true", "false"):
            raise last.error(
                f'expected a number, `true`, `false` or a string such as "{last}", found `{last}`'
            )
        return Literal(first.location, last == "true")

    # Levels

    def levels(self, levels: Node) -> Node:
        return levels

    def level_set(self, kept: Node, dropped: Node) -> Node:
        return syntax.LevelDifference(kept.location, kept, dropped)

    def level_list(self, *parts: Node) -> Node:
        return syntax.LevelList(parts[0].location, parts)

    def level_range(self, first: Node, last: Node) -> Node:
        return syntax.LevelRange(first.location, first, last)

    def level_shift(self, level: Node, sign: Word, by: Number) -> Node:
        offset = -by.value if sign.value == "-" else by.value
        return syntax.LevelShift(level.location, level, offset)

    # Expressions

    def sum(self, first: Node, *rest: Any) -> Node:
        return syntax.Sum(first.location, _chain(first, rest, inverse="-"))

    def product(self, first: Node, *rest: Any) -> Node:
        return syntax.Product(first.location, _chain(first, rest, inverse="/"))

    def signed(self, sign: Word, operand: Node) -> Node:
        return syntax.Negation(sign.location, operand) if sign.value == "-" else operand

    def application(self, derivative: Node, operand: Node) -> Node:
        factors = Link(derivative.location, derivative), Link(operand.location, operand)
        return syntax.Application(derivative.location, factors)

    def power(self, base: Node, exponent: Link, *more: Link) -> Node:
        if more:
            raise more[0].error(
                "a power of a power needs parentheses; write `(a ** b) ** c` or `a ** (b ** c)`"
            )
        return syntax.Power(exponent.location, base, exponent.operand)

    def exponent(self, symbol: Word, *parts: Any) -> Link:
        if not parts:
            return Link(symbol.location, self.number(symbol))
        return Link(symbol.location, self.signed(*parts) if len(parts) == 2 else parts[0])

    def access(self, name: Name, levels: Node | None) -> Node:
        if levels is not None and levels != Name(levels.location, "current"):
            raise levels.error(f"reading `{name}` on a chosen level is not supported; drop the `@`")
        return name

    def call(self, function: Name, arguments: tuple[Node, ...] | None) -> Node:
        return syntax.Call(function.location, function.text, arguments or ())

    def interval(self, lower: Node, upper: Node) -> Node:
        return Box(lower.location, (Interval(lower, upper),))

    def box(self, lower: tuple[Node, ...], upper: tuple[Node, ...] | None) -> Node:
        if upper is None and len(lower) == 2:
            return self.interval(*lower)
        if upper is None:
            raise lower[0].error(f"square brackets hold a domain's bounds; {_DOMAIN_FORMS}")
        if len(lower) != len(upper):
            raise upper[0].error(
                f"the corners have {len(lower)} and {len(upper)} coordinates; give both as many"
            )
        return Box(lower[0].location, tuple(map(Interval, lower, upper)))

    def entries(self, *entries: Node) -> tuple[Node, ...]:
        return entries

    def number(self, word: Word) -> Number:
        return Number(word.location, _number(word))

    def derivative(self, word: Word) -> Node:
        if word.type == "LAPLACIAN":
            return syntax.Derivative(word.location, None)
        axes = re.sub(r"∂|\\partial|[\s_{}]", "", word)
        return syntax.Derivative(word.location, axes.lower())


def _number(word: Word) -> int | float:
    value = float(word.value)
    if math.isinf(value):
        raise word.error("this number is too large; the largest is about 1.8e308")
    is_whole = word.value.lstrip("-").isdigit() and abs(value) < 2**53
    return int(value) if is_whole else value


def _chain(first: Node, rest: Sequence[Any], inverse: str) -> tuple[Link, ...]:
    pairs = zip(rest[::2], rest[1::2], strict=True)
    links = (Link(sign.location, operand, sign.value == inverse) for sign, operand in pairs)
    return Link(first.location, first), *links


def _intervals(extent: Node) -> Iterator[Interval]:
    for factor in syntax.factors_of(extent):
        match factor.operand:
            case Box(intervals=intervals) if not factor.is_inverse:
                yield from intervals
            case syntax.Power(base=Box() as box, exponent=Number(value=1 | 2 | 3 as count)):
                yield from box.intervals * int(count)
            case other:
                raise other.error(f"this is not an interval; {_DOMAIN_FORMS}")
