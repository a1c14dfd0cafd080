from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter
from xdsl.utils.exceptions import VerifyException

from stencil_opt.contracts import Contract
from stencil_opt.dialects import loop, solver
from stencil_opt.dialects.builder import Builder, Value, Values, replace
from stencil_opt.dialects.discrete import Access, FieldOp
from stencil_opt.dialects.geometry import AXES, Placement
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.solver.sweeps import OnLevel
from stencil_opt.dialects.symbols import name_of, nested
from stencil_opt.passes import facts
from stencil_opt.passes.solver.ghosts import ghost_layers, margins, visited_range
from stencil_opt.passes.solver.sites import Frame, Site, has_level_index
from stencil_opt.passes.solver.walls import apply_boundary


@dataclass(frozen=True)
class SolverToLoopPass(ModulePass):
    """Fields become arrays with ghost layers, and sweeps become nests.

    `assign @u level %l {...}` becomes a statement over `{ S[y, x] : 1 <= x <= nx - 1 and ... }`.
    A constant level gives constant sizes; any other looks them up in a table.
    """

    name = "solver-to-loop"
    contract = Contract(
        requires={facts.DISCRETE},
        forbids=facts.UNBUILT_SWEEPS | {facts.STENCILS, facts.TRANSFERS},
        provides={facts.LOOP},
        removes={facts.DISCRETE, facts.SOLVER},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        ghosts = ghost_layers(op)
        for sweep in nested(op, OnLevel):
            builder = Builder.before(sweep)
            if isinstance(sweep, solver.ApplyBoundaryOp):
                replace(sweep, apply_boundary(builder, sweep, ghosts[sweep.field]))
            else:
                assert isinstance(sweep, solver.AssignOp | solver.SumOp)
                replace(sweep, _nest(builder, sweep))
        for field, layers in ghosts.items():
            Rewriter.replace_op(field, _array(field, margins(layers, field.mesh.rank)))
        for declaration in list(op.ops):
            if declaration.dialect_name() == "discrete":
                Rewriter.erase_op(declaration)


def _array(field: FieldOp, ghosts: tuple[int, ...]) -> loop.ArrayOp:
    try:
        extent = loop.Extent(
            shapes=tuple(field.mesh.points_on(level, field.placement) for level in field.levels),
            first_level=field.levels.start if has_level_index(field) else None,
            ghosts=ghosts if any(ghosts) else None,
            slots=field.holding.data.slots,
            live_out=field.holding.data.live_out,
        )
    except VerifyException as error:
        raise error_at(field, str(error)) from None
    array = loop.ArrayOp(name_of(field), extent)
    array.location = field.grid.location  # That is what to change if it does not fit in memory.
    return array


def _nest(b: Builder, op: solver.AssignOp | solver.SumOp) -> list[Value]:
    frame, axes = Frame(b, op, op.step), range(op.mesh.rank)
    ranges = [visited_range(op, axis) for axis in axes]
    constraints = [frame.bounds(axis, *ranges[axis]) for axis in reversed(axes)]

    def body(*iterators: Value) -> Values:
        site = Site(frame, iterators[::-1], time=b(0.0))
        value = site.evaluate(op.body)
        if isinstance(op, solver.SumOp):
            return [value * _share(site, ranges)]
        frame.store(value, op.field, site.indices, Access(later=op.sweep.data.later))
        return None if op.check is None else [value - value]

    if isinstance(op, solver.AssignOp):
        constraints += _colour_constraints(frame, op)
    frame.nest.statement("S", [AXES[axis] for axis in reversed(axes)], constraints, body)
    return frame.nest.finish(len(op.results))


def _colour_constraints(frame: Frame, op: solver.AssignOp) -> list[str]:
    axes = AXES[: op.mesh.rank]
    coloured = {"c": " + ".join(axes)} if len(op.colour) == 1 else {f"c{a}": a for a in axes}
    return [
        f"({index} - ({frame.nest.parameter(name, frame.builder(colour))})) "
        f"mod {op.sweep.data.period} = 0"
        for (name, index), colour in zip(coloured.items(), op.colour, strict=False)
    ]


def _share(site: Site, ranges: Sequence[tuple[int, int]]) -> Value:
    """The part of a point's cell that is inside the domain."""
    b, share = site.builder, site.builder(1.0)
    if site.frame.op.field.placement is Placement.NODE:
        for index, cells, skipped in zip(site.point, site.frame.cells, ranges, strict=True):
            for wall, is_skipped in zip((0, cells), skipped, strict=True):
                if not is_skipped:
                    share = share * b.select(index.equals(wall), 0.5, 1.0)
    return share
