"""The arrays of the `loop` dialect, and the order in which a nest runs its statement instances."""

from collections.abc import Sequence

import islpy as isl
import numpy as np

from stencil_opt.dialects import loop
from stencil_opt.dialects.locations import error_at

Instance = tuple[loop.StatementOp, list[np.int64]]


class Array:
    """Elements by their logical indices. The storage does not change what a program means."""

    def __init__(self, extent: loop.Extent) -> None:
        self.extent = extent
        self._levels = {
            level: np.zeros((extent.slots, *extent.with_ghosts(shape)))
            for level, shape in zip(extent.levels, extent.shapes, strict=True)
        }

    @property
    def result(self) -> np.ndarray:
        """A view of what the caller sees."""
        extent = self.extent
        inside = (slice(m, m + n) for m, n in zip(extent.margins, extent.shapes[-1], strict=True))
        return self._levels[extent.levels[-1]][0, *inside]

    def locate(self, op: loop.Access, indices: Sequence[int]) -> tuple[np.ndarray, tuple[int, ...]]:
        """The array that holds an element, and the element's index in it."""
        level, step, point = self.extent.split(indices)
        values = self._levels.get(level or 0)
        index = [i + margin for i, margin in zip(point, self.extent.margins, strict=True)]
        if values is None or not all(
            0 <= i < size for i, size in zip(index, values.shape[1:], strict=True)
        ):
            raise error_at(op, f"{op.symbol}[{', '.join(map(str, indices))}] is out of bounds")
        return values, ((step or 0) % self.extent.slots, *index)


def instances(nest: loop.NestOp, arguments: Sequence[int]) -> list[Instance]:
    """In the schedule's order, or else statement by statement in lexicographic order."""
    equalities = (
        f"{name} = {value}" for name, value in zip(nest.parameters, arguments, strict=True)
    )
    context = nest.read_isl(isl.Set, f"{{ : {' and '.join(equalities)} }}")
    timed: list[tuple[list[int], Instance]] = []
    for position, statement in enumerate(nest.statements):
        domain = statement.instances.intersect_params(context)
        rank = len(statement.body.block.args)
        if nest.schedule is not None:
            schedule = nest.read_isl(isl.UnionMap, nest.schedule.data.map)
            domain = schedule.intersect_domain(domain).wrap()
        for point in _points(domain):
            time = [position, *point] if nest.schedule is None else point[rank:]
            timed.append((time, (statement, [np.int64(i) for i in point[:rank]])))
    return [instance for _, instance in sorted(timed, key=lambda entry: entry[0])]


def _points(points: isl.Set | isl.UnionSet) -> list[list[int]]:
    found: list[isl.Point] = []
    points.foreach_point(found.append)
    axes = range(found[0].get_space().dim(isl.dim_type.set)) if found else ()
    return [[p.get_coordinate_val(isl.dim_type.set, a).to_python() for a in axes] for p in found]
