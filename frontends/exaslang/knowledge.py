"""The values of the knowledge keys, each with the place where it was set."""

import dataclasses
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from xdsl.utils.exceptions import VerifyException

from stencil_opt.dialects.geometry import AXES
from stencil_opt.dialects.records import LARGEST_INTEGER, Record
from stencil_opt.errors import Error, Location, suggestion
from stencil_opt.frontends.exaslang import keys
from stencil_opt.frontends.exaslang.syntax import Setting

R = TypeVar("R", bound=Record)

_WANTED = {bool: "`true` or `false`", int: "a whole number", float: "a number", str: "a string"}


class Knowledge:
    """The last setting of a key wins, and an override beats them all."""

    def __init__(
        self, settings: Iterable[Setting], overrides: Mapping[str, object], notes: list[str]
    ) -> None:
        self._values: dict[str, Any] = {}
        self._locations: dict[str, Location | None] = {}
        ignored: dict[str, Location] = {}
        for setting in settings:
            if setting.key in keys.KINDS:
                self._set(setting.key, setting.value, setting.location)
            elif keys.is_inert(setting.key):
                continue
            elif keys.is_typo(setting.key):
                raise setting.error(_unknown(setting.key))
            else:
                ignored.setdefault(setting.key, setting.location)
        for key, value in overrides.items():
            if key in keys.KINDS:
                self._set(key, _from_text(str(value), keys.KINDS[key]), None)
            elif not keys.is_inert(key):
                raise Error(_unknown(key))
        for key, location in ignored.items():
            notes.append(f"{location}: note: `{key}` is unknown or retired, and has no effect")
        if self.get("solver_generateDbgOutputs"):
            notes.append("note: `solver_generateDbgOutputs` is not supported, and prints nothing")

    def get(self, key: str, default: Any = None) -> Any:
        assert key in keys.KINDS
        return self._values.get(key, default)

    def location(self, key: str) -> Location | None:
        return self._locations.get(key)

    def error(self, key: str, complaint: str) -> Error:
        return Error(f"`{key} = {_spelt(self.get(key))}`: {complaint}", self.location(key))

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """Report a value that a record of the IR refuses as a mistake in this key."""
        try:
            yield
        except VerifyException as refusal:
            raise self.error(key, str(refusal)) from None

    def configure(self, record: R, **key_of_field: str) -> R:
        """The record, with those fields replaced whose keys are set; one by one, to blame one."""
        for field, key in key_of_field.items():
            if (value := self.get(key)) is not None:
                with self.blaming(key):
                    record = dataclasses.replace(record, **{field: value})
        return record

    def refuse_unsupported(self, rank: int) -> None:
        absent_axes = tuple(f"_{axis}" for axis in AXES[rank:])
        for key, value in self._values.items():
            fixed = keys.FIXED.get(key)
            if fixed and value != fixed.value and not key.endswith(absent_axes):
                raise self.error(
                    key, f"{fixed.feature} is not supported; set it to {_spelt(fixed.value)}"
                )

    def _set(self, key: str, value: object, location: Location | None) -> None:
        self._values[key], self._locations[key] = value, location
        kind = keys.KINDS[key]
        if isinstance(kind, tuple):
            choices = {choice.lower(): choice for choice in kind}
            if (choice := choices.get(str(value).lower())) is None:
                raise self.error(key, f"unknown choice; {suggestion(str(value), kind)}")
            self._values[key] = choice
        elif isinstance(value, int | float) and not abs(value) < _limit(kind):
            raise self.error(key, "this number is out of range; use a smaller one")
        elif kind is float and type(value) is int:
            self._values[key] = float(value)
        elif type(value) is not kind:
            raise self.error(key, f"this key takes {_WANTED[kind]}")


def _limit(kind: keys.Kind) -> float:
    return LARGEST_INTEGER if kind is int else math.inf


def _from_text(text: str, kind: keys.Kind) -> object:
    """The value of an override, or else its text for the error to show."""
    if kind is bool:
        return {"true": True, "false": False}.get(text.lower(), text)
    try:
        return int(text) if kind is int else float(text) if kind is float else text.strip("\"'")
    except ValueError:
        return text


def _spelt(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _unknown(key: str) -> str:
    meant = [f"`{known}`" for known in keys.completions(key)]
    hint = f"did you mean {' or '.join(meant)}?" if meant else suggestion(key, keys.KINDS)
    return f"unknown knowledge key `{key}`; {hint}"
