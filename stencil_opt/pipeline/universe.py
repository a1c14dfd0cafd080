"""Registers our dialects and passes with xDSL, which loads each when it is first named."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from xdsl.context import Context
from xdsl.universe import XDSL_UNIVERSE, Universe


def _lazy(path: str) -> Callable[[], Any]:
    return lambda: resolve_name(f"stencil_opt.{path}")


def _pass(name: str) -> Callable[[], Any]:
    """`loop-fix-arithmetic` is `LoopFixArithmeticPass` in `passes/loop/fix_arithmetic.py`."""
    module = name.replace("-", ".", 1).replace("-", "_")
    return _lazy(f"passes.{module}:{name.title().replace('-', '')}Pass")


_DIALECTS = ("continuous", "discrete", "loop", "parallel", "runtime", "solver")
_PASSES = (
    "builtin-clean-up",
    "continuous-add-defect-correction",
    "continuous-discretise",
    "discrete-expand-stencils",
    "discrete-initialise",
    "loop-fix-arithmetic",
    "loop-hoist-tables",
    "loop-inline-temporaries",
    "loop-lay-out",
    "loop-schedule",
    "loop-to-parallel",
    "parallel-to-threads",
    "scf-forward-stores",
    "scf-vectorise",
    "solver-build-coarse-solver",
    "solver-build-multigrid",
    "solver-build-time-loop",
    "solver-expand-smoothers",
    "solver-expand-transfers",
    "solver-to-loop",
)

UNIVERSE = Universe(
    all_dialects={name: _lazy(f"dialects.{name}:{name.title()}") for name in _DIALECTS},
    all_passes={name: _pass(name) for name in _PASSES},
)


def new_context() -> Context:
    """A context that knows xDSL's dialects and ours."""
    context = Context()
    for name, load in (XDSL_UNIVERSE.all_dialects | UNIVERSE.all_dialects).items():
        context.register_dialect(name, load)
    return context
