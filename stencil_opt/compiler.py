"""The compiler as a library: from files to IR, down the layers, to machine code."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING

from xdsl.dialects.builtin import ModuleOp
from xdsl.printer import Printer
from xdsl.utils.exceptions import DiagnosticException

from stencil_opt.arguments import as_overrides, as_paths
from stencil_opt.dialects.verification import verify
from stencil_opt.errors import Error
from stencil_opt.files import STDIN, Sources
from stencil_opt.frontends.mlir import parse_mlir, set_parameters
from stencil_opt.pipeline.plans import Planned, is_native, plan
from stencil_opt.pipeline.universe import new_context
from stencil_opt.runtime.machine import Machine

if TYPE_CHECKING:
    from stencil_opt.backends.cpu import CpuCode


def parse(*paths: str | os.PathLike[str], set: Mapping[str, object] | None = None) -> ModuleOp:
    """The IR of one `.mlir` file, or of a program in one or more `.exa1` files.

    `set` overrides knowledge keys and program parameters.
    """
    sources = Sources()
    module = read(as_paths(paths), sources, as_overrides(set))
    sources.show_notes()
    return module


def lower(module: ModuleOp, pipeline: str = "auto", *, stop_at: str | None = None) -> ModuleOp:
    """A copy of `module` after a pipeline: `auto`, or a list of passes, which is checked first."""
    if not isinstance(module, ModuleOp) or not isinstance(pipeline, str):
        raise Error('`lower` takes a module and a string, as in `lower(parse(path), "auto")`')
    with nesting_limit():
        verify(module)
        lowered = module.clone()
        run(plan(lowered, pipeline, stop_at), lowered)
    return lowered


def read(paths: Sequence[str], sources: Sources, overrides: Mapping[str, object]) -> ModuleOp:
    suffixes = [".mlir" if path == STDIN else PurePath(path).suffix.lower() for path in paths]
    with nesting_limit():
        if suffixes == [".mlir"]:
            module = parse_mlir(new_context(), sources.read(paths[0]), paths[0])
            set_parameters(module, overrides)
        elif suffixes and all(suffix == ".exa1" for suffix in suffixes):
            from stencil_opt.frontends.exaslang import parse_exaslang  # Lark takes time to load.

            module = parse_exaslang(paths, sources, overrides)
        else:
            found = ", ".join(paths) or "nothing"
            raise Error(f"a program is one `.mlir` file, or one or more `.exa1` files; got {found}")
        verify(module)
    return module


def adopt(module: ModuleOp, overrides: Mapping[str, object]) -> tuple[ModuleOp, str]:
    """A checked copy of the caller's module with its parameters set, and its full text."""
    with nesting_limit():
        verify(module)
        set_parameters(copy := module.clone(), overrides)
        Printer(text := io.StringIO(), print_debuginfo=True).print_op(copy)
    return copy, text.getvalue()


def run(passes: Sequence[Planned], module: ModuleOp) -> None:
    context = new_context()
    for pass_, _ in passes:
        try:
            pass_.apply(context, module)
        except DiagnosticException as error:  # From one of xDSL's passes.
            raise Error(f"{pass_.name} failed: {error}") from None


def generate(module: ModuleOp) -> "CpuCode":
    """Code for this processor. A module that needs it is lowered first."""
    from stencil_opt.backends.cpu import CpuCode

    with nesting_limit():
        if not is_native(module):
            run(plan(module, "auto"), module)
        return CpuCode(module, Machine.host())


@contextmanager
def nesting_limit() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Error(
            "the program is nested too deeply; flatten its regions or expressions"
        ) from None
