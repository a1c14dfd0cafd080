"""The knowledge keys: the type of each that can change a result, and how to spot the rest."""

import difflib
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from stencil_opt.dialects.geometry import AXES
from stencil_opt.dialects.solver.settings import CoarseMethod

T = TypeVar("T")
Kind = type[bool] | type[int] | type[float] | type[str] | tuple[str, ...]
"""A tuple lists the strings that a key takes, in any case."""


class Fixed(NamedTuple):
    """A key of which one value is supported, and what the others ask for."""

    value: bool | int | str
    feature: str


def _per_axis(stem: str, entry: T) -> dict[str, T]:
    return {f"{stem}_{axis}": entry for axis in AXES}


COARSE_METHODS = {
    "CG": CoarseMethod.CG,
    "ConjugateGradient": CoarseMethod.CG,
    "ConjugateGradients": CoarseMethod.CG,
    "BiCGStab": CoarseMethod.BICGSTAB,
    "MinRes": CoarseMethod.MINRES,
    "CR": CoarseMethod.CONJUGATE_RESIDUAL,
    "ConjugateResidual": CoarseMethod.CONJUGATE_RESIDUAL,
    "ConjugateResiduals": CoarseMethod.CONJUGATE_RESIDUAL,
    "Smoother": CoarseMethod.SMOOTHER,
}

FIXED: Mapping[str, Fixed] = {
    **_per_axis("domain_rect_numBlocks", Fixed(1, "more than one block")),
    **_per_axis("domain_rect_numFragsPerBlock", Fixed(1, "more than one fragment")),
    **_per_axis("domain_rect_periodic", Fixed(False, "a periodic domain")),
    "domain_onlyRectangular": Fixed(True, "a domain that is not a box"),
    "domain_readFromFile": Fixed(False, "a domain read from a file"),
    "domain_rect_generate": Fixed(True, "a domain that is not generated"),
    "experimental_disableIterationOffsets": Fixed(False, "sweeping the boundary nodes"),
    "experimental_forceOmitCondInLocalSolve": Fixed(False, "smoothing the boundary values"),
    "experimental_trimBoundsForReductionLoops": Fixed(True, "a norm over the boundary nodes"),
    "grid_isAxisAligned": Fixed(True, "a grid that is not aligned with the axes"),
    "grid_isUniform": Fixed(True, "a non-uniform grid"),
    "grid_spacingModel": Fixed("uniform", "a non-uniform grid"),
    "l4_defAppl_FieldToPrint": Fixed("", "printing a field (`stencil-run -o` writes them)"),
    "l4_genDefaultApplication": Fixed(True, "a hand-written application"),
    "refinement_enabled": Fixed(False, "mesh refinement"),
    "solver_eliminateRHS": Fixed(True, "a coarse level that keeps its own right side"),
    "solver_overwriteSolutionFields": Fixed(True, "a coarse level without an error field"),
    "solver_useFAS": Fixed(False, "the full approximation scheme"),
    "useDblPrecision": Fixed(True, "single precision"),
}

KINDS: Mapping[str, Kind] = {
    **{key: type(fixed.value) for key, fixed in FIXED.items()},
    **_per_axis("domain_fragmentLength", int),
    "dimensionality": int,
    "minLevel": int,
    "maxLevel": int,
    "discr_type": str,
    "discr_defaultDirichletOrder": int,
    "discr_defaultNeumannOrder": int,
    "discr_fd_order": int,
    "discr_fd_scheme": ("Taylor", "Lagrange"),  # Both give the same weights.
    "solver_targetResReduction": float,
    "solver_absResThreshold": float,
    "solver_maxNumIts": int,
    "solver_smoother_numPre": int,
    "solver_smoother_numPost": int,
    "solver_smoother_damping": float,
    "solver_smoother_coloring": str,
    "solver_smoother_jacobiType": bool,
    "solver_cgs": tuple(COARSE_METHODS),
    "solver_cgs_targetResReduction": float,
    "solver_cgs_absResThreshold": float,
    "solver_cgs_maxNumIts": int,
    "solver_cgs_restart": bool,
    "solver_cgs_restartAfter": int,
    "solver_silent": bool,
    "solver_generateDbgOutputs": bool,
    "testing_enabled": bool,
    "testing_printRes": bool,
    "testing_maxPrecision": int,
    "testing_zeroThreshold": float,
}

_RESULT_FAMILIES = ("discr_", "domain_", "grid_", "solver_", "testing_")
_INERT_FAMILIES = tuple(
    f"{family}_"
    for family in (
        "benchmark cb comm cuda data experimental hdf5 l4 library mpi nc omp opt parIO parser "
        "performance poly refinement romio simd sion stripe swe timer visit waLBerla"
    ).split()
)
_INERT_KEYS = (
    "domain_numBlocks",  # ExaStencils computes these two from `domain_rect_*`.
    "domain_numFragmentsPerBlock",
    "field_printFieldPrecision",
    "generateCInterface",
    "generateFortranInterface",
    "grid_halveStagBoundaryVolumes",
    "grid_isStaggered",
    "solver_splitLocalSolveLoops",
    "testing_printErr",
    "useFasterExpand",
)
_RETIRED_KEYS = (
    "experimental_CTInversionPivoting",
    "experimental_blocksize",
    "experimental_blocksize_A",
    "experimental_checkCTInversionPivots",
    "experimental_matrixStructure",
    "experimental_useNewMatrixStrategies",
    "opt_useColorSplitting",
)


def is_inert(key: str) -> bool:
    """Whether the key only steers the C++ that ExaStencils writes."""
    in_family = key.startswith(_INERT_FAMILIES) and not _resembles_a_key(key, 0.9)
    return key in _INERT_KEYS or in_family and key not in _RETIRED_KEYS


def is_typo(key: str) -> bool:
    """Whether an unknown key was probably meant to change the result."""
    return bool(key.startswith(_RESULT_FAMILIES) or completions(key) or _resembles_a_key(key, 0.75))


def completions(key: str) -> list[str]:
    """The keys that differ from this one only by case or by a prefix such as `solver_`."""
    return [known for known in KINDS if f"_{known.lower()}".endswith(f"_{key.lower()}")]


def _resembles_a_key(key: str, cutoff: float) -> bool:
    return bool(difflib.get_close_matches(key.lower(), [k.lower() for k in KINDS], 1, cutoff))
