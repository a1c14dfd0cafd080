"""Bringing a linear equation into the form `operator(unknown) = rhs`."""

from fractions import Fraction

from stencil_opt.dialects import discrete
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.declarations import Pointwise, results_of
from stencil_opt.dialects.discrete import Access
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.stencils import StencilAttr
from stencil_opt.dialects.symbols import name_of
from stencil_opt.passes.expressions import KNOWN, Linear, Lineariser, subtract

_UNKNOWN = "unknown"


def operator_side(b: Builder, equation: discrete.EquationOp, unknown: discrete.FieldOp) -> Value:
    """The terms with the unknown, in terms of `discrete.argument`."""
    return _split(b, equation, unknown)[0]


def known_side(b: Builder, equation: discrete.EquationOp, unknown: discrete.FieldOp) -> Value:
    return _split(b, equation, unknown)[1]


def _split(
    b: Builder, equation: discrete.EquationOp, unknown: discrete.FieldOp
) -> tuple[Value, Value]:
    splitter = _Splitter(b, unknown, {})
    left, right = (splitter(side, None) for side in results_of(equation.body))
    if _UNKNOWN not in left:
        left, right = right, left
    if _UNKNOWN not in left:
        raise error_at(equation, f"`{name_of(unknown)}` plays no part in this equation")
    return subtract(left, right)[_UNKNOWN], subtract(right, left).get(KNOWN, b(0.0))


class _Splitter(Lineariser[None]):
    """Stencils stay whole: a stencil of a sum is the sum of the stencils."""

    def __init__(self, builder: Builder, field: discrete.FieldOp, argument: Linear) -> None:
        super().__init__(builder, f"`{name_of(field)}`")
        self.field = field
        self.argument = argument
        """What the operator that is being inlined is applied to."""

    def pointwise(self, op: Pointwise, where: None) -> Linear:
        b = self.builder
        match op:
            case discrete.TimeOp() | discrete.TimeStepOp() | discrete.ValueOp() if (
                _is_about_time_or_level(op)
            ):
                raise error_at(
                    op, "a solve has no time and one level; step in time with `solver.evolve`"
                )
            case discrete.ValueOp() if op.field is self.field:
                value = b.pinned(discrete.ArgumentOp())
                if offset := op.access.data.offset:
                    shift = StencilAttr.of({tuple(map(Fraction, offset)): Fraction(1)})
                    value = b.pinned(discrete.StencilOp(value.ssa, shift))
                return {_UNKNOWN: value}
            case discrete.StencilOp():
                parts = self(op.operand, where).items()
                return {k: b.pinned(discrete.StencilOp(part.ssa, op.weights)) for k, part in parts}
            case discrete.ApplyOp():
                inlined = _Splitter(b, self.field, self(op.operand, where))
                return inlined(results_of(op.operator.body)[0], where)
            case discrete.ArgumentOp():
                return self.argument
        return {KNOWN: b.pinned(op.clone())}


def _is_about_time_or_level(op: Pointwise) -> bool:
    if isinstance(op, discrete.ValueOp):
        return op.access.data != Access(op.access.data.offset)
    return True
