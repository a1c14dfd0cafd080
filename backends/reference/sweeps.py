"""`solver.assign` and `solver.sum`."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from xdsl.ir import SSAValue

from stencil_opt.backends.reference.differences import footprint
from stencil_opt.backends.reference.fields import Index, select
from stencil_opt.backends.reference.pointwise import Fields, Place
from stencil_opt.dialects import discrete, solver
from stencil_opt.dialects.declarations import results_of


def assign(op: solver.AssignOp, fields: Fields, values: Mapping[SSAValue, Any]) -> np.float64:
    """Returns 0, or NaN if a value that it wrote is not finite."""
    sweep, level, step = op.sweep.data, int(values[op.level]), _step(op, values)
    target = fields[op.target.string_value()]
    visited = fields[(op.over or op.target).string_value()]
    index = (visited.all_points if sweep.points is solver.Points.ALL else visited.interior)(level)
    index = of_colour(index, [values[colour] for colour in op.colour], sweep.period)
    everywhere = Place(fields, visited, level, index, step, outer=values)
    for place in one_by_one(everywhere) if _sees_own_writes(op, len(index)) else [everywhere]:
        target.write(level, step + sweep.later, place.index, place.evaluate(op.body))
    written = target.read(level, step + sweep.later, index)
    return np.float64(0 if np.isfinite(written).all() else np.nan)


def add_up(op: solver.SumOp, fields: Fields, values: Mapping[SSAValue, Any]) -> np.float64:
    field, level = fields[op.target.string_value()], int(values[op.level])
    place = Place(fields, field, level, field.interior(level), _step(op, values), outer=values)
    return np.sum(field.quadrature(level) * place.evaluate(op.body))


def of_colour(index: Index, colour: Sequence[int], period: int) -> Index:
    """One colour selects by the sum of the indices, and several by each index."""
    keep = np.ones(len(index[0]), bool)
    for key, remainder in zip([sum(index)] if len(colour) == 1 else index, colour, strict=False):
        keep &= key % period == remainder
    return select(index, keep)


def one_by_one(place: Place) -> Iterator[Place]:
    for point in zip(*place.index, strict=True):
        yield dataclasses.replace(place, index=point)


def _step(op: solver.AssignOp | solver.SumOp, values: Mapping[SSAValue, Any]) -> int:
    return 0 if op.step is None else int(values[op.step])


def _sees_own_writes(op: solver.AssignOp, rank: int) -> bool:
    """Whether the order of the points may matter."""
    return any(
        isinstance(read, discrete.ValueOp)
        and read.source == op.target
        and any((*cells, *(read.access.data.offset or ())))
        for read, cells in footprint(results_of(op.body), rank)
    )
