"""Solving a high-order equation with cycles on a compact one.

Near a wall the two operators differ so much that plain defect correction slows down at order 8
and can diverge at 12. So the corrections are combined by the generalised conjugate residual
method, under which the residual cannot grow.
"""

from collections.abc import Callable

from stencil_opt.dialects.builder import Value
from stencil_opt.dialects.discrete import FieldOp
from stencil_opt.passes.solver.algebra import Algebra, closures_of
from stencil_opt.passes.solver.hierarchy import Hierarchy

MIN_HISTORY = 4
"""Directions that are kept; as many as the boundary conditions' order, if that is more."""


def correct_defect(on: Algebra, levels: Hierarchy, count: Value, cycle: Callable[[], None]) -> None:
    """Iteration number `count`. `cycle` improves the unknown of `levels.top`."""
    b, problem = on.builder, levels.problem
    u, defect, correction = problem.unknown, levels.top.rhs, levels.top.unknown
    closures = closures_of(u)
    history = max(MIN_HISTORY, *(closure.order for closure in closures.values()))
    p = levels.temporary("direction", closures=closures)
    Ap = problem.residual
    past_p, past_Ap = (levels.temporary(role, slots=history) for role in ("directions", "images"))

    def assign(where: Algebra, field: FieldOp, formula: Callable[[], Value]) -> None:
        where.assign(field, formula, over=u)

    def orthogonalise(slot: Value) -> None:
        past = Algebra(b, on.level, slot)
        overlap = past.sum(u, lambda: past[Ap] * past[past_Ap])
        assign(past, p, lambda: past[p] - overlap * past[past_p])
        assign(past, Ap, lambda: past[Ap] - overlap * past[past_Ap])

    assign(on, defect, lambda: on.residual(problem))
    on.assign(correction, lambda: 0.0)
    cycle()
    assign(on, p, lambda: on[correction])
    assign(on, Ap, lambda: on.apply(problem.operator, p))
    b.loop(0, count.at_most(history), orthogonalise)

    now = Algebra(b, on.level, count)
    scale = on.ratio(1.0, on.norm(u, lambda: on[Ap]))
    assign(now, past_p, lambda: now[p] * scale)
    assign(now, past_Ap, lambda: now[Ap] * scale)
    length = on.sum(u, lambda: on[defect] * on[Ap]) * scale * scale
    on.assign(u, lambda: on[u] + length * on[p])
