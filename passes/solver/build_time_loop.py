from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import networkx as nx
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import discrete, runtime, solver
from stencil_opt.dialects.builder import Builder, Value, replace
from stencil_opt.dialects.declarations import results_of
from stencil_opt.dialects.discrete import Access, EquationOp, FieldOp
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import name_of, nested, resolve
from stencil_opt.passes import facts
from stencil_opt.passes.discrete.expansion import Expansion
from stencil_opt.passes.expressions import KNOWN, subtract
from stencil_opt.passes.solver.algebra import Algebra, has_moving_walls, wall_sources
from stencil_opt.passes.solver.reporting import say


@dataclass(frozen=True)
class SolverBuildTimeLoopPass(ModulePass):
    """Turn `solver.evolve` into a loop that assigns each unknown's next time step.

    The last step stands apart, because it also checks that what it stores is finite.
    """

    name = "solver-build-time-loop"
    contract = Contract(
        requires={facts.DISCRETE, facts.EVOLUTIONS},
        forbids={facts.CONTINUOUS},
        removes={facts.EVOLUTIONS},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for evolve in nested(op, solver.EvolveOp):
            _TimeLoop(evolve).run()
            replace(evolve)


class _TimeLoop:
    def __init__(self, op: solver.EvolveOp) -> None:
        self.builder = b = Builder.before(op)
        self.dt, self.steps = b(op.dt), b(op.steps).at_least(0)
        self.equations = {
            resolve(op, u, FieldOp): resolve(op, e, EquationOp) for u, e in op.problems
        }
        self.reads = [read for e in self.equations.values() for read in nested(e, discrete.ValueOp)]
        self.fields = _with_wall_sources(read.field for read in self.reads)
        self._require_explicit()

    def run(self) -> None:
        b, steps = self.builder, self.steps
        for field in self.fields:
            if has_moving_walls(field):
                self._apply_boundary(field, b(0), b(0.0))
            # Whichever slot a step reads, it finds what the equations never write.
            for slot in range(1, field.holding.data.slots):
                self._copy(field, step=b(0), later=slot, time=b(0.0))
        first = int(any(read.access.data.later < 0 for read in self.reads))
        if first:
            b.when(steps > 0, lambda: self._step(b(0), at_rest=True, checked=True))
        b.loop(first, steps - 1, lambda step: self._step(step.named("step")))
        b.when(steps > first, lambda: self._step(steps - 1, checked=True))
        for field in self.fields:
            if field in self.equations or has_moving_walls(field):
                self._rewind(field)

    def _step(self, step: Value, *, at_rest: bool = False, checked: bool = False) -> None:
        for unknown, equation in self.equations.items():
            with self.builder.at(equation.location):
                self._advance(unknown, step, at_rest, checked)
        for field in self.fields:
            # An unknown's walls may have read another field's before those had moved.
            if wall_sources(field) if field in self.equations else has_moving_walls(field):
                self._apply_boundary(field, step + 1, (step + 1).as_real() * self.dt)

    def _advance(self, unknown: FieldOp, step: Value, at_rest: bool, checked: bool) -> None:
        b, on = self.builder, Algebra(self.builder, unknown.levels[-1])
        body = on.region(lambda: self._next_value(unknown, step.as_real() * self.dt, at_rest))
        sweep = solver.Sweep(later=1)
        assign = solver.AssignOp(unknown, on.level.ssa, body, sweep, step=step.ssa, checked=checked)
        b.insert(assign)
        time = (step + 1).as_real() * self.dt
        self._apply_boundary(unknown, step + 1, time, interior_only=not has_moving_walls(unknown))
        if at_rest and self._others_look_back_at(unknown):
            self._copy(unknown, step + 1, later=-2, time=time)
        if assign.check is not None:
            text = (
                f"`{runtime.as_text(name_of(unknown))}` is no longer finite after {{}} steps; "
                "check its data, or try a positive time step below {}"
            )
            failed = ~b(assign.check).is_finite()
            b.when(failed, lambda: say(b, text, step + 1, self.dt, op=runtime.FailOp))

    def _others_look_back_at(self, unknown: FieldOp) -> bool:
        """With two slots the step before is the step after, and needs no copy."""
        own = self.equations[unknown]
        return unknown.holding.data.slots > 2 and any(
            read.field is unknown and read.access.data.later < 0 and read.holder is not own
            for read in self.reads
        )

    def _next_value(self, unknown: FieldOp, time: Value, at_rest: bool) -> Value:
        """At rest, the step before the first equals the one after it, and is as unknown."""
        equation, name = self.equations[unknown], name_of(unknown)
        wanted = (1, -1) if at_rest else (1,)
        expansion = Expansion(
            self.builder,
            unknown.mesh.rank,
            f"the next value of `{name}`",
            lambda read: read.field is unknown and read.access.data.later in wanted,
            {discrete.TimeOp: time, discrete.TimeStepOp: self.dt},
        )
        left, right = (expansion(side, expansion.origin) for side in results_of(equation.body))
        weights = subtract(left, right)
        weights.pop(KNOWN, None)
        if Access(later=1) not in weights or not weights.keys() <= {
            Access(later=n) for n in wanted
        }:
            raise error_at(
                equation,
                f"this equation does not give the next value of `{name}` explicitly; it needs a "
                f"time derivative of `{name}` that is not differentiated in space",
            )
        known = subtract(right, left).get(KNOWN, self.builder(0.0))
        return known * (1.0 / sum(weights.values(), self.builder(0.0)))

    def _rewind(self, field: FieldOp) -> None:
        """Put the newest values in step 0, where everything outside the loop looks."""
        b, slots = self.builder, field.holding.data.slots
        for slot in range(1, slots):
            time = self.steps.as_real() * self.dt
            newest = (self.steps % slots).equals(slot)
            b.when(newest, partial(self._copy, field, b(slot), -slot, time))

    def _copy(self, field: FieldOp, step: Value, later: int, time: Value) -> None:
        on = Algebra(self.builder, field.levels[-1])
        body, sweep = on.region(lambda: on[field]), solver.Sweep(solver.Points.ALL, later)
        self.builder.insert(solver.AssignOp(field, on.level.ssa, body, sweep, step=step.ssa))
        self._apply_boundary(field, step + later, time)

    def _apply_boundary(
        self, field: FieldOp, step: Value, time: Value, *, interior_only: bool = False
    ) -> None:
        if field.boundaries:
            level = self.builder(field.levels[-1]).ssa
            self.builder.insert(
                solver.ApplyBoundaryOp(
                    field, level, step=step.ssa, time=time.ssa, interior_only=interior_only
                )
            )

    def _require_explicit(self) -> None:
        advanced: set[FieldOp] = set()
        for unknown, equation in self.equations.items():
            advanced.add(unknown)
            for read in nested(equation, discrete.ValueOp):
                if read.access.data.later > 0 and read.field not in advanced:
                    raise error_at(
                        read,
                        f"the next value of {read.source} is not known yet; "
                        "list its equation earlier in `solver.evolve`",
                    )


def _with_wall_sources(fields: Iterable[FieldOp]) -> list[FieldOp]:
    """These and the fields that their walls read, each after those that it reads."""
    reads: nx.DiGraph[FieldOp] = nx.DiGraph()
    pending = list(fields)
    reads.add_nodes_from(pending)
    for field in pending:
        sources = wall_sources(field)
        pending += (source for source in sources if source not in reads)
        reads.add_edges_from((field, source) for source in sources)
    return list(nx.dfs_postorder_nodes(reads))
