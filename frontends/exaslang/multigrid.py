"""From the `solver_*` and `testing_*` keys to the settings of `solver.solve`."""

from stencil_opt.dialects.solver.settings import (
    CoarseSolver,
    Colouring,
    Cycle,
    Multigrid,
    Report,
    Smoother,
    Stop,
    Style,
)
from stencil_opt.frontends.exaslang.keys import COARSE_METHODS
from stencil_opt.frontends.exaslang.knowledge import Knowledge

_DEFAULT_RESTART = 1000


def multigrid(knowledge: Knowledge, rank: int) -> Multigrid:
    return Multigrid(
        stop=knowledge.configure(
            Stop(),
            reduction="solver_targetResReduction",
            threshold="solver_absResThreshold",
            max_iterations="solver_maxNumIts",
        ),
        cycle=knowledge.configure(
            Cycle(), pre="solver_smoother_numPre", post="solver_smoother_numPost"
        ),
        smoother=_smoother(knowledge, rank),
        coarse=_coarse_solver(knowledge),
        report=knowledge.configure(
            Report(_style(knowledge)), zero="testing_zeroThreshold", digits="testing_maxPrecision"
        ),
    )


def _smoother(knowledge: Knowledge, rank: int) -> Smoother:
    jacobi = knowledge.get("solver_smoother_jacobiType", False)
    # Undamped Jacobi does not smooth. This weight is the best one for the Laplacian.
    damping = 2 * rank / (2 * rank + 1) if jacobi else 1.0
    smoother = Smoother(_colouring(knowledge, rank), damping, jacobi)
    return knowledge.configure(smoother, damping="solver_smoother_damping")


def _colouring(knowledge: Knowledge, rank: int) -> Colouring:
    colourings = {
        "none": Colouring.NONE,
        f"{2**rank}-way": Colouring.TWO_PER_AXIS,
        f"{3**rank}-way": Colouring.THREE_PER_AXIS,
        **dict.fromkeys(("red-black", "rb", "2-way"), Colouring.RED_BLACK),
    }
    name = knowledge.get("solver_smoother_coloring", "none").lower()
    if name not in colourings:
        choices = ", ".join(f'"{choice}"' for choice in colourings)
        raise knowledge.error(
            "solver_smoother_coloring", f"the colourings in {rank}D are {choices}"
        )
    return colourings[name]


def _coarse_solver(knowledge: Knowledge) -> CoarseSolver:
    method = COARSE_METHODS[knowledge.get("solver_cgs", "CG")]
    solver = CoarseSolver(method=method)
    if knowledge.get("solver_cgs_restart"):
        solver = knowledge.configure(
            CoarseSolver(method=method, restart_after=_DEFAULT_RESTART),
            restart_after="solver_cgs_restartAfter",
        )
    return knowledge.configure(
        solver,
        reduction="solver_cgs_targetResReduction",
        threshold="solver_cgs_absResThreshold",
        max_iterations="solver_cgs_maxNumIts",
    )


def _style(knowledge: Knowledge) -> Style:
    if knowledge.get("solver_silent"):
        return Style.SILENT
    if knowledge.get("testing_enabled"):
        return Style.BRIEF if knowledge.get("testing_printRes", True) else Style.SILENT
    return Style.FULL
