"""A linear equation for a field's interior, as a dense matrix found by probing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stencil_opt.backends.reference.boundaries import apply_conditions
from stencil_opt.backends.reference.pointwise import Place

ROUNDING = 1e-11
"""What is smaller than this, relative to the matrix, counts as zero."""


class LinearProblem:
    """`matrix @ correction = residual()`, with the boundary conditions folded into both."""

    def __init__(self, interior: Place, residual: Callable[[], Any]) -> None:
        self._interior = interior
        self._residual = residual
        self.weights = interior.field.quadrature(interior.level)
        self.matrix = self._probe()

    @property
    def unknowns(self) -> np.ndarray:
        place = self._interior
        return place.field.read(place.level, 0, place.index)

    @unknowns.setter
    def unknowns(self, values: np.ndarray) -> None:
        place = self._interior
        place.field.write(place.level, 0, place.index, values)
        apply_conditions(place.fields, place.field, place.level)

    def residual(self) -> np.ndarray:
        return np.broadcast_to(self._residual(), self.weights.shape)

    def dot(self, a: np.ndarray, b: np.ndarray) -> np.float64:
        return np.sum(self.weights * a * b)

    def _probe(self) -> np.ndarray:
        present, size = self.unknowns, len(self.weights)
        self.unknowns = np.zeros(size)
        at_zero = self.residual()
        # A probe much smaller than the right side would drown in its rounding.
        scale = 2.0 ** np.ceil(np.log2(np.abs(at_zero).max(initial=1.0)))
        matrix = np.empty((size, size))
        for column, unit in enumerate(np.eye(size)):
            self.unknowns = scale * unit
            matrix[:, column] = (at_zero - self.residual()) / scale
        self.unknowns = present
        return matrix
