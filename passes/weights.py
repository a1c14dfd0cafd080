"""Exact weights for finite differences, interpolation and extrapolation."""

import math
from collections.abc import Sequence
from fractions import Fraction

HALF = Fraction(1, 2)


def lagrange_weights(
    points: Sequence[Fraction], at: Fraction = Fraction(0), derivative: int = 0
) -> list[Fraction]:
    """The weight of each point's value in a derivative of the polynomial through them all."""
    weights: list[Fraction] = []
    for point in points:
        # The Taylor coefficients about `at` of the polynomial that is 1 here and 0 at the others.
        taylor = [Fraction(1)] + [Fraction(0)] * derivative
        for other in points:
            if other != point:
                taylor = [
                    (coefficient * (at - other) + lower) / (point - other)
                    for coefficient, lower in zip(taylor, [0, *taylor], strict=False)
                ]
        weights.append(taylor[derivative] * math.factorial(derivative))
    return weights
