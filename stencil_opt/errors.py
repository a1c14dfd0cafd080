"""The errors that a user's input can cause. Any other exception is a bug in stencil-opt."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np


class Location(NamedTuple):
    """A place in a source file. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Error(Exception):
    """A mistake in the input: where it is, what was found and what would work."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return self.render({})

    def render(self, sources: Mapping[str, str]) -> str:
        """The message under its source line. `sources` holds input that is not on disk."""
        if self.location is None:
            return f"error: {self.message}"
        file, line, column = self.location
        report = f"{self.location}: error: {self.message}"
        source = sources[file] if file in sources else _read_if_present(file)
        for text in source.split("\n")[line - 1 : line]:
            if text:
                margin = "".join(c if c == "\t" else " " for c in text[: column - 1])
                report += f"\n  {text}\n  {margin}^"
        return report


class DependenceError(Error):
    """A schedule would run two statement instances in the wrong order."""


class ConvergenceError(Error):
    """A solver missed its tolerance, or a field is no longer finite."""

    def __init__(
        self,
        message: str,
        location: Location | None = None,
        fields: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        super().__init__(message, location)
        self.fields = dict(fields or {})
        """The fields as the run left them."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """What to say after 'unknown name': the nearest known one, or else all of them."""
    names = sorted(known)
    if close := difflib.get_close_matches(name, names, n=1):
        return f"did you mean `{close[0]}`?"
    return f"expected one of: {', '.join(names)}" if names else "there are none"


def _read_if_present(file: str) -> str:
    try:
        # Reading a pipe a second time would block.
        return Path(file).read_text("utf-8-sig", "replace") if Path(file).is_file() else ""
    except (OSError, ValueError):
        return ""
