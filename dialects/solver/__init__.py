"""Algorithms on whole fields: solves, time loops, the steps of a cycle, and plain sweeps."""

from xdsl.ir import Dialect

from stencil_opt.dialects.solver.multigrid import (
    CoarseSolveOp,
    ProlongateOp,
    RestrictOp,
    SmoothOp,
    System,
)
from stencil_opt.dialects.solver.problems import EvolveOp, SolveOp
from stencil_opt.dialects.solver.settings import CoarseSolverAttr, MultigridAttr, SmootherAttr
from stencil_opt.dialects.solver.sweeps import (
    ApplyBoundaryOp,
    AssignOp,
    Points,
    RefreshAttr,
    SumOp,
    Sweep,
    SweepAttr,
)

__all__ = [
    "ApplyBoundaryOp",
    "AssignOp",
    "CoarseSolveOp",
    "EvolveOp",
    "Points",
    "ProlongateOp",
    "RestrictOp",
    "SmoothOp",
    "SolveOp",
    "Solver",
    "SumOp",
    "Sweep",
    "System",
]

Solver = Dialect(
    "solver",
    [
        ApplyBoundaryOp,
        AssignOp,
        CoarseSolveOp,
        EvolveOp,
        ProlongateOp,
        RestrictOp,
        SmoothOp,
        SolveOp,
        SumOp,
    ],
    [CoarseSolverAttr, MultigridAttr, RefreshAttr, SmootherAttr, SweepAttr],
)
