"""The memory of one run."""

import mmap
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from stencil_opt.errors import Error
from stencil_opt.runtime.machine import memory_limit
from stencil_opt.runtime.manifest import Buffer, View

ELEMENT = np.dtype(np.float64).itemsize
HUGE_PAGE = 2 << 20
STAGGER = 17 * 64
"""Bytes by which each buffer is shifted against the last, so that equal indices in different
buffers fall into different cache sets."""


def require_room(buffers: Sequence[Buffer]) -> None:
    if (limit := memory_limit()) < ELEMENT * sum(buffer.elements for buffer in buffers):
        raise _too_large(buffers, f"this machine has {limit / 2**30:,.1f} GiB")


def _too_large(buffers: Sequence[Buffer], reason: str) -> Error:
    needed = ELEMENT * sum(buffer.elements for buffer in buffers) / 2**30
    return Error(
        f"the fields need {needed:,.1f} GiB of memory, but {reason}; "
        "lower the finest level or use fewer cells",
        max(buffers, key=lambda buffer: buffer.elements).location,
    )


def allocate(buffers: Sequence[Buffer]) -> list[np.ndarray]:
    """Zeros, on pages that nothing has touched yet: the thread that works on a page gets it."""
    try:
        return [_zeros(buffer.elements, position) for position, buffer in enumerate(buffers)]
    except OSError as error:
        raise _too_large(buffers, f"the system refuses them ({error.strerror})") from None


def _zeros(elements: int, position: int) -> np.ndarray:
    offset = position % 32 * STAGGER
    size = offset + max(elements, 1) * ELEMENT
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    if size >= HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # A kernel may be built without huge pages.
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, np.float64, elements, offset)


def window(memory: np.ndarray, view: View) -> np.ndarray:
    strides = [stride * ELEMENT for stride in view.strides]
    return as_strided(memory[view.offset :], tuple(view.shape), strides)


def fill(name: str, field: np.ndarray, values: ArrayLike) -> None:
    """Copy the caller's array, or one number, into a field."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise Error(f"`{name}` must be an array of real numbers: {error}") from None
    if array.dtype.kind not in "biuf" or np.ma.is_masked(values):
        found = "masked values" if array.dtype.kind in "biuf" else array.dtype
        raise Error(f"`{name}` must be an array of real numbers, but holds {found}")
    if array.shape not in ((), field.shape):
        raise Error(
            f"`{name}` must have the shape {field.shape}, with axes in x, y, z order, "
            f"but has {array.shape}"
        )
    field[...] = array
