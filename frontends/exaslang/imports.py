"""Reads the files of a program, and those that they import."""

import os
from collections.abc import Iterator, Sequence

from stencil_opt.errors import Error, Location
from stencil_opt.files import Sources
from stencil_opt.frontends.exaslang.parser import parse
from stencil_opt.frontends.exaslang.syntax import Import, Node

MAX_IMPORT_DEPTH = 32
_UNSUPPORTED_SUFFIXES = (".exa2", ".exa3", ".exa4", ".knowledge", ".platform", ".settings")


def read_statements(paths: Sequence[str], sources: Sources) -> list[Node]:
    """All statements in the order of the text. A file that is named twice counts once."""
    finished: set[str] = set()

    def read(path: str, named_at: Location | None, importers: tuple[str, ...]) -> Iterator[Node]:
        identity = os.path.realpath(path)
        if identity in finished:
            return
        if identity in importers:
            cycle = [*importers[importers.index(identity) :], identity]
            names = " -> ".join(map(os.path.basename, cycle))
            raise Error(f"these imports form a cycle: {names}; remove one", named_at)
        if len(importers) > MAX_IMPORT_DEPTH:
            raise Error(f"imports nest more than {MAX_IMPORT_DEPTH} deep; use fewer", named_at)
        text = sources.read(path, named_at)
        if path.endswith(_UNSUPPORTED_SUFFIXES):
            raise Error(
                f"`{os.path.splitext(path)[1]}` files are not supported; state the problem on "
                "layer 1, in an `.exa1` file with a `Knowledge { ... }` block",
                named_at or Location(path, 1, 1),
            )
        for statement in parse(text, path):
            if isinstance(statement, Import):
                imported = os.path.join(os.path.dirname(path), statement.path)
                yield from read(imported, statement.location, (*importers, identity))
            else:
                yield statement
        finished.add(identity)

    return [statement for path in paths for statement in read(path, None, ())]
