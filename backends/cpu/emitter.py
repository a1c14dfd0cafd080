"""Buffers, messages and threads on a CPU, as `runtime/abi.py` lays them out."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from xdsl.dialects import func, memref, vector
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp, UnitAttr, f64
from xdsl.ir import Operation

from stencil_opt.backends.llvm import arithmetic, vectors
from stencil_opt.backends.llvm.emitter import Emitter
from stencil_opt.backends.llvm.types import F64, I1, I64, Unsupported, call_external, llvm_type
from stencil_opt.dialects import runtime
from stencil_opt.dialects.locations import error_at, location_of
from stencil_opt.dialects.symbols import entry_point, name_of, nested, resolve
from stencil_opt.errors import suggestion
from stencil_opt.runtime import abi
from stencil_opt.runtime.machine import Machine
from stencil_opt.runtime.manifest import Buffer, Effect, Manifest, Message, View

VOID = ir.VoidType()
WORDS = I64.as_pointer()
MAX_CALL_DEPTH = 200
_EFFECTS = {
    runtime.PrintOp: Effect.PRINT,
    runtime.FailOp: Effect.FAIL,
    runtime.AbortOp: Effect.ABORT,
}


class CpuEmitter(Emitter):
    def __init__(self, source: ModuleOp, machine: Machine) -> None:
        super().__init__(source, implicit=[WORDS, I64, I64])  # Team, thread, depth of calls.
        self._buffers: dict[str, Buffer] = {}
        self._tables: dict[str, ir.GlobalVariable] = {}
        self._messages: list[Message] = []
        self._exits: dict[ir.Function, ir.Block] = {}
        self.rules |= {
            **dict.fromkeys(_EFFECTS, self._message),
            memref.GetGlobalOp: self._get_global,
            runtime.BarrierOp: lambda b, _: self._meet("team.barrier", VOID),
            runtime.GivenOp: self._given,
            runtime.ParameterOp: lambda _, op: arithmetic.constant(
                op.value, llvm_type(op.result.type)
            ),
            runtime.PostOp: lambda b, _, n: call_external(
                b, "team.post", VOID, self.team, self.thread, n
            ),
            runtime.TeamSumOp: lambda b, _, term: self._meet("team.sum", F64, self.thread, term),
            runtime.ThreadCountOp: lambda b, _: self._word(self.team, abi.THREADS),
            runtime.ThreadOp: lambda b, _: self.thread,
            runtime.WaitOp: lambda b, _, other, n: self._meet("team.wait", VOID, other, n),
        }
        if not machine.has("avx512f"):
            self.rules[vector.MaskedStoreOp] = vectors.store_lanes

    def emit(self) -> Manifest:
        for op in self.source.ops:
            if not isinstance(op, func.FuncOp):
                self._located(op, self._global, op)
        self.emit_functions()
        entry = ir.Function(self.module, ir.FunctionType(VOID, [WORDS, I64]), abi.ENTRY)
        b = ir.IRBuilder(entry.append_basic_block())
        b.call(self.functions[name_of(entry_point(self.source))], [*entry.args, I64(0)])
        b.ret_void()
        threaded = bool(nested(self.source, runtime.ThreadOp))
        return Manifest(list(self._buffers.values()), self._messages, threaded)

    @property
    def team(self) -> Any:
        return self.builder.function.args[0]

    @property
    def thread(self) -> Any:
        return self.builder.function.args[1]

    def poll(self) -> None:
        b, function = self.builder, self.builder.function
        if function not in self._exits:
            self._exits[function] = b.append_basic_block()
            ir.IRBuilder(self._exits[function]).ret(ir.Constant(function.ftype.return_type, None))
        onward = b.append_basic_block()
        b.cbranch(call_external(b, "team.cancelled", I1, self.team), self._exits[function], onward)
        b.position_at_end(onward)

    def check_divisor(self, op: Operation, divisor: Any) -> None:
        is_safe = isinstance(divisor, ir.Constant) and divisor.constant != 0
        if is_safe or isinstance(op.operands[1].owner, runtime.ThreadCountOp):
            return
        if isinstance(divisor.type, ir.VectorType):
            raise Unsupported("a vector of integers can only be divided by a constant")
        is_zero = self.builder.icmp_signed("==", divisor, divisor.type(0))
        self._abort_if(is_zero, op, "this divides by zero; test the divisor first")

    def implicit_arguments(self, call: func.CallOp) -> Sequence[Any]:
        depth = self.builder.function.args[2]
        too_deep = self.builder.icmp_signed(">=", depth, I64(MAX_CALL_DEPTH))
        self._abort_if(too_deep, call, f"calls are nested {MAX_CALL_DEPTH} deep; end the recursion")
        return self.team, self.thread, self.builder.add(depth, I64(1))

    def _abort_if(self, condition: Any, op: Operation, text: str) -> None:
        with self.builder.if_then(condition):
            self._send(Message(Effect.ABORT, text, "", location_of(op)), [])
        self.poll()

    def _global(self, op: Operation) -> None:
        if not isinstance(op, memref.GlobalOp):
            raise Unsupported(f"`{op.name}` cannot stand outside a function")
        name, kind = name_of(op), llvm_type(op.type)
        if op.constant is not None and isinstance(op.initial_value, DenseIntOrFPElementsAttr):
            array = ir.ArrayType(kind.pointee, len(op.initial_value))
            table = ir.GlobalVariable(self.module, array, f"table.{len(self._tables)}")
            table.initializer = arithmetic.constant(op.initial_value, array)  # pyright: ignore[reportAttributeAccessIssue]
            table.global_constant, table.linkage = True, "internal"
            self._tables[name] = table
            return
        (size,) = op.type.get_shape()
        if not isinstance(op.initial_value, UnitAttr) or op.type.element_type != f64 or size < 0:
            raise Unsupported("a global must be a dense constant, or uninitialised `f64` values")
        view = op.attributes.get(runtime.VIEW)
        if view is not None and not (isinstance(view, runtime.ViewAttr) and view.data.end <= size):
            raise Unsupported(f"the view must be a `#runtime.view` within the {size} elements")
        window = view and View(view.data.offset, view.data.shape, view.data.strides)
        self._buffers[name] = Buffer(name, size, window, location_of(op))

    def _word(self, words: Any, position: int) -> Any:
        return self.builder.load(self.builder.gep(words, [I64(position)]))

    def _buffer_word(self, name: str, position: int) -> Any:
        table = self.builder.inttoptr(self._word(self.team, abi.BUFFERS), WORDS)
        return self._word(table, 2 * list(self._buffers).index(name) + position)

    def _get_global(self, b: ir.IRBuilder, op: memref.GetGlobalOp) -> Any:
        name, kind = op.name_.string_value(), llvm_type(op.memref.type)
        declaration = resolve(op, op.name_, memref.GlobalOp)
        if declaration.type != op.memref.type:
            raise Unsupported(f"{op.name_} is a {declaration.type}; use that type here")
        if name in self._tables:
            return b.bitcast(self._tables[name], kind)
        return b.inttoptr(self._buffer_word(name, 0), kind)

    def _given(self, b: ir.IRBuilder, op: runtime.GivenOp) -> Any:
        if op.key.data not in self._buffers:
            raise error_at(
                op, f"no field is named {op.key}; {suggestion(op.key.data, self._buffers)}"
            )
        return b.icmp_signed("!=", self._buffer_word(op.key.data, 1), I64(0))

    def _meet(self, routine: str, result: Any, *arguments: Any) -> Any:
        value = call_external(self.builder, routine, result, self.team, *arguments)
        self.poll()
        return value

    def _message(self, b: ir.IRBuilder, op: runtime.Message, *values: Any) -> None:
        layout = "".join("d" if value.type == F64 else "q" for value in values)
        message = Message(_EFFECTS[type(op)], op.text.data, layout, location_of(op))
        # Every thread must learn of an abort before it goes on to the accesses that it guards.
        speaks = (
            I1(1) if message.effect is Effect.ABORT else b.icmp_signed("==", self.thread, I64(0))
        )
        with b.if_then(speaks):
            self._send(message, values)
        self.poll()

    def _send(self, message: Message, values: Sequence[Any]) -> None:
        b = self.builder
        with b.goto_block(b.function.entry_basic_block):
            b.position_at_start(b.function.entry_basic_block)
            words = b.alloca(I64, max(len(values), 1))
        for position, value in enumerate(values):
            b.store(b.bitcast(value, I64), b.gep(words, [I64(position)]))
        callback = ir.FunctionType(VOID, [I64, WORDS]).as_pointer()
        b.call(
            b.inttoptr(self._word(self.team, abi.CALLBACK), callback),
            [I64(len(self._messages)), words],
        )
        self._messages.append(message)
