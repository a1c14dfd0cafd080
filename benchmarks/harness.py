"""Running things fairly on a noisy machine, and saying what came out."""

import os
import platform
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import TypeVar

T = TypeVar("T")

CORES = 2


class BenchmarkError(Exception):
    """Something is not installed, or an answer is wrong."""


def pin_to_cores() -> None:
    """Keep this process and its children on the same `CORES` physical cores."""
    by_core: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        by_core.setdefault(siblings.read_text() if siblings.exists() else str(cpu), cpu)
    if len(by_core) < CORES:
        raise BenchmarkError(f"the benchmarks need {CORES} cores, and found {len(by_core)}")
    os.sched_setaffinity(0, list(by_core.values())[:CORES])


def cpu_name() -> str:
    """The processor's name, with its family and model: a virtual machine may hide the rest."""
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    name = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        name += f" (family {facts['cpu family']}, model {facts['model']})"
    return name


def output_of(command: Sequence[str | Path], **environment: str) -> str:
    """Run a command that must succeed, with `environment` added to ours."""
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode != 0:
        line = shlex.join(map(str, command))
        raise BenchmarkError(f"`{line}` exited with status {done.returncode}\n{done.stderr}")
    return done.stdout


def interleave(rounds: int, *contenders: Callable[[], T]) -> list[tuple[T, ...]]:
    """Each contender's results. They take turns, so that the machine's drift hits all alike."""
    _warm_up, *timed = [[contender() for contender in contenders] for _ in range(1 + rounds)]
    return list(zip(*timed, strict=True))


def ratios(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    """Round by round, since neighbouring runs saw the same machine."""
    return [above / below for above, below in zip(numerators, denominators, strict=True)]


def spread(values: Sequence[float], decimals: int) -> str:
    """The median and the range, as in `1.25 (1.19–1.40)`."""
    return f"{median(values):.{decimals}f} ({min(values):.{decimals}f}–{max(values):.{decimals}f})"


def print_table(title: str, rows: Sequence[dict[str, str]]) -> None:
    """Print a Markdown table whose headings are the rows' keys."""
    widths = [max(len(key), *(len(row[key]) for row in rows)) for key in rows[0]]

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(str.ljust, cells, widths))} |"

    print(f"## {title}\n")
    print(line(rows[0]))
    print(line("-" * width for width in widths))
    for row in rows:
        print(line(row.values()))
    print(flush=True)
