"""Poisson's equation on the unit square and cube, and how to tell a right answer."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import BenchmarkError

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Solve:
    """One solve, from a zero guess until the residual has fallen by 1e-10."""

    seconds: float
    cycles: int
    error: float


@dataclass(frozen=True)
class Problem:
    path: Path
    dimensions: int
    level: int
    error_constant: float
    """Every converged solver has the discretisation's error, which is this times h²."""

    def __str__(self) -> str:
        return f"{self.nodes}{'²' if self.dimensions == 2 else '³'}"

    @property
    def nodes(self) -> int:
        """Nodes along each axis of the finest grid."""
        return 2**self.level + 1

    @property
    def array_bytes(self) -> int:
        return 8 * self.nodes**self.dimensions

    def largest_error(self, u: NDArray[np.float64]) -> float:
        """How far `u`, with axes x, y, z, is from the exact solution."""
        x, y, *z = np.ix_(*[np.linspace(0, np.pi, self.nodes)] * self.dimensions)
        exact = np.cos(x) - np.sin(2 * y)
        if z:
            exact = exact + np.sin(x) * np.cos(y) * np.cos(2 * z[0])
        return float(np.abs(u - exact).max())

    def check(self, solver: str, solve: Solve) -> None:
        """Refuse a solve that stopped early or solved something else: its time means nothing."""
        expected = self.error_constant / 4**self.level
        if not math.isclose(solve.error, expected, rel_tol=0.02):
            raise BenchmarkError(
                f"{solver} solved {self} with an error of {solve.error:.3g}, not {expected:.3g}"
            )


# Their errors are 1.80e-7 and 6.49e-5.
SQUARE = Problem(ROOT / "examples/poisson.exa1", dimensions=2, level=12, error_constant=3.025)
CUBE = Problem(ROOT / "benchmarks/poisson_3d.exa1", dimensions=3, level=8, error_constant=4.251)
