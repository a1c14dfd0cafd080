from dataclasses import dataclass
from functools import partial

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region
from xdsl.passes import ModulePass

from stencil_opt.contracts import Contract
from stencil_opt.dialects import solver
from stencil_opt.dialects.builder import INDEX, Builder, Value, Values, replace
from stencil_opt.dialects.solver import System
from stencil_opt.dialects.symbols import declare, name_of, nested
from stencil_opt.passes import facts
from stencil_opt.passes.solver.algebra import Algebra, has_moving_walls
from stencil_opt.passes.solver.defect_correction import correct_defect
from stencil_opt.passes.solver.hierarchy import Hierarchy
from stencil_opt.passes.solver.reporting import (
    History,
    report_failure,
    report_iteration,
    report_start,
)


@dataclass(frozen=True)
class SolverBuildMultigridPass(ModulePass):
    """Turn `solver.solve` into V-cycles that repeat until the residual is small enough.

    The finest level has its own code, in which all sizes are constants. The coarser ones share
    one recursive function of the level.
    """

    name = "solver-build-multigrid"
    contract = Contract(
        requires={facts.DISCRETE, facts.SOLVES},
        forbids={facts.CONTINUOUS},
        provides={facts.COARSE_SOLVES, facts.SMOOTHERS, facts.STENCILS, facts.TRANSFERS},
        removes={facts.SOLVES},
    )

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for solve in nested(op, solver.SolveOp):
            _Multigrid(solve).iterate()
            replace(solve)


class _Multigrid:
    def __init__(self, solve: solver.SolveOp) -> None:
        self.solve, self.method = solve, solve.method.data
        self.builder = Builder.before(solve)
        self.levels = Hierarchy(self.builder, solve)
        if self.levels.coarse is not None:
            self._define_coarse_cycle(self.levels.coarse)

    def iterate(self) -> None:
        b, stop, report = self.builder, self.method.stop, self.method.report
        problem, finest = self.levels.problem, Algebra(self.builder, self.levels.finest)

        def residual_norm() -> Value:
            return finest.norm(problem.unknown, lambda: finest.residual(problem)).named("norm")

        def unfinished(count: Value, norm: Value, _: Value) -> Value:
            improvable = (count < stop.max_iterations) & (norm > target) & norm.is_finite()
            return count.equals(0) | improvable

        def iteration(count: Value, before: Value, _: Value) -> Values:
            cycle = partial(self._cycle, finest, self.levels.top)
            if self.levels.top is problem:
                cycle()
            else:
                correct_defect(finest, self.levels, count, cycle)
            norm = residual_norm()
            report_iteration(b, report, count + 1, norm, before)
            return count + 1, norm, before

        if has_moving_walls(problem.unknown):
            b.insert(solver.ApplyBoundaryOp(problem.unknown, finest.level.ssa))
        first = residual_norm()
        report_start(b, report, first)
        target = (first * stop.reduction).at_least(stop.threshold).named("target")
        count, norm, before = b.loop_while(unfinished, iteration, [0, first, first])
        history = History(count, first, before, norm)
        missed = ~((norm <= target) & norm.is_finite())
        b.when(missed, lambda: report_failure(b, problem.unknown, history, target))

    def _cycle(self, on: Algebra, system: System) -> None:
        b, method, coarse = on.builder, self.method, self.levels.coarse
        level = on.level.ssa
        if coarse is None or on.level.constant == self.levels.coarse_levels.start:
            b.insert(solver.CoarseSolveOp(system, level, method.smoother, method.coarse))
            return
        below = Algebra(b, on.level - 1)
        b.insert(solver.SmoothOp(system, level, method.smoother, method.cycle.pre))
        on.assign(system.residual, lambda: on.residual(system), over=system.unknown)
        b.insert(solver.RestrictOp(system.residual, coarse.rhs, below.level.ssa))
        below.assign(coarse.unknown, lambda: 0.0)
        b.insert(func.CallOp(self.coarse_cycle, [below.level.ssa], []))
        b.insert(solver.ProlongateOp(coarse.unknown, system.unknown, level))
        b.insert(solver.SmoothOp(system, level, method.smoother, method.cycle.post))

    def _define_coarse_cycle(self, system: System) -> None:
        block = Block(arg_types=[INDEX])
        name = f"gen_cycle_{name_of(self.solve.field)}"
        function = func.FuncOp(name, ([INDEX], []), Region(block), "private")
        self.coarse_cycle = name_of(declare(self.solve, function))

        b, levels = Builder.at_end(block, self.solve.location), self.levels.coarse_levels
        level = b(block.args[0]).named("level")
        b.when(
            level > levels.start if len(levels) > 1 else b(False),
            lambda: self._cycle(Algebra(b, level), system),
            lambda: self._cycle(Algebra(b, levels.start), system),
        )
        b.insert(func.ReturnOp())
