"""Exact weights of interpolation, extrapolation and differentiation."""

import math
from fractions import Fraction
from functools import cache


@cache
def weights(points: tuple[float, ...], at: float, derivative: int = 0) -> tuple[float, ...]:
    """The w with `p^(derivative)(at) = sum(w[j] * p(points[j]))` for the polynomial p that the
    points determine."""
    nodes = [Fraction(point) - Fraction(at) for point in points]
    return tuple(
        float(_lagrange_basis(nodes, node)[derivative] * math.factorial(derivative))
        for node in nodes
    )


def _lagrange_basis(nodes: list[Fraction], own: Fraction) -> list[Fraction]:
    """The coefficients of the polynomial that is 1 at `own` and 0 at the other nodes."""
    coefficients = [Fraction(1)]
    for other in nodes:
        if other != own:
            pairs = zip([0, *coefficients], [*coefficients, 0], strict=True)
            coefficients = [(lower - other * same) / (own - other) for lower, same in pairs]
    return coefficients


def centred(count: int) -> tuple[float, ...]:
    """Points one apart and symmetric about 0; an even count puts them on the halves."""
    return tuple(k - (count - 1) / 2 for k in range(count))
