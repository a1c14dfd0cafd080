"""Our V(3,3) cycles beside hypre's PFMG.

Our time is the whole of `run()`, with allocation and the right-hand side. hypre's is its setup
and solve alone. Neither includes compiling.
"""

from __future__ import annotations

import io
import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter

import stencil_opt
from benchmarks import hypre
from benchmarks.harness import CORES, interleave, print_table, ratios, spread
from benchmarks.problems import Problem, Solve

MAIN = "stencil-opt red-black V(3,3)"
PEER = "hypre PFMG V(2,2)"
# The colouring and the pipeline of each of our solvers.
SOLVERS = {
    MAIN: ("red-black", "auto"),
    "the same, one kernel per step": ("red-black", "auto{without=loop-inline-temporaries}"),
    "stencil-opt lexicographic V(3,3)": ("None", "auto"),
}


def compile_solver(problem: Problem, name: str) -> stencil_opt.Program:
    colouring, pipeline = SOLVERS[name]
    settings = {"maxLevel": problem.level, "solver_smoother_coloring": colouring}
    module = stencil_opt.lower(stencil_opt.parse(problem.path, set=settings), pipeline)
    return stencil_opt.compile(module, threads=CORES)


def solve(program: stencil_opt.Program, problem: Problem) -> Solve:
    with redirect_stdout(io.StringIO()) as printed:
        start = perf_counter()
        result = program.run()
        seconds = perf_counter() - start
    cycles = printed.getvalue().count("Residual after")
    return Solve(seconds, cycles, problem.largest_error(result.fields["u"]))


def peak_bytes(problem: Problem, scratch: Path) -> int:
    """The most memory that a new process holds while it compiles and solves."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_own_peak_bytes, problem, mkdtemp(dir=scratch)).result()


def _own_peak_bytes(problem: Problem, empty_cache: str) -> int:
    os.environ["STENCIL_OPT_CACHE"] = empty_cache
    with redirect_stdout(io.StringIO()):
        compile_solver(problem, MAIN).run()
    # Not getrusage: its maximum starts at the parent's.
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def race(problem: Problem, driver: Path, rounds: int) -> dict[str, Sequence[Solve]]:
    ours = [partial(solve, compile_solver(problem, name), problem) for name in SOLVERS]
    results = interleave(rounds, *ours, partial(hypre.solve, driver, problem))
    return dict(zip([*SOLVERS, PEER], results, strict=True))


def report(problems: Sequence[Problem], rounds: int, scratch: Path) -> None:
    driver = hypre.build(scratch)
    solver_rows: list[dict[str, str]] = []
    memory_rows: list[dict[str, str]] = []
    for problem in problems:
        results = race(problem, driver, rounds)
        theirs = [each.seconds for each in results[PEER]]
        for solver, solves in results.items():
            seconds = [each.seconds for each in solves]
            for each in solves:
                problem.check(solver, each)
            solver_rows.append(
                {
                    "Grid": str(problem),
                    "Solver": solver,
                    "Seconds": spread(seconds, 3),
                    "Speed, hypre = 1": spread(ratios(theirs, seconds), 2),
                    "Cycles": str(max(each.cycles for each in solves)),
                    "Largest error": f"{max(each.error for each in solves):.2e}",
                }
            )
        peak = peak_bytes(problem, scratch)
        memory_rows.append(
            {
                "Grid": str(problem),
                "Peak MiB, whole process": f"{peak / 2**20:.0f}",
                "In finest-level arrays": f"{peak / problem.array_bytes:.2f}",
            }
        )
    print_table("Poisson's equation, residual reduced by 1e-10", solver_rows)
    print_table("Memory of the red-black solver", memory_rows)
