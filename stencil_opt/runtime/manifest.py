"""What the host must know to call a compiled program. It is stored beside the object code."""

import json
import re
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from stencil_opt.errors import Location

PLACEHOLDER = re.compile(r"\{(?:\.(\d{1,2}))?\}")


def fill(text: str, values: Sequence[int | float]) -> str:
    """A message with its values in place. Reals look as they do in C's `%g`."""
    remaining = iter(values)

    def spell(placeholder: re.Match[str]) -> str:
        value = next(remaining)
        return str(value) if isinstance(value, int) else f"{value:.{placeholder[1] or 6}g}"

    return PLACEHOLDER.sub(spell, text)


class Effect(StrEnum):
    PRINT = auto()
    FAIL = auto()
    ABORT = auto()


class Message(NamedTuple):
    effect: Effect
    text: str
    layout: str
    """The values that come with it, as a `struct` format."""
    location: Location | None


class View(NamedTuple):
    """In elements."""

    offset: int
    shape: Sequence[int]
    strides: Sequence[int]


class Buffer(NamedTuple):
    name: str
    elements: int
    view: View | None
    """The part that the caller sees as a field, if any."""
    location: Location | None


class Manifest(NamedTuple):
    buffers: Sequence[Buffer]
    messages: Sequence[Message]
    threaded: bool

    def to_json(self) -> str:
        return json.dumps(self)

    @staticmethod
    def from_json(text: str | bytes) -> "Manifest":
        buffers, messages, threaded = json.loads(text)
        return Manifest(
            [
                Buffer(name, elements, view and View(*view), where and Location(*where))
                for name, elements, view, where in buffers
            ],
            [
                Message(Effect(effect), words, layout, where and Location(*where))
                for effect, words, layout, where in messages
            ],
            threaded,
        )
