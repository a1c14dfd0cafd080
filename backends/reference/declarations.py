"""Makes a `Field` of each declaration, with the ghosts and the conditions that its readers need."""

import math
from collections.abc import Iterator

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Region

from stencil_opt.backends.reference.differences import footprint
from stencil_opt.backends.reference.fields import Field, Wall, is_whole
from stencil_opt.dialects import continuous, discrete, solver
from stencil_opt.dialects.declarations import FieldDeclaration, OnGrid, Read, results_of
from stencil_opt.dialects.geometry import Condition
from stencil_opt.dialects.symbols import declared, nested, reference


def declare_fields(module: ModuleOp) -> dict[str, Field]:
    regions = [(region, op.mesh.rank) for op in nested(module, OnGrid) for region in op.regions]
    # A read of a finer level doubles a shift; one more covers the transfers and mixed placements.
    margin = 2 * max((_reach(region, rank) for region, rank in regions), default=0) + 1
    fields = {}
    for op in declared(module, FieldDeclaration):
        walls = {
            side: Wall(boundary.closure.data.kind, boundary.closure.data.order, boundary.body)
            for side, boundary in op.boundaries.items()
        }
        if isinstance(op, discrete.FieldOp):
            levels, holding = op.levels, op.holding.data
        else:
            levels, holding = range(op.mesh.max_level, op.mesh.max_level + 1), discrete.Holding()
            needs = (*_differentiations(module, op), *_reads_on_walls(module, op))
            if any(reference(op) in e.unknowns.data for e in nested(module, solver.EvolveOp)):
                needs += ((0, False),)  # Its equation holds on the walls that have no condition.
            for order, is_interpolated in needs:
                walls = {
                    side: _accurate(walls.get(side), side in op.boundaries, order, is_interpolated)
                    for side in op.mesh.sides
                }
        fields[op.sym_name.data] = Field(
            op, op.mesh, levels, holding.slots, holding.live_out, walls, margin
        )
    return fields


def _reach(region: Region, rank: int) -> int:
    """At least as many cells as any read of the region is away from its point."""
    reach = 0.0
    for read, cells in footprint(results_of(region), rank):
        offset = read.access.data.offset if isinstance(read, discrete.ValueOp) else None
        reach = max(reach, max(map(abs, cells)) + max(map(abs, offset or [0])))
    return math.ceil(reach)


def _differentiations(module: ModuleOp, function: FieldDeclaration) -> Iterator[tuple[int, bool]]:
    """For each derivative that reads the function away from its point: its order of accuracy,
    and whether all those reads fall between points."""
    for op in module.walk():
        if isinstance(op, continuous.DerivativeOp | continuous.LaplacianOp):
            shifts = [
                shift
                for read, cells in footprint(op.results, op.holder.mesh.rank)
                if isinstance(read, Read) and read.field is function
                for shift in cells
                if shift
            ]
            if shifts:
                yield op.scheme.data.order, not any(map(is_whole, shifts))


def _reads_on_walls(module: ModuleOp, function: FieldDeclaration) -> Iterator[tuple[int, bool]]:
    """The same for each condition that reads the function, since a wall runs on into corners."""
    for op in declared(module, continuous.BoundaryOp):
        if any(read.field is function for read in nested(op, Read)):
            orders = (order - 1 for order, _ in _differentiations(module, op.field))
            yield max([op.closure.data.order, *orders]), False


def _accurate(wall: Wall | None, is_declared: bool, order: int, is_interpolated: bool) -> Wall:
    """The condition, made accurate enough for a scheme of this order."""
    if wall is None or not is_declared:
        needed = 0 if is_interpolated and order <= 2 else order
        return Wall(Condition.EXTRAPOLATE, max(needed, wall.order if wall else 0))
    needed = {Condition.DIRICHLET: order - 1, Condition.NEUMANN: order}.get(wall.kind, 0)
    return wall._replace(order=max(wall.order, needed)) if order > 2 else wall
