"""How many ghost layers each field needs, from what the sweeps read."""

from collections import defaultdict

from xdsl.dialects.builtin import ModuleOp

from stencil_opt.dialects import discrete, solver
from stencil_opt.dialects.discrete import FieldOp
from stencil_opt.dialects.geometry import Placement, Side
from stencil_opt.dialects.symbols import declared, nested


def visited_range(sweep: solver.AssignOp | solver.SumOp, axis: int) -> tuple[int, int]:
    """`(a, b)` if the sweep visits the indices from a to n - b along an axis of n cells."""
    field = sweep.visited if isinstance(sweep, solver.AssignOp) else sweep.field
    if field.placement is Placement.CELL:
        return 0, 1
    if isinstance(sweep, solver.AssignOp) and sweep.sweep.data.points is solver.Points.ALL:
        return 0, 0
    low, high = Side.of(axis)
    return int(field.has_wall_node(low)), int(field.has_wall_node(high))


def ghost_widths(module: ModuleOp) -> dict[FieldOp, tuple[int, ...]]:
    widths: dict[tuple[FieldOp, int], int] = defaultdict(int)
    for sweep in (*nested(module, solver.AssignOp), *nested(module, solver.SumOp)):
        ranges = [visited_range(sweep, axis) for axis in range(sweep.mesh.rank)]
        for read in nested(sweep, discrete.ValueOp):
            field, access = read.field, read.access.data
            for axis, (first, short) in enumerate(ranges):
                offset = access.offset[axis] if access.offset else 0
                # Cell counts double per level, so the rule also holds counting from the far wall.
                lowest, highest = (access.level.reach(i, offset) for i in (first, -short))
                beyond = highest + (field.placement is Placement.CELL)
                widths[field, axis] = max(widths[field, axis], -lowest, beyond)
    return {
        field: tuple(widths[field, axis] for axis in range(field.mesh.rank))
        for field in declared(module, FieldOp)
    }
