"""How many ghost layers each field needs, from what the sweeps read."""

from collections.abc import Mapping

from xdsl.dialects.builtin import ModuleOp

from stencil_opt.dialects import discrete, solver
from stencil_opt.dialects.discrete import FieldOp
from stencil_opt.dialects.geometry import Placement, Side
from stencil_opt.dialects.symbols import declared, nested, resolve


def visited_range(sweep: solver.AssignOp | solver.SumOp, axis: int) -> tuple[int, int]:
    """`(a, b)` if the sweep visits the indices from a to n - b along an axis of n cells."""
    field = sweep.visited if isinstance(sweep, solver.AssignOp) else sweep.field
    if field.placement is Placement.CELL:
        return 0, 1
    if isinstance(sweep, solver.AssignOp) and sweep.sweep.data.points is solver.Points.ALL:
        return 0, 0
    low, high = Side.of(axis)
    return int(field.has_wall_node(low)), int(field.has_wall_node(high))


Ghosts = Mapping[Side, int]


def margins(ghosts: Ghosts, rank: int) -> tuple[int, ...]:
    """An array has as many layers on one side of an axis as on the other."""
    return tuple(max(ghosts[side] for side in Side.of(axis)) for axis in range(rank))


def ghost_layers(module: ModuleOp) -> dict[FieldOp, Ghosts]:
    layers = {field: dict.fromkeys(Side, 0) for field in declared(module, FieldOp)}

    def widen(field: FieldOp, side: Side, count: int) -> None:
        layers[field][side] = max(layers[field][side], count)

    for sweep in (*nested(module, solver.AssignOp), *nested(module, solver.SumOp)):
        ranges = [visited_range(sweep, axis) for axis in range(sweep.mesh.rank)]
        for read in nested(sweep, discrete.ValueOp):
            field, access = read.field, read.access.data
            for axis, (first, short) in enumerate(ranges):
                offset = access.offset[axis] if access.offset else 0
                # Cell counts double per level, so the rule also holds counting from the far wall.
                lowest, highest = (access.level.reach(i, offset) for i in (first, -short))
                low, high = Side.of(axis)
                widen(field, low, -lowest)
                widen(field, high, highest + (field.placement is Placement.CELL))

    # A wall runs on into the corners, and so do the fields that its value reads.
    walls = declared(module, discrete.BoundaryOp)
    reads = [(wall, read.field) for wall in walls for read in nested(wall, discrete.ValueOp)]
    for wall, source in reads * len(reads):  # Often enough for any chain of them.
        reader = resolve(wall, wall.target, FieldOp)
        for axis, count in enumerate(margins(layers[reader], wall.mesh.rank)[:-1]):
            for side in Side.of(axis):
                widen(source, side, count)
    return dict(layers)
