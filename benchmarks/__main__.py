"""Measure multigrid beside hypre, and the demo's latency. Prints Markdown tables."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import latency, multigrid
from benchmarks.harness import CORES, BenchmarkError, cpu_name, pin_to_cores
from benchmarks.problems import CUBE, SQUARE


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=["multigrid", "latency"], help="run one part")
    parser.add_argument("--rounds", type=int, default=7, help="timed runs of each (default: 7)")
    for problem, highest in (SQUARE, 12), (CUBE, 9):
        parser.add_argument(
            f"--level-{problem.dimensions}d",
            type=int,
            choices=range(4, highest + 1),
            default=problem.level,
            help="the finest grid has 2^level + 1 nodes a side (default: %(default)s)",
        )
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main() -> None:
    options = parse_options()
    pin_to_cores()
    print(f"# {cpu_name()}, {CORES} cores\n")
    print(f"Medians of {options.rounds} interleaved rounds, with the range in brackets.\n")
    with TemporaryDirectory(prefix="stencil-opt-bench-") as folder:
        scratch = Path(folder)
        os.environ["STENCIL_OPT_CACHE"] = str(scratch / "cache")  # Leave the user's alone.
        if options.only != "latency":
            square = replace(SQUARE, level=options.level_2d)
            cube = replace(CUBE, level=options.level_3d)
            multigrid.report([square, cube], options.rounds, scratch)
        if options.only != "multigrid":
            latency.report(options.rounds, scratch)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
