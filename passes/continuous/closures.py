"""Boundary closures that are as accurate as the differences that read them."""

from collections import defaultdict
from dataclasses import replace

from xdsl.dialects.builtin import ModuleOp

from stencil_opt.dialects import continuous, solver
from stencil_opt.dialects.continuous import Bias
from stencil_opt.dialects.declarations import FieldDeclaration, Read
from stencil_opt.dialects.geometry import Closure, ClosureAttr, Condition, Side
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import declared, name_of, nested, reference
from stencil_opt.passes.continuous.differences import is_flux_difference
from stencil_opt.passes.expressions import ops_behind


def close_boundaries(module: ModuleOp) -> None:
    """Raise the order of the conditions that high-order differences read, and extrapolate the
    functions that are differentiated where they have none."""
    orders: dict[FieldDeclaration, int] = defaultdict(int)
    sides: dict[FieldDeclaration, set[Side]] = defaultdict(set)
    for op in module.walk():
        if isinstance(op, continuous.DerivativeOp | continuous.LaplacianOp):
            order = op.scheme.data.order
            reads = [read for read in ops_behind(op.operand) if isinstance(read, Read)]
            for field in (read.field for read in reads):
                # A coefficient that is only averaged must not change sign beyond the wall.
                averaged = order <= 2 and is_flux_difference(op)
                orders[field] = max(orders[field], 0 if averaged else order)
                sides[field].update(_sides_reached(op))

    evolving = [u for evolve in nested(module, solver.EvolveOp) for u in evolve.unknowns]
    for field in declared(module, continuous.FunctionOp):
        if reference(field) not in evolving:
            continue
        if bare := _bare(field, sides[field]):
            raise error_at(
                field,
                f"@{name_of(field)} has no boundary condition on {', '.join(bare)}; "
                f"add `continuous.boundary @{name_of(field)} <kind = dirichlet>`, "
                "or `<kind = extrapolate>` for an outflow",
            )
        # Where nothing sets the wall nodes, the equation advances them too.
        orders.setdefault(field, 0)
        sides[field].update(field.mesh.sides)

    differentiated = dict(orders)
    for boundary in declared(module, continuous.BoundaryOp):
        # The corner ghosts of one function need the ghosts of those that its condition reads.
        order = max(boundary.closure.data.order, differentiated.get(boundary.field, 0) - 1)
        for field in (read.field for read in nested(boundary, Read)):
            orders[field] = max(orders[field], order)
            sides[field].update(field.mesh.sides)

    for field, order in orders.items():
        for boundary in set(field.boundaries.values()):
            boundary.closure = ClosureAttr(_raised(boundary.closure.data, order))
        if bare := _bare(field, sides[field]):
            closure = Closure(Condition.EXTRAPOLATE, order, bare)
            boundary = continuous.BoundaryOp(name_of(field), closure)
            boundary.location = field.location
            module.body.block.insert_op_after(boundary, field)


def _sides_reached(op: continuous.DerivativeOp | continuous.LaplacianOp) -> list[Side]:
    """An upwind difference looks past one end of its axis only."""
    ends = {Bias.BACKWARD: [0], Bias.FORWARD: [1]}.get(op.scheme.data.bias, [0, 1])
    return [Side.of(axis)[end] for axis in op.axes for end in ends]


def _bare(field: FieldDeclaration, sides: set[Side]) -> tuple[Side, ...]:
    return tuple(side for side in Side if side in sides and side not in field.boundaries)


def _raised(closure: Closure, order: int) -> Closure:
    # An error next to a Dirichlet wall spreads one order more weakly than next to a Neumann wall.
    needed = {Condition.DIRICHLET: order - 1, Condition.NEUMANN: order}.get(closure.kind, 0)
    return replace(closure, order=max(closure.order, needed)) if order > 2 else closure
