"""The declarations of a program by name. There is one namespace, and order does not count."""

from collections.abc import Iterable
from typing import TypeVar

from stencil_opt.errors import suggestion
from stencil_opt.frontends.exaslang.levels import select
from stencil_opt.frontends.exaslang.syntax import (
    Boundary,
    Declaration,
    Domain,
    Equation,
    Field,
    Name,
    Operator,
    only,
)

D = TypeVar("D", bound=Declaration)

_NOUNS = {Domain: "a domain", Field: "a field", Operator: "an operator", Equation: "an equation"}


def noun(declaration: Declaration) -> str:
    return _NOUNS[type(declaration)]


class Scope:
    """A name means its declaration for the finest level, and may have variants for the others."""

    def __init__(self, declarations: Iterable[Declaration], levels: range) -> None:
        self.levels = levels
        self._variants: dict[tuple[bool, str], list[Declaration]] = {}
        for declaration in declarations:
            self._add(declaration)
        finest = [self._finest(variants) for variants in self._variants.values()]
        self.names = {each.name: each for each in finest if not isinstance(each, Boundary)}
        self.boundaries = {each.name: each for each in only(Boundary, finest)}
        for variants in self._variants.values():
            for variant in variants:
                if isinstance(variant, Field | Boundary):
                    self.find(variant.domain, Domain)
        for boundary in self.boundaries.values():
            self.find(Name(boundary.location, boundary.name), Field)

    def all(self, kind: type[D]) -> list[D]:
        return only(kind, self.names.values())

    def find(self, name: Name, kind: type[D]) -> D:
        found = self.names.get(name.text)
        if isinstance(found, kind):
            return found
        hint = suggestion(name.text, (known.name for known in self.all(kind)))
        if kind is Field and not hint.endswith("?"):
            hint = f"declare one with `{name} ∈ {self.all(Domain)[0].name}`"
        if found is not None:
            raise name.error(f"`{name}` is {noun(found)}, but {_NOUNS[kind]} belongs here")
        raise name.error(f"unknown {kind.__name__.lower()} `{name}`; {hint}")

    def variants(self, declaration: D) -> list[D]:
        return only(type(declaration), self._variants[_key(declaration)])

    def levels_of(self, declaration: Declaration) -> set[int]:
        return select(declaration.levels, self.levels)

    def is_on_all_levels(self, declaration: Declaration) -> bool:
        return len(self.levels_of(declaration)) == len(self.levels)

    def _add(self, new: Declaration) -> None:
        variants = self._variants.setdefault(_key(new), [])
        for old in variants:
            if type(old) is not type(new) or self.levels_of(old) & self.levels_of(new):
                raise new.error(_clash(old, new))
        variants.append(new)

    def _finest(self, variants: list[Declaration]) -> Declaration:
        for variant in variants:
            if self.levels[-1] in self.levels_of(variant):
                return variant
        raise variants[0].error(
            f"a declaration of `{variants[0].name}` that leaves out the finest level "
            f"({self.levels[-1]}) is not supported; drop the `@`"
        )


def _key(declaration: Declaration) -> tuple[bool, str]:
    return isinstance(declaration, Boundary), declaration.name


def _clash(old: Declaration, new: Declaration) -> str:
    fact = "has a boundary condition" if isinstance(old, Boundary) else f"is {noun(old)}"
    advice = "keep one" if type(old) is type(new) else "choose another name"
    if isinstance(old, Field) and isinstance(new, Operator):
        advice = (
            f"its value is written `{old.name} ∈ {old.domain} = ...`, "
            "and an equation starts with its name, as in `e: A * u = f`"
        )
    return f"`{new.name}` already {fact}, at {old.location}; {advice}"
