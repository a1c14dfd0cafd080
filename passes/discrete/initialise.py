from dataclasses import dataclass

import networkx as nx
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from stencil_opt.contracts import Contract
from stencil_opt.dialects import discrete, runtime, solver
from stencil_opt.dialects.builder import Builder, constant_of
from stencil_opt.dialects.declarations import FieldDeclaration, results_of
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import declared, entry_point, name_of, nested
from stencil_opt.passes import facts


@dataclass(frozen=True)
class DiscreteInitialisePass(ModulePass):
    """Start the program by setting each field, unless it was given, and applying its conditions.

    `initial @u {...}` becomes `if not given "u": assign @u {...}`, then `apply_boundary @u`.
    A field comes after those that its values read.
    """

    name = "discrete-initialise"
    contract = Contract(
        requires={facts.DISCRETE},
        forbids={facts.CONTINUOUS},
        provides={facts.SOLVER},
        removes={facts.INITIAL_VALUES},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if fields := facts.fields_to_start(op):
            main = entry_point(op)
            builder = Builder(InsertPoint.at_start(main.body.block), main.location)
            initials = {initial.field: initial for initial in declared(op, discrete.InitialOp)}
            for field in _in_dependency_order(fields, op):
                _start(builder, field, initials.get(field))


def _in_dependency_order(
    fields: list[discrete.FieldOp], module: ModuleOp
) -> list[discrete.FieldOp]:
    reads: nx.DiGraph[FieldDeclaration] = nx.DiGraph()
    reads.add_nodes_from(fields)
    for op in module.ops:
        if isinstance(op, discrete.InitialOp | discrete.BoundaryOp) and op.field in fields:
            sources = (read.field for read in nested(op, discrete.ValueOp))
            reads.add_edges_from((source, op.field) for source in sources if source in fields)
    try:
        order = list(nx.lexicographical_topological_sort(reads, key=list(reads).index))
    except nx.NetworkXUnfeasible:
        cycle = [edge[0] for edge in nx.find_cycle(reads)]
        names = " and ".join(f"@{name_of(field)}" for field in cycle)
        raise error_at(
            cycle[0], f"the starting values of {names} depend on themselves; give one outright"
        ) from None
    return sorted(fields, key=order.index)


def _start(b: Builder, field: discrete.FieldOp, initial: discrete.InitialOp | None) -> None:
    level = b(field.levels[-1]).ssa
    if initial is not None:
        body = initial.detach_region(initial.body)
        # A field starts as zeros, and writing them again would cost a sweep.
        if constant_of(results_of(body)[0]) != 0:
            assign = solver.AssignOp(field, level, body, solver.Sweep(solver.Points.ALL))
            with b.at(initial.location):
                given = b.hoisted(runtime.GivenOp(name_of(field)))
                b.when(~given, lambda: b.insert(assign).results)
        Rewriter.erase_op(initial)
    if field.boundaries:
        with b.at(field.location):
            b.insert(solver.ApplyBoundaryOp(field, level))
