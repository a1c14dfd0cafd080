"""The facts that our passes' contracts speak of, and how each is read off a module."""

from collections.abc import Callable, Mapping, Set

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from stencil_opt.contracts import Fact, Survey
from stencil_opt.dialects import continuous, discrete, loop, solver
from stencil_opt.dialects.declarations import EquationDeclaration
from stencil_opt.dialects.symbols import declared, nested, resolve
from stencil_opt.passes.dead_code import is_dead

VECTOR_MARK = "vector"
"""The attribute of an `scf.for` whose iterations are independent, but for adding up sums."""


def _dialect(name: str) -> Fact:
    def holds(survey: Survey) -> bool:
        return any(op.startswith(f"{name}.") for op in survey.op_names)

    return Fact(name, f"there are `{name}` ops", holds)


def _ops(name: str, *op_names: str) -> Fact:
    meaning = f"there are {' or '.join(f'`{op}`' for op in op_names)} ops"
    return Fact(name, meaning, lambda survey: not survey.op_names.isdisjoint(op_names))


def _of_all_loops(name: str, meaning: str, lacks: Callable[[Operation], bool]) -> Fact:
    def holds(survey: Survey) -> bool:
        more_to_come = CONTINUOUS.holds(survey) or DISCRETE.holds(survey)
        return LOOP.holds(survey) and not more_to_come and not any(map(lacks, survey.module.walk()))

    return Fact(name, meaning, holds)


def is_wide(solve: solver.SolveOp) -> bool:
    """Whether a solve would have to smooth with differences that reach past the neighbours."""
    equation = resolve(solve, solve.equation, EquationDeclaration)
    return solve.approximation is None and any(
        op.scheme.data != op.scheme.data.compact()
        for op in equation.walk()
        if isinstance(op, continuous.DerivativeOp | continuous.LaplacianOp)
    )


def _is_start_up(op: solver.ApplyBoundaryOp) -> bool:
    is_plain = op.step is None and op.time is None and not op.refresh.data.interior_only
    return is_plain and isinstance(op.parent_op(), func.FuncOp)


def fields_to_start(module: ModuleOp) -> list[discrete.FieldOp]:
    """Fields with an initial value, and results whose conditions are not applied first."""
    initials = declared(module, discrete.InitialOp)
    applied = [op.field for op in nested(module, solver.ApplyBoundaryOp) if _is_start_up(op)]
    return [
        field
        for field in declared(module, discrete.FieldOp)
        if any(initial.is_about(field) for initial in initials)
        or (field.holding.data.live_out and field.boundaries and field not in applied)
    ]


CONTINUOUS = _dialect("continuous")
DISCRETE = _dialect("discrete")
SOLVER = _dialect("solver")
LOOP = _dialect("loop")
PARALLEL = _dialect("parallel")

SOLVES = _ops("solves", "solver.solve")
EVOLUTIONS = _ops("evolutions", "solver.evolve")
COARSE_SOLVES = _ops("coarse-solves", "solver.coarse_solve")
SMOOTHERS = _ops("smoothers", "solver.smooth")
TRANSFERS = _ops("transfers", "solver.restrict", "solver.prolongate")
STENCILS = _ops("stencils", "discrete.stencil", "discrete.equation", "discrete.operator")
WIDE_SOLVES = Fact(
    "wide-solves",
    "a solve has high-order differences and no compact equation to go through",
    lambda survey: any(map(is_wide, nested(survey.module, solver.SolveOp))),
)
INITIAL_VALUES = Fact(
    "initial-values",
    "fields have initial or boundary values that no op sets",
    lambda survey: bool(fields_to_start(survey.module)),
)

UNBUILT_SWEEPS = frozenset(
    {COARSE_SOLVES, CONTINUOUS, EVOLUTIONS, INITIAL_VALUES, SMOOTHERS, SOLVES}
)
"""While one of these holds, more sweeps with stencils may yet be added."""

ARITHMETIC_FIXED = _of_all_loops(
    "arithmetic-fixed",
    "the rounding of every nest is settled",
    lambda op: isinstance(op, loop.NestOp) and op.fixed is None,
)
SCHEDULED = _of_all_loops(
    "scheduled",
    "every nest has a schedule",
    lambda op: isinstance(op, loop.NestOp) and op.schedule is None,
)
LAID_OUT = _of_all_loops(
    "laid-out",
    "every array has a storage",
    lambda op: isinstance(op, loop.ArrayOp) and op.storage is None,
)
VECTOR_LOOPS = Fact(
    "vector-loops",
    "there are scalar loops marked `vector`",
    lambda survey: any(VECTOR_MARK in op.attributes for op in nested(survey.module, scf.ForOp)),
)
CLEAN = Fact(
    "clean",
    "there is no dead code",
    lambda survey: not any(map(is_dead, survey.module.walk())),
    fleeting=True,
)

LAYERS: Mapping[str, Set[Fact]] = {
    "continuous": {CONTINUOUS, WIDE_SOLVES},
    "discrete": {INITIAL_VALUES, SOLVES, EVOLUTIONS},
    "solver": {DISCRETE, SOLVER, COARSE_SOLVES, SMOOTHERS, TRANSFERS, STENCILS},
    "loop": {LOOP},
    "parallel": {PARALLEL, VECTOR_LOOPS},
    "scf": set(),
}
"""From the top down, with the facts that are still to be seen when lowering stops there."""
