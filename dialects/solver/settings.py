"""The choices that steer a generated solver. The defaults are ExaStencils'."""

from dataclasses import dataclass
from enum import StrEnum, auto

from xdsl.irdl import irdl_attr_definition

from stencil_opt.dialects.records import Record, RecordAttr, require


@dataclass(frozen=True)
class Setting(Record):
    prints_defaults = True


@dataclass(frozen=True)
class Stop(Setting):
    """Iterate until the residual norm is `reduction` times its first value, or `threshold`."""

    reduction: float = 1e-5
    threshold: float = 0.0
    max_iterations: int = 128

    def __post_init__(self) -> None:
        require(min(self.reduction, self.threshold) >= 0, "a tolerance cannot be negative")
        require(
            self.max_iterations >= 1,
            f"a solver needs at least 1 iteration, found {self.max_iterations}",
        )


@dataclass(frozen=True)
class Cycle(Setting):
    """The smoothing sweeps before and after the coarse-grid correction of a V-cycle."""

    pre: int = 3
    post: int = 3

    def __post_init__(self) -> None:
        require(min(self.pre, self.post) >= 0, "the number of sweeps cannot be negative")


class Colouring(StrEnum):
    """The classes of points that a sweep visits one after another; x changes fastest."""

    NONE = auto()
    RED_BLACK = auto()
    """By the parity of the sum of the indices, even first."""
    TWO_PER_AXIS = auto()
    THREE_PER_AXIS = auto()


@dataclass(frozen=True)
class Smoother(Setting):
    """Gauss-Seidel, or with `jacobi` a simultaneous update of all points of one colour."""

    colouring: Colouring = Colouring.NONE
    damping: float = 1.0
    jacobi: bool = False

    def __post_init__(self) -> None:
        require(self.damping > 0, f"the damping must be positive, found {self.damping}")


class CoarseMethod(StrEnum):
    CG = auto()
    BICGSTAB = auto()
    MINRES = auto()
    CONJUGATE_RESIDUAL = auto()
    SMOOTHER = auto()
    """Ten sweeps of the smoother per iteration."""


@dataclass(frozen=True)
class CoarseSolver(Stop):
    reduction: float = 1e-3
    max_iterations: int = 512
    method: CoarseMethod = CoarseMethod.CG
    restart_after: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.restart_after is None or self.restart_after >= 1,
            f"a restart comes after at least 1 iteration, found {self.restart_after}",
        )


class Style(StrEnum):
    FULL = auto()
    """A sentence per iteration."""
    BRIEF = auto()
    """The norm alone: at most `digits` digits, and fewer as it nears `zero`."""
    SILENT = auto()


@dataclass(frozen=True)
class Report(Record):
    """How the residual norms are printed."""

    style: Style = Style.FULL
    zero: float = 1e-12
    digits: int = 4

    def __post_init__(self) -> None:
        require(1 <= self.digits <= 17, f"a number has 1 to 17 digits, found {self.digits}")


@dataclass(frozen=True)
class Multigrid(Setting):
    stop: Stop = Stop()
    cycle: Cycle = Cycle()
    smoother: Smoother = Smoother()
    coarse: CoarseSolver = CoarseSolver()
    report: Report = Report()


@irdl_attr_definition
class SmootherAttr(RecordAttr[Smoother]):
    name = "solver.smoother"


@irdl_attr_definition
class CoarseSolverAttr(RecordAttr[CoarseSolver]):
    name = "solver.coarse_solver"


@irdl_attr_definition
class MultigridAttr(RecordAttr[Multigrid]):
    name = "solver.multigrid"
