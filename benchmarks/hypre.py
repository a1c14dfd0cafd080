"""Building and running pfmg.c, the peer that our multigrid is measured against."""

import os
import shutil
from pathlib import Path

from benchmarks.harness import CORES, BenchmarkError, output_of
from benchmarks.problems import Problem, Solve

HEADERS = Path("/usr/include/hypre")

OPEN_MPI_OPTIONS = (
    # The ranks inherit our cores...
    *("-n", str(CORES), "--bind-to", "none"),
    # ...and talk through shared memory, with no search for networks or other hosts.
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader"),
    *("--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo"),
)


def build(folder: Path) -> Path:
    """Compile the driver into `folder`."""
    if not (HEADERS.is_dir() and shutil.which("mpicc") and shutil.which("mpiexec")):
        raise BenchmarkError(
            "the multigrid benchmark needs hypre, Open MPI and a C compiler. On Debian or Ubuntu:\n"
            "  apt-get install libhypre-dev openmpi-bin gcc"
        )
    source, driver = Path(__file__).with_name("pfmg.c"), folder / "pfmg"
    output_of(["mpicc", "-O2", f"-I{HEADERS}", source, "-o", driver, "-lHYPRE", "-lm"])
    return driver


def solve(driver: Path, problem: Problem) -> Solve:
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    size = str(problem.dimensions), str(problem.level)
    seconds, cycles, error = output_of(
        ["mpiexec", *as_root, *OPEN_MPI_OPTIONS, driver, *size],
        GLIBC_TUNABLES="glibc.malloc.hugetlb=1",  # Huge pages for hypre's vectors.
    ).split()
    return Solve(float(seconds), int(cycles), float(error))
