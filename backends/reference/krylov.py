"""`solver.coarse_solve`. Each method yields its successive corrections to the first guess."""

import itertools
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from stencil_opt.backends.reference.matrices import ROUNDING, LinearProblem
from stencil_opt.backends.reference.multigrid import smooth
from stencil_opt.backends.reference.pointwise import Fields, Place
from stencil_opt.dialects import solver
from stencil_opt.dialects.solver.settings import CoarseMethod

Corrections = Iterator[np.ndarray]
SWEEPS_PER_ITERATION = 10


def coarse_solve(op: solver.CoarseSolveOp, fields: Fields, level: int) -> bool:
    """Returns whether the tolerance was met."""
    settings, operator = op.method.data, op.system.operator
    x, b = fields[op.target.string_value()], fields[op.rhs.string_value()]
    place = Place(fields, x, level, x.interior(level))
    problem = LinearProblem(place, lambda: b.read(level, 0, place.index) - place.apply(operator, x))
    matrix = problem.matrix
    is_singular = matrix.size and abs(matrix.sum(axis=1)).max() <= ROUNDING * abs(matrix).max()

    def residual() -> np.ndarray:
        r = problem.residual()
        return r - np.average(r, weights=problem.weights) if is_singular else r

    def norm() -> float:
        r = residual()
        return np.sqrt(problem.dot(r, r))

    def iterations() -> Iterator[None]:
        while settings.method is CoarseMethod.SMOOTHER:
            yield smooth(op, fields, level, SWEEPS_PER_ITERATION)
        while True:
            guess, corrections = problem.unknowns, _METHODS[settings.method](problem, residual())
            for correction in itertools.islice(corrections, settings.restart_after):
                problem.unknowns = guess + correction
                yield

    if (first := norm()) <= settings.threshold:
        return True
    enough = max(settings.reduction * first, settings.threshold)
    return any(norm() <= enough for _ in itertools.islice(iterations(), settings.max_iterations))


def _conjugate_gradient(problem: LinearProblem, r: np.ndarray) -> Corrections:
    A, dot, x, p = problem.matrix, problem.dot, 0 * r, r
    while True:
        rho = dot(r, r)
        alpha = rho / dot(p, A @ p)
        x, r = x + alpha * p, r - alpha * (A @ p)
        yield x
        p = r + dot(r, r) / rho * p


def _conjugate_residual(problem: LinearProblem, r: np.ndarray) -> Corrections:
    A, dot, x, p = problem.matrix, problem.dot, 0 * r, r
    while True:
        rho = dot(r, A @ r)
        alpha = rho / dot(A @ p, A @ p)
        x, r = x + alpha * p, r - alpha * (A @ p)
        yield x
        p = r + dot(r, A @ r) / rho * p


def _minimal_residual(problem: LinearProblem, r: np.ndarray) -> Corrections:
    """The least residual norm over the Krylov space, which an orthonormal basis spans."""
    A, root, basis = problem.matrix, np.sqrt(problem.weights), r[:, None]
    while True:
        basis = np.linalg.qr(basis).Q
        yield basis @ np.linalg.lstsq(root[:, None] * (A @ basis), root * r, ROUNDING)[0]
        basis = np.column_stack([basis, A @ basis[:, -1]])


def _bicgstab(problem: LinearProblem, r: np.ndarray) -> Corrections:
    A, dot, x, p, shadow = problem.matrix, problem.dot, 0 * r, r, r
    while True:
        rho, v = dot(shadow, r), A @ p
        alpha = rho / dot(shadow, v)
        s = r - alpha * v
        t = A @ s
        omega = dot(t, s) / dot(t, t) if t.any() else 0.0  # Half a step may land on the solution.
        x, r = x + alpha * p + omega * s, s - omega * t
        yield x
        p = r + dot(shadow, r) / rho * alpha / omega * (p - omega * v)


_METHODS: Mapping[CoarseMethod, Callable[[LinearProblem, np.ndarray], Corrections]] = {
    CoarseMethod.CG: _conjugate_gradient,
    CoarseMethod.CONJUGATE_RESIDUAL: _conjugate_residual,
    CoarseMethod.MINRES: _minimal_residual,
    CoarseMethod.BICGSTAB: _bicgstab,
}
