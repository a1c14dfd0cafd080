"""`solver.solve` and `solver.evolve`, by what they mean and not by an algorithm."""

import dataclasses
from collections.abc import Mapping

import numpy as np
from xdsl.ir import Region

from stencil_opt.backends.reference.boundaries import apply_conditions
from stencil_opt.backends.reference.fields import Field
from stencil_opt.backends.reference.matrices import ROUNDING, LinearProblem
from stencil_opt.backends.reference.pointwise import Fields, Place
from stencil_opt.backends.reference.start import in_dependency_order, reads
from stencil_opt.dialects import solver
from stencil_opt.dialects.declarations import EquationDeclaration
from stencil_opt.dialects.symbols import resolve


def solve(op: solver.SolveOp, fields: Fields) -> None:
    """Of many solutions take the nearest, and of none the one with the least residual norm."""
    field = fields[op.target.string_value()]
    equation = resolve(op, op.equation, EquationDeclaration)
    interior = Place(fields, field, field.finest, field.interior(field.finest))
    problem = LinearProblem(interior, lambda: interior.evaluate(equation.body))
    root = np.sqrt(problem.weights)
    inverse = np.linalg.pinv(root[:, None] * problem.matrix / root, ROUNDING)
    for _ in range(2):  # The second round removes the rounding of the first.
        problem.unknowns += inverse @ (root * problem.residual()) / root


def evolve(op: solver.EvolveOp, fields: Fields, dt: float, steps: int) -> list[str]:
    """Returns the failures."""
    equations = {
        unknown.string_value(): resolve(op, equation, EquationDeclaration).body
        for unknown, equation in op.problems
    }
    histories = {name: _with_history(fields[name]) for name in _involved(fields, equations)}

    def move_walls(step: int, time: float) -> None:
        for field in histories.values():
            apply_conditions(histories, field, field.finest, step, time)

    move_walls(0, 0.0)
    for n in range(steps):
        for name, equation in equations.items():
            field = histories[name]
            interior = field.interior(field.finest)
            place = Place(histories, field, field.finest, interior, 0, n * dt, dt)
            written = (1, -1) if n == 0 else (1,)
            _solve_pointwise(equation, place, written)
            for step in written:
                apply_conditions(histories, field, field.finest, step, (n + 1) * dt)
        move_walls(1, (n + 1) * dt)
        for field in histories.values():
            _advance(field)
    for name, field in histories.items():
        fields[name].padded(field.finest)[...] = field.padded(field.finest)
    return [
        f"`{name}` is no longer finite"
        for name in equations
        if not np.isfinite(fields[name].values(fields[name].finest)).all()
    ]


def _involved(fields: Fields, equations: Mapping[str, Region]) -> list[str]:
    """The fields that the equations depend on, each after those that its conditions read."""
    names = set(equations).union(*(reads(fields[u], body) for u, body in equations.items()))
    for _ in fields:  # Often enough for any chain of them.
        names.update(*(reads(fields[name]) for name in names))
    return in_dependency_order(fields, {name: reads(fields[name]) for name in sorted(names)})


def _with_history(field: Field) -> Field:
    """A copy in which no two steps that an equation can read share a slot."""
    slots = 2 * field.slots + 1
    arrays = {
        (level, slot): field.padded(level).copy() for level in field.levels for slot in range(slots)
    }
    return dataclasses.replace(field, slots=slots, arrays=arrays)


def _advance(field: Field) -> None:
    """Step 1 becomes step 0, and stays as the guess for the next."""
    for step in range(-(field.slots // 2), 1):
        field.padded(field.finest, step)[...] = field.padded(field.finest, step + 1)


def _solve_pointwise(equation: Region, place: Place, written: tuple[int, ...]) -> None:
    """Solve, at each point, a linear equation for the value that the `written` steps share."""

    def residual(values: np.ndarray) -> np.ndarray:
        for step in written:
            place.field.write(place.level, step, place.index, values)
        return place.evaluate(equation)

    values = place.field.read(place.level, 0, place.index)
    first = residual(values)
    probe = np.maximum(1.0, np.abs(values) + np.abs(first))
    slope = (residual(values + probe) - first) / probe
    values = values - first / slope
    residual(values - residual(values) / slope)  # Removes the rounding of the slope.
