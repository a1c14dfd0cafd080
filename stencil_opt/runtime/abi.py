"""The contract between generated code and its host.

All threads call `void ENTRY(i64* team, i64 thread)`. `team` is an array of 64-bit words, laid
out as below. Words that threads write while they run have a cache line to themselves.
"""

ENTRY = "stencil_opt_main"

LINE = 16
"""Words between those that must not share a cache line, nor a pair that is fetched together."""

THREADS = 0
CALLBACK = 1
"""The address of `void (i64 message, i64* values)`."""
BUFFERS = 2
"""The address of two words per buffer: its address, and whether the caller has filled it."""
CANCELLED = 3
"""Once this is not 0, every thread returns as soon as it can."""
ARRIVALS = LINE
"""How often any thread has reached a barrier."""
MEMBERS = 2 * LINE
"""A line per thread: its progress counter, then its term of a sum."""
