"""What a solver says. Its progress lines are ExaStencils', with their trailing blanks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from stencil_opt.dialects import runtime
from stencil_opt.dialects.builder import Builder, Operand, Value
from stencil_opt.dialects.discrete import FieldOp
from stencil_opt.dialects.solver.settings import Report, Style
from stencil_opt.passes.solver.algebra import has_dirichlet_side


def say(
    b: Builder, text: str, *values: Operand, op: type[runtime.Message] = runtime.PrintOp
) -> None:
    b.insert(op(text, [b(value).ssa for value in values]))


def report_start(b: Builder, report: Report, norm: Value) -> None:
    _report(b, report, norm, "Starting residual: {} ", [norm])


def report_iteration(b: Builder, report: Report, count: Value, norm: Value, before: Value) -> None:
    factor = b.select(before > 0.0, norm / before, 0.0)
    text = "Residual after {} iterations is {} --- convergence factor is {} "
    _report(b, report, norm, text, [count, norm, factor])


def _report(b: Builder, report: Report, norm: Value, text: str, values: Sequence[Value]) -> None:
    if report.style is Style.FULL:
        say(b, text, *values)
    elif report.style is Style.BRIEF:
        _brief(b, report, norm, digits=0)


def _brief(b: Builder, report: Report, norm: Value, digits: int) -> None:
    """One more digit for each power of ten above what counts as zero."""

    def show() -> None:
        say(b, f"{{.{digits}}}", norm) if digits else say(b, "EFFECTIVELY ZERO")

    if digits == report.digits:
        show()
    else:
        b.when(norm <= report.zero * 10**digits, show, lambda: _brief(b, report, norm, digits + 1))


class History(NamedTuple):
    """The number of iterations, and the first, next to last and last residual norms."""

    iterations: Value
    first: Value
    before: Value
    last: Value


def report_failure(b: Builder, unknown: FieldOp, history: History, target: Value) -> None:
    """Each way of failing has other remedies."""
    iterations, first, before, last = history
    fail = partial(say, b, op=runtime.FailOp)
    stalled = (
        "it has stopped falling. If it is down to round-off, ask for less or set "
        "`solver_absResThreshold`; if not, raise `minLevel`"
    )
    if not has_dirichlet_side(unknown):
        stalled += (
            ". With no Dirichlet side and no term in the unknown itself, the right side must sum "
            "to zero over the grid's points; on cells that sum is the midpoint rule"
        )
    diverged = (
        "the cycle diverges. Raise `minLevel` until the coarsest grid resolves the equation, "
        "use BiCGStab there if it has first derivatives, or lower the damping"
    )
    missed = "the solver missed its tolerance: after {} iterations the residual is {}, not {}; "

    def because(advice: str) -> Callable[[], None]:
        return lambda: fail(missed + advice, iterations, last, target)

    def bounded() -> None:
        b.when(last > before * 0.9, because(stalled), because("allow more iterations or sweeps"))

    def iterated() -> None:
        b.when(last <= first * 100.0, bounded, because(diverged))

    bad_data = "the residual is not finite from the start; check the data for NaN and 1 / 0"
    b.when(first.is_finite(), iterated, lambda: fail(bad_data))
