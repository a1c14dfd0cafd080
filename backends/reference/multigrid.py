"""`solver.smooth`, `solver.restrict` and `solver.prolongate`."""

import dataclasses
import itertools

from stencil_opt.backends.reference.boundaries import apply_conditions
from stencil_opt.backends.reference.pointwise import Fields, Place
from stencil_opt.backends.reference.sweeps import of_colour, one_by_one
from stencil_opt.dialects import solver
from stencil_opt.dialects.geometry import Placement
from stencil_opt.dialects.solver.multigrid import OnSystem
from stencil_opt.dialects.solver.settings import Colouring


def smooth(op: OnSystem, fields: Fields, level: int, sweeps: int) -> None:
    smoother, operator = op.smoother.data, op.system.operator
    x, b = fields[op.target.string_value()], fields[op.rhs.string_value()]
    interior = Place(fields, x, level, x.interior(level))
    period, colours = _colours(smoother.colouring, x.mesh.rank)
    for _, colour in itertools.product(range(sweeps), colours):
        coloured = dataclasses.replace(interior, index=of_colour(interior.index, colour, period))
        for place in [coloured] if smoother.jacobi else one_by_one(coloured):
            residual = b.read(level, 0, place.index) - place.apply(operator, x)
            diagonal = place.evaluate(operator.body, lambda shift: float(not any(shift.cells)))
            change = smoother.damping * residual / diagonal
            x.write(level, 0, place.index, x.read(level, 0, place.index) + change)
        apply_conditions(fields, x, level)


def _colours(colouring: Colouring, rank: int) -> tuple[int, list[tuple[int, ...]]]:
    """The period, and the remainders of each colour in the order of their visits."""
    period = 3 if colouring is Colouring.THREE_PER_AXIS else 2
    keys = {Colouring.NONE: 0, Colouring.RED_BLACK: 1}.get(colouring, rank)
    return period, [colour[::-1] for colour in itertools.product(range(period), repeat=keys)]


def restrict(op: solver.RestrictOp, fields: Fields, level: int) -> None:
    fine, coarse = fields[op.source.string_value()], fields[op.target.string_value()]
    rule = {-1: 1 / 4, 0: 1 / 2, 1: 1 / 4} if fine.at is Placement.NODE else {0: 1 / 2, 1: 1 / 2}
    index = coarse.interior(level)
    taps = [[(weight, 2 * i + offset) for offset, weight in rule.items()] for i in index]
    coarse.write(level, 0, index, fine.gather(level + 1, 0, taps))
    apply_conditions(fields, coarse, level)


def prolongate(op: solver.ProlongateOp, fields: Fields, level: int) -> None:
    coarse, fine = fields[op.source.string_value()], fields[op.target.string_value()]
    index = fine.interior(level)
    if fine.at is Placement.NODE:  # The two neighbours of an even node are the same.
        taps = [[(1 / 2, i // 2), (1 / 2, (i + 1) // 2)] for i in index]
    else:
        taps = [[(1.0, i // 2)] for i in index]
    correction = coarse.gather(level - 1, 0, taps)
    fine.write(level, 0, index, fine.read(level, 0, index) + correction)
    apply_conditions(fields, fine, level)
