"""Finite differences for the derivatives in one region."""

from collections import Counter
from fractions import Fraction

from xdsl.ir import SSAValue

from stencil_opt.dialects import continuous, discrete
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.continuous import Bias, Scheme
from stencil_opt.dialects.declarations import Pointwise
from stencil_opt.dialects.stencils import StencilAttr
from stencil_opt.passes.expressions import Copier, ops_behind
from stencil_opt.passes.weights import HALF, lagrange_weights

Halves = frozenset[tuple[int, int]]
"""The axes along which a value is wanted halfway between points, each with an order."""


class Differences(Copier[Halves]):
    """Central first differences nested along one axis take the flux form.

    In d/dx (k du/dx) the outer difference asks for the flux at half points, and the inner one
    steps back from there to whole points. That reaches as far as a second derivative does,
    where composing two plain central differences would decouple odd points from even ones.
    """

    def __init__(self, builder: Builder, rank: int) -> None:
        super().__init__(builder)
        self.rank = rank

    def pointwise(self, op: Pointwise, where: Halves) -> Value:
        b = self.builder
        match op:
            case continuous.CoordinateOp():
                return b.pinned(discrete.CoordinateOp(op.axis.data.number))
            case continuous.TimeOp():
                return b.pinned(discrete.TimeOp())
            case continuous.ValueOp():
                return self._interpolated(self._read(op, later=0), where)
            case continuous.TimeDerivativeOp():
                change = self._read(op, later=1) - self._read(op, later=0)
                if op.rate.data.degree == 2:
                    change = change - (self._read(op, later=0) - self._read(op, later=-1))
                scale = _inverse_power(b.pinned(discrete.TimeStepOp()), op.rate.data.degree)
                return self._interpolated(change * scale, where)
            case continuous.DerivativeOp():
                degrees = Counter(op.axes)
                return self._derivative(op.operand, degrees, op.scheme.data, where)
        assert isinstance(op, continuous.LaplacianOp)
        pure = (Counter({axis: 2}) for axis in op.axes)
        return sum((self._derivative(op.operand, d, op.scheme.data, where) for d in pure), b(0.0))

    def _read(self, op: continuous.ValueOp | continuous.TimeDerivativeOp, later: int) -> Value:
        access = discrete.Access(later=later)
        return self.builder.pinned(discrete.ValueOp(op.source.string_value(), access))

    def _derivative(
        self, operand: SSAValue, degrees: Counter[int], scheme: Scheme, where: Halves
    ) -> Value:
        halves, points = dict(where), dict[int, list[Fraction]]()
        order = scheme.order + scheme.order % 2
        for axis, degree in degrees.items():
            if _is_central_slope(degree, scheme) and (axis in halves or _has_slope(operand, axis)):
                points[axis] = _half_points(order)
                if halves.pop(axis, None) is None:
                    halves[axis] = order
            elif scheme.bias is Bias.CENTRAL:
                radius = (degree + order - 1) // 2
                points[axis] = list(map(Fraction, range(-radius, radius + 1)))
            else:
                sign = 1 if scheme.bias is Bias.FORWARD else -1
                points[axis] = [Fraction(sign * step) for step in range(degree + scheme.order)]
        value = self(operand, frozenset(halves.items()))
        for axis, degree in degrees.items():
            scale = _inverse_power(self.builder.pinned(discrete.SpacingOp(axis)), degree)
            value = self._stencil(value, axis, points[axis], degree) * scale
        return value

    def _interpolated(self, value: Value, where: Halves) -> Value:
        for axis, order in sorted(where):
            value = self._stencil(value, axis, _half_points(order), degree=0)
        return value

    def _stencil(self, value: Value, axis: int, points: list[Fraction], degree: int) -> Value:
        offsets = (tuple(point * (a == axis) for a in range(self.rank)) for point in points)
        weights = dict(zip(offsets, lagrange_weights(points, derivative=degree), strict=True))
        return self.builder.pinned(discrete.StencilOp(value.ssa, StencilAttr.of(weights)))


def _half_points(count: int) -> list[Fraction]:
    return [step + HALF for step in range(-count // 2, count // 2)]


def _inverse_power(base: Value, exponent: int) -> Value:
    power = base
    for _ in range(exponent - 1):
        power = power * base
    return 1.0 / power


def _is_central_slope(degree: int, scheme: Scheme) -> bool:
    return degree == 1 and scheme.bias is Bias.CENTRAL


def _has_slope(value: SSAValue, axis: int) -> bool:
    """Whether an expression holds a central first derivative along `axis`."""
    return any(
        _is_central_slope(op.axes.count(axis), op.scheme.data)
        for op in ops_behind(value)
        if isinstance(op, continuous.DerivativeOp)
    )


def is_flux_difference(op: continuous.DerivativeOp | continuous.LaplacianOp) -> bool:
    """Whether this is the outer derivative of a flux form."""
    return (
        isinstance(op, continuous.DerivativeOp)
        and _is_central_slope(len(op.axes), op.scheme.data)
        and _has_slope(op.operand, op.axes[0])
    )
