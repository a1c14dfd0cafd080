"""The lines in which a solver reports its progress: ExaStencils', with their trailing blanks."""

from collections.abc import Sequence

from stencil_opt.dialects import runtime
from stencil_opt.dialects.builder import Builder, Operand, Value
from stencil_opt.dialects.solver.settings import Report, Style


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
