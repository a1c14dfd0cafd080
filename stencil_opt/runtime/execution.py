"""Loading object code, and calling it."""

import ctypes
import struct
from collections.abc import Mapping
from typing import NamedTuple

import llvmlite.binding as llvm
import numpy as np
from numpy.typing import ArrayLike

from stencil_opt.errors import ConvergenceError, Error, suggestion
from stencil_opt.runtime import abi, buffers
from stencil_opt.runtime.machine import Machine, close_with
from stencil_opt.runtime.manifest import Effect, Manifest, fill
from stencil_opt.runtime.threads import Team

_Entry = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)
_Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_void_p)


class Binary(NamedTuple):
    code: bytes
    manifest: Manifest


class Executable:
    def __init__(self, binary: Binary, threads: int) -> None:
        buffers.require_room(binary.manifest.buffers)
        self.manifest = binary.manifest
        self.threads = threads if binary.manifest.threaded else 1
        self._team: Team | None = None
        # A context of its own, since LLVM's global one never frees anything.
        context = llvm.create_context()
        engine = llvm.create_mcjit_compiler(
            llvm.parse_assembly("", context), Machine.host().target()
        )
        close_with(self, engine, context)
        engine.add_object_file(llvm.ObjectFileRef.from_data(binary.code))
        engine.finalize_object()
        self._entry = _Entry(engine.get_function_address(abi.ENTRY))

    def run(self, given: Mapping[str, ArrayLike]) -> dict[str, np.ndarray]:
        call = _Call(self, given)
        if self._team is None or not self._team.is_alive:
            self._team = Team(self.threads)
        self._team.run(call.enter, call.cancel)
        return call.outcome()

    def enter(self, team: int, thread: int) -> None:
        self._entry(team, thread)


class _Call:
    """One run: its memory, the words that its threads share, and what went wrong in it."""

    def __init__(self, executable: Executable, given: Mapping[str, ArrayLike]) -> None:
        self._executable, declared = executable, executable.manifest.buffers
        self._memory = buffers.allocate(declared)
        pairs = list(zip(declared, self._memory, strict=True))
        self._fields = {b.name: buffers.window(memory, b.view) for b, memory in pairs if b.view}
        for name, values in given.items():
            if name not in self._fields:
                raise Error(f"the program has no field `{name}`; {suggestion(name, self._fields)}")
            buffers.fill(name, self._fields[name], values)

        self._table = np.array([(m.ctypes.data, b.name in given) for b, m in pairs], np.uint64)
        self._words = np.zeros(abi.MEMBERS + abi.LINE * executable.threads, np.uint64)
        self._host = _Host(executable.manifest, self._words)
        self._callback = _Callback(self._host.receive)
        self._words[abi.THREADS] = executable.threads
        self._words[abi.CALLBACK] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._words[abi.BUFFERS] = self._table.ctypes.data
        self.cancel = self._host.cancel

    def enter(self, thread: int) -> None:
        self._executable.enter(self._words.ctypes.data, thread)

    def outcome(self) -> dict[str, np.ndarray]:
        if self._host.faults:
            raise self._host.faults.pop(0)
        if (failure := self._host.failure) is not None:
            raise ConvergenceError(failure.message, failure.location, self._fields)
        return self._fields


class _Host:
    """Takes the messages of a running program."""

    def __init__(self, manifest: Manifest, words: np.ndarray) -> None:
        self._messages, self._words = manifest.messages, words
        self.faults: list[BaseException] = []
        self.failure: Error | None = None

    def cancel(self) -> None:
        self._words[abi.CANCELLED] = 1

    def receive(self, number: int, address: int) -> None:
        effect, text, layout, location = self._messages[number]
        values = struct.unpack(layout, ctypes.string_at(address, struct.calcsize(layout)))
        try:
            if effect is Effect.PRINT:
                print(fill(text, values), flush=True)
            elif effect is Effect.FAIL:
                self.failure = self.failure or Error(fill(text, values), location)
            else:
                raise Error(fill(text, values), location)
        except BaseException as fault:
            # It cannot cross the native frames, so the caller raises it.
            self.faults.append(fault)
            self.cancel()
