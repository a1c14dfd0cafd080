"""Reading sources and writing results."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from stencil_opt.errors import Error, Location

STDIN = "<stdin>"


class Sources:
    """Reads the files of one program, and remembers them for the cache and for messages."""

    def __init__(self, texts: Mapping[str, str] | None = None) -> None:
        self.texts = dict(texts or {})
        self.notes: list[str] = []
        """Remarks on the input that are not errors, one line each, for standard error."""

    def show_notes(self) -> None:
        for note in self.notes:
            print(note, file=sys.stderr)

    def read(self, path: str, named_at: Location | None = None) -> str:
        """The text of a UTF-8 file, with `\\n` line ends."""
        if path not in self.texts:
            try:
                is_file = path != STDIN
                with open(path if is_file else 0, encoding="utf-8-sig", closefd=is_file) as file:
                    self.texts[path] = file.read()
            except OSError as error:
                raise Error(f"cannot read {path}: {error.strerror}", named_at) from None
            except UnicodeDecodeError as error:
                before = error.object[: error.start].split(b"\n")
                where = Location(path, len(before), len(before[-1]) + 1)
                raise Error("this is not UTF-8 text; save the file as UTF-8", where) from None
        return self.texts[path]


@contextmanager
def replacing(path: str | Path, permissions: int = 0o666) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete, and vanishes otherwise."""
    target = Path(path)
    if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    if target.exists():
        permissions &= target.stat().st_mode  # A private file stays private.
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb", opener=lambda p, flags: os.open(p, flags, permissions)) as file:
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
