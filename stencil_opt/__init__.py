"""stencil-opt compiles partial differential equations on structured grids to native code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stencil_opt.errors import ConvergenceError, DependenceError, Error

if TYPE_CHECKING:
    from stencil_opt.compiler import lower, parse
    from stencil_opt.program import Program, Result, compile

__all__ = [
    "ConvergenceError",
    "DependenceError",
    "Error",
    "Program",
    "Result",
    "compile",
    "lower",
    "parse",
]


def __getattr__(name: str) -> Any:
    """Load the rest on first use, so that running a cached program never loads the compiler."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "compiler" if name in ("lower", "parse") else "program"
    return getattr(import_module(f"{__name__}.{home}"), name)
