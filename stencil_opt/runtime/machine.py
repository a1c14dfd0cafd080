"""The processor that code is compiled for, and what this process may use of the host."""

import os
import weakref
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from stencil_opt.errors import Error

MAX_THREADS = 1024


class Machine(NamedTuple):
    triple: str
    cpu: str
    features: str

    @staticmethod
    def host() -> "Machine":
        features = llvm.get_host_cpu_features().flatten()
        return Machine(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)

    @property
    def architecture(self) -> str:
        return self.triple.partition("-")[0].replace("arm64", "aarch64")

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    @property
    def lanes(self) -> int:
        """`f64` values per vector. Machines with 128-bit registers use two at a time."""
        return 8 if self.has("avx512f") else 4

    def target(self) -> llvm.TargetMachine:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(self.cpu, self.features, opt=2, jit=True)


def close_with(owner: object, *resources: Any) -> None:
    """Free LLVM objects in this order when `owner` goes. The garbage collector keeps no order,
    and a context that is freed before its modules takes the process down."""

    def close() -> None:
        for resource in resources:
            resource.close()

    weakref.finalize(owner, close).atexit = False


def thread_count(requested: int | str | None = None) -> int:
    """The first that is set of `requested`, two environment variables, and the usable cores."""
    settings = {
        "the number of threads": "" if requested is None else str(requested),
        "STENCIL_OPT_THREADS": os.environ.get("STENCIL_OPT_THREADS", ""),
        # OpenMP takes a list, with one count per level of nesting.
        "OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", "").partition(",")[0],
    }
    for name, text in settings.items():
        if text := text.strip():
            if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_THREADS):
                raise Error(f"{name} must be a whole number from 1 to {MAX_THREADS}, not `{text}`")
            return int(text)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_THREADS)


def memory_limit() -> int:
    """In bytes: the physical memory, or a container's share of it."""
    limit = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        file = Path("/sys/fs/cgroup", name)
        if file.exists() and (text := file.read_text().strip()).isdecimal():
            limit = min(limit, int(text))
    return limit
