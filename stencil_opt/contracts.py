"""What a pass promises, in terms of facts about a module. The pipeline follows from these."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


class Survey(NamedTuple):
    """A module and the names of the ops in it."""

    module: ModuleOp
    op_names: Set[str]


@dataclass(frozen=True, order=True)
class Fact:
    """Something that can be read off a module, so that printed IR carries all its facts."""

    name: str
    meaning: str = field(default="", compare=False)
    holds: Callable[[Survey], bool] = field(default=lambda _: False, compare=False)
    fleeting: bool = field(default=False, compare=False)
    """Every pass that does not provide it removes it."""

    def __str__(self) -> str:
        return f"`{self.name}`"


@dataclass(frozen=True)
class Contract:
    """`requires` and `forbids` are the window in which a pass can run.

    A fact that says "there are such ops" counts as provided if the pass may add some.
    """

    requires: Set[Fact] = frozenset()
    forbids: Set[Fact] = frozenset()
    provides: Set[Fact] = frozenset()
    removes: Set[Fact] = frozenset()
    by_default: bool = False
    """An optimisation that nothing needs, but that `auto` runs if its window is still ahead."""

    def after(self, facts: Set[Fact]) -> frozenset[Fact]:
        kept = frozenset(fact for fact in facts if not fact.fleeting and fact not in self.removes)
        return kept.union(self.provides)
