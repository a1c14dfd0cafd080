"""Derivatives and stencils as weighted sums of their operand's values at nearby points."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from stencil_opt.backends.reference.polynomials import centred, weights
from stencil_opt.dialects import continuous, discrete
from stencil_opt.dialects.continuous import Bias, Scheme
from stencil_opt.dialects.declarations import OnGrid, Read, results_of

Difference = continuous.DerivativeOp | continuous.LaplacianOp | discrete.StencilOp


class Shift(NamedTuple):
    """How far from its region's point an expression is evaluated, along each axis."""

    cells: tuple[float, ...]
    flux_order: tuple[int, ...]
    """The order of the derivative in flux form that the expression is under, or 0."""

    @staticmethod
    def none(rank: int) -> "Shift":
        return Shift((0.0,) * rank, (0,) * rank)

    def moved(self, by: Sequence[float]) -> "Shift":
        cells = tuple(here + step for here, step in zip(self.cells, by, strict=True))
        return Shift(cells, self.flux_order)


def terms(op: Difference, shift: Shift, spacing: Sequence[float]) -> Iterator[tuple[float, Shift]]:
    """`op` at `shift` is the sum of each weight times the operand at the shift beside it."""
    match op:
        case discrete.StencilOp():
            for offset, weight in op.weights.data:
                yield float(weight), shift.moved([float(cells) for cells in offset])
        case continuous.DerivativeOp():
            yield from _partial_derivative(op, _degrees(op), shift, spacing)
        case continuous.LaplacianOp():
            for axis in range(len(spacing)):
                yield from _partial_derivative(op, Counter({axis: 2}), shift, spacing)


def _partial_derivative(
    op: continuous.DerivativeOp | continuous.LaplacianOp,
    degrees: Counter[int],
    shift: Shift,
    spacing: Sequence[float],
) -> Iterator[tuple[float, Shift]]:
    scheme, flux_order, factors = op.scheme.data, list(shift.flux_order), []
    for axis, h in enumerate(spacing):
        if _is_slope(op, axis) and (flux_order[axis] or _contains_slope(op.operand, axis)):
            flux_order[axis] = _accuracy(scheme)
            offsets = centred(_accuracy(scheme))
        else:
            offsets = _offsets(scheme, degrees[axis])
        scaled = (weight / h ** degrees[axis] for weight in weights(offsets, 0, degrees[axis]))
        factors.append([tap for tap in zip(scaled, offsets, strict=True) if tap[0]])
    inside = Shift(shift.cells, tuple(flux_order))
    for taps in itertools.product(*factors):
        yield math.prod(weight for weight, _ in taps), inside.moved([by for _, by in taps])


def _accuracy(scheme: Scheme) -> int:
    """Central differences come only in even orders."""
    return scheme.order + scheme.order % 2 if scheme.bias is Bias.CENTRAL else scheme.order


def _offsets(scheme: Scheme, degree: int) -> tuple[float, ...]:
    if degree == 0:
        return (0,)
    count = degree + _accuracy(scheme)
    if scheme.bias is Bias.CENTRAL:
        return centred((count - 1) // 2 * 2 + 1)
    return tuple(k if scheme.bias is Bias.FORWARD else -k for k in range(count))


def _degrees(op: continuous.DerivativeOp) -> Counter[int]:
    return Counter(axis.number for axis in op.scheme.data.along)


def _is_slope(op: Operation, axis: int) -> bool:
    """Whether `op` takes a central first derivative along the axis."""
    return (
        isinstance(op, continuous.DerivativeOp)
        and op.scheme.data.bias is Bias.CENTRAL
        and _degrees(op)[axis] == 1
    )


def _contains_slope(value: SSAValue, axis: int) -> bool:
    op = value.owner
    return isinstance(op, Operation) and (
        _is_slope(op, axis) or any(_contains_slope(operand, axis) for operand in op.operands)
    )


def footprint(
    values: Sequence[SSAValue], rank: int
) -> set[tuple[Read | discrete.ArgumentOp, tuple[float, ...]]]:
    """Each read behind some values of a pointwise region, with each of its shifts in cells."""
    pending = [(value, Shift.none(rank)) for value in values]
    seen: set[tuple[Operation, Shift]] = set()
    while pending:
        value, shift = pending.pop()
        op = value.owner
        if (
            not isinstance(op, Operation)
            or not isinstance(op.parent_op(), OnGrid)
            or (op, shift) in seen
        ):
            continue
        seen.add((op, shift))
        if isinstance(op, Difference):
            pending += [(op.operand, near) for _, near in terms(op, shift, [1.0] * rank)]
        elif isinstance(op, discrete.ApplyOp):
            for read, cells in footprint(results_of(op.operator.body), rank):
                if isinstance(read, discrete.ArgumentOp):
                    pending.append((op.operand, shift.moved(cells)))
                else:
                    seen.add((read, shift.moved(cells)))
        else:
            pending += [(operand, shift) for operand in op.operands]
    return {(op, shift.cells) for op, shift in seen if isinstance(op, Read | discrete.ArgumentOp)}
