"""What the library's functions accept from their callers."""

import os
from collections.abc import Mapping, Sequence

from stencil_opt.errors import Error


def as_paths(arguments: Sequence[object]) -> list[str]:
    paths = [os.fsdecode(path) for path in arguments if isinstance(path, str | os.PathLike)]
    if len(paths) != len(arguments):
        found = ", ".join(type(argument).__name__ for argument in arguments)
        raise Error(f"expected the paths of a program's files, one per argument; got {found}")
    return paths


def as_overrides(settings: object) -> Mapping[str, object]:
    if settings is None:
        return {}
    if not isinstance(settings, Mapping) or not all(isinstance(key, str) for key in settings):
        raise Error(f'`set` takes a dictionary such as {{"maxLevel": 10}}; got {settings!r}')
    return settings
