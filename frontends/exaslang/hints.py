"""What the discretisation hints say about each name."""

from collections.abc import Iterable
from dataclasses import replace

from stencil_opt.dialects.continuous import Bias, Scheme
from stencil_opt.dialects.geometry import MAX_ORDER, Placement
from stencil_opt.errors import suggestion
from stencil_opt.frontends.exaslang.knowledge import Knowledge
from stencil_opt.frontends.exaslang.levels import select
from stencil_opt.frontends.exaslang.scope import Scope
from stencil_opt.frontends.exaslang.syntax import Declaration, Domain, Field, Hint, Literal, Name

_PLACEMENTS = {"Node": Placement.NODE, "Cell": Placement.CELL}
_BIASES = {0: Bias.CENTRAL, 1: Bias.FORWARD, -1: Bias.BACKWARD}
_ONLY_DIFFERENCES = 'only finite differences are supported; write "FiniteDifferences"'


class Hints:
    def __init__(self, hints: Iterable[Hint], scope: Scope, knowledge: Knowledge) -> None:
        if not _means_differences(knowledge.get("discr_type", "FD")):
            raise knowledge.error("discr_type", _ONLY_DIFFERENCES)
        self.default_scheme = knowledge.configure(Scheme(), order="discr_fd_order")
        self.placements: dict[str, Placement] = {}
        self._scope = scope
        self._hints: dict[str, Hint] = {}
        self._orders: dict[str, int] = {}
        self._biases: dict[str, Bias] = {}
        for hint in hints:
            self._add(hint)
        self._old_names = self._check_renames()

    def scheme(self, name: str, outer: Scheme) -> Scheme:
        """For an operator or an equation. What its hint leaves open comes from its user."""
        return Scheme(self._orders.get(name, outer.order), self._biases.get(name, outer.bias))

    def renamed(self, name: str) -> str:
        hint = self._hints.get(name)
        return hint.new_name.text if hint and hint.new_name else name

    def as_declared(self, name: Name) -> Name:
        """A solver names its unknown and equation as they are after renaming, or before."""
        return replace(name, text=self._old_names.get(name.text, name.text))

    def _add(self, hint: Hint) -> None:
        name = hint.subject.text
        if (subject := self._scope.names.get(name)) is None:
            raise hint.error(f"unknown name `{name}`; {suggestion(name, self._scope.names)}")
        if (earlier := self._hints.setdefault(name, hint)) is not hint:
            raise hint.error(f"`{name}` already has a hint, at {earlier.location}; keep one")
        self._check_levels(hint, subject)
        if isinstance(subject, Field):
            self._add_to_field(hint)
        elif isinstance(subject, Domain):
            raise hint.error(f"`{name}` is a domain; hints are for fields, operators and equations")
        else:
            self._add_to_derivatives(hint)

    def _check_levels(self, hint: Hint, subject: Declaration) -> None:
        hinted = select(hint.levels, self._scope.levels)
        if any(not self._scope.levels_of(each) <= hinted for each in self._scope.variants(subject)):
            raise hint.error(
                f"a hint for only some levels of `{subject.name}` is not supported; drop the `@`"
            )

    def _add_to_field(self, hint: Hint) -> None:
        if misplaced := hint.method or hint.order or hint.direction:
            raise misplaced.error(f"`{hint.subject}` is a field; give this hint to an operator")
        if hint.on is None:
            return
        place = hint.on.text.capitalize()
        if place.startswith(("Face_", "Edge_")):
            raise hint.on.error(f"a field on `{hint.on}` is not supported; use `Node` or `Cell`")
        if place not in _PLACEMENTS:
            raise hint.on.error(
                f"a field cannot be on `{hint.on}`; {suggestion(place, _PLACEMENTS)}"
            )
        self.placements[hint.subject.text] = _PLACEMENTS[place]

    def _add_to_derivatives(self, hint: Hint) -> None:
        name = hint.subject.text
        if hint.on is not None:
            self._scope.find(hint.on, Domain)
        if hint.method is not None and not _means_differences(str(hint.method.value)):
            raise hint.method.error(_ONLY_DIFFERENCES)
        if hint.order is not None:
            wanted = f"the order is a whole number from 1 to {MAX_ORDER}"
            self._orders[name] = _one_of(range(1, MAX_ORDER + 1), hint.order, wanted)
        if hint.direction is not None:
            wanted = "the direction is 0 (central), 1 (forward) or -1 (backward)"
            self._biases[name] = _BIASES[_one_of(_BIASES, hint.direction, wanted)]

    def _check_renames(self) -> dict[str, str]:
        """The declared name behind each final one."""
        old_names = {name: name for name in self._scope.names if self.renamed(name) == name}
        for name, hint in self._hints.items():
            if hint.new_name and old_names.setdefault(hint.new_name.text, name) != name:
                raise hint.new_name.error(f"`{hint.new_name}` is taken; choose another name")
        return old_names


def _means_differences(method: str) -> bool:
    letters = method.lower().replace("_", "").replace(" ", "")
    return letters in ("fd", "finitedifference", "finitedifferences")


def _one_of(allowed: Iterable[int], literal: Literal, wanted: str) -> int:
    if type(literal.value) is not int or literal.value not in allowed:
        raise literal.error(f"{wanted}, found {literal.value!r}")
    return literal.value
