"""The demo as a whole process, against the least that any program on NumPy and llvmlite takes."""

import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter

from benchmarks.harness import CORES, interleave, output_of, print_table, ratios, spread
from benchmarks.problems import SQUARE

IMPORTS = "import numpy, llvmlite.binding"


def seconds_of(command: Sequence[str | Path], **environment: str) -> float:
    start = perf_counter()
    output_of(command, **environment)
    return perf_counter() - start


def report(rounds: int, scratch: Path) -> None:
    demo = [Path(sysconfig.get_path("scripts"), "stencil-run"), SQUARE.path, f"--threads={CORES}"]
    kept_cache = mkdtemp(dir=scratch)  # The warm-up round fills it.
    imports, cold, warm = interleave(
        rounds,
        lambda: seconds_of([sys.executable, "-c", IMPORTS]),
        lambda: seconds_of(demo, STENCIL_OPT_CACHE=mkdtemp(dir=scratch)),
        lambda: seconds_of(demo, STENCIL_OPT_CACHE=kept_cache),
    )
    processes = {
        f'`python -c "{IMPORTS}"`': imports,
        "`stencil-run`, cold cache": cold,
        "`stencil-run`, warm cache": warm,
    }
    print_table(
        "The demo as a whole process",
        [
            {
                "Process": process,
                "Seconds": spread(seconds, 3),
                "Time, imports = 1": spread(ratios(seconds, imports), 1),
            }
            for process, seconds in processes.items()
        ],
    )
