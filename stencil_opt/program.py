"""Compiled programs. One that is in the cache is ready without loading the compiler."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from stencil_opt.arguments import as_overrides, as_paths
from stencil_opt.files import Sources
from stencil_opt.runtime.cache import Entry
from stencil_opt.runtime.execution import Binary, Executable
from stencil_opt.runtime.machine import thread_count

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


@dataclass(frozen=True)
class Result:
    fields: dict[str, np.ndarray]
    """The finest level of each field, without ghosts, with axes in x, y, z order."""


class Program:
    def __init__(self, binary: Binary, threads: int) -> None:
        self._executable = Executable(binary, threads)

    def run(self, /, **fields: ArrayLike) -> Result:
        """Run from the start, on fresh memory. Arrays given by name replace initial values.

        A missed tolerance or a field that is not finite raises `ConvergenceError`.
        """
        return Result(self._executable.run(fields))


def compile(
    *program: str | os.PathLike[str] | ModuleOp,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
) -> Program:
    """Compile the files of one program, or one module at any layer.

    `set` overrides knowledge keys and program parameters. `threads` defaults to
    `STENCIL_OPT_THREADS`, then `OMP_NUM_THREADS`, then the cores that this process may use.
    """
    team, overrides = thread_count(threads), as_overrides(set)
    # Not `isinstance`, which would load xDSL for a program that is in the cache.
    if len(program) == 1 and getattr(type(program[0]), "name", None) == "builtin.module":
        return Program(_build_module(cast("ModuleOp", program[0]), overrides), team)
    return Program(build_files(as_paths(program), Sources(), overrides), team)


def build_files(paths: Sequence[str], sources: Sources, overrides: Mapping[str, object]) -> Binary:
    def read() -> ModuleOp:
        from stencil_opt import compiler

        return compiler.read(paths, sources, overrides)

    return _build([(path, sources.read(path)) for path in paths], read, sources, overrides)


def _build_module(original: ModuleOp, overrides: Mapping[str, object]) -> Binary:
    from stencil_opt import compiler

    module, text = compiler.adopt(original, overrides)
    return _build(text, lambda: module, Sources(), overrides)


def _build(
    identity: object,
    read: Callable[[], ModuleOp],
    sources: Sources,
    overrides: Mapping[str, object],
) -> Binary:
    entry = Entry([identity, sorted((key, repr(value)) for key, value in overrides.items())])
    if (binary := entry.load(sources)) is None:
        from stencil_opt import compiler

        binary = compiler.generate(read()).binary()
        entry.store(binary, sources)
    sources.show_notes()
    return binary
