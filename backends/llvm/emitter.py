"""Functions and control flow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from xdsl.dialects import func, scf, vector
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region, SSAValue
from xdsl.utils.exceptions import VerifyException

from stencil_opt.backends.llvm import arithmetic, vectors
from stencil_opt.backends.llvm.types import Unsupported, llvm_type
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import declared, name_of


class Emitter(ABC):
    """`rules` says how each kind of op is emitted, given the builder, the op and its operands.

    Every function takes the target's `implicit` arguments before its own. No name of the user's
    reaches LLVM: functions are numbered.
    """

    def __init__(self, source: ModuleOp, implicit: Sequence[ir.Type]) -> None:
        self.source, self.implicit = source, implicit
        self.module = ir.Module()
        self.builder: Any = ir.IRBuilder()
        self.values: dict[SSAValue, Any] = {}
        self.functions: dict[str, Any] = {}
        self.rules: dict[type[Operation], Callable[..., Any]] = {
            **vectors.RULES,
            func.CallOp: self._call,
            scf.ForOp: self._for,
            scf.IfOp: self._if,
            scf.WhileOp: self._while,
        }

    @abstractmethod
    def poll(self) -> None:
        """A place at which a long run may end early: after calls, and in loops."""

    @abstractmethod
    def check_divisor(self, op: Operation, divisor: Any) -> None:
        """Keep an integer division from trapping."""

    @abstractmethod
    def implicit_arguments(self, call: func.CallOp) -> Sequence[Any]: ...

    def emit_functions(self) -> None:
        sources = declared(self.source, func.FuncOp)
        for number, source in enumerate(sources):
            if source.body.blocks:
                self.functions[name_of(source)] = self._located(
                    source, self._declare, source, number
                )
        for source in sources:
            if source.body.blocks:
                self._define(source)

    def _declare(self, source: func.FuncOp, number: int) -> ir.Function:
        inputs = [*self.implicit, *map(llvm_type, source.function_type.inputs)]
        outputs = ir.LiteralStructType(list(map(llvm_type, source.function_type.outputs)))
        function = ir.Function(self.module, ir.FunctionType(outputs, inputs), f"function.{number}")
        function.linkage = "internal"
        function.attributes.add("nounwind")
        return function

    def _define(self, source: func.FuncOp) -> None:
        function = self.functions[name_of(source)]
        self.builder = ir.IRBuilder(function.append_basic_block())
        results = ir.Constant(function.ftype.return_type, ir.Undefined)
        for position, value in enumerate(
            self.region(source.body, function.args[len(self.implicit) :])
        ):
            results = self.builder.insert_value(results, value, position)
        self.builder.ret(results)

    def region(self, region: Region, arguments: Sequence[Any] = ()) -> list[Any]:
        """Emit a region's ops, and return what it hands to its terminator."""
        if not region.blocks:
            return []
        values = self.values
        values.update(zip(region.block.args, arguments, strict=True))
        *body, terminator = region.block.ops
        for op in body:
            results = self._located(op, self._op, op, [values[value] for value in op.operands])
            if op.results:
                listed = results if isinstance(results, list) else [results]
                values.update(zip(op.results, listed, strict=True))
        return [values[value] for value in terminator.operands]

    def _located(self, op: Operation, emit: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return emit(*arguments)
        except (Unsupported, VerifyException) as reason:
            raise error_at(op, str(reason)) from None

    def _op(self, op: Operation, operands: Sequence[Any]) -> Any:
        if rule := self.rules.get(type(op)):
            return rule(self.builder, op, *operands)
        if op.name in arithmetic.INTEGER_DIVISIONS:
            self.check_divisor(op, operands[1])
        return arithmetic.compute(self.builder, op, operands)

    def _call(self, b: ir.IRBuilder, op: func.CallOp, *arguments: Any) -> list[Any]:
        if (callee := self.functions.get(op.callee.string_value())) is None:
            raise Unsupported(f"{op.callee} has no body; define it in this module")
        results = b.call(callee, [*self.implicit_arguments(op), *arguments])
        self.poll()
        return [b.extract_value(results, position) for position in range(len(op.results))]

    def _if(self, b: ir.IRBuilder, op: scf.IfOp, condition: Any) -> list[Any]:
        arrivals: list[tuple[Any, list[Any]]] = []
        with b.if_else(condition) as branches:
            for branch, region in zip(branches, op.regions, strict=True):
                with branch:
                    values = self.region(region)
                    arrivals.append((b.block, values))
        merged = [b.phi(llvm_type(kind)) for kind in op.result_types]
        for block, values in arrivals:
            _arrive(merged, values, block)
        return merged

    def _for(self, b: Any, op: scf.ForOp, *operands: Any) -> list[Any]:
        lower, upper, step, *initial = operands
        if isinstance(step, ir.Constant) and step.constant <= 0:
            raise Unsupported(f"a loop's step must be positive, found {step.constant}")

        def test(state: Sequence[Any]) -> Sequence[Any]:
            return [b.icmp_signed("<", state[0], upper), *state]

        def body(state: Sequence[Any]) -> Sequence[Any]:
            carried = self.region(op.body, state)
            # A loop that streams through an array ends soon enough by itself.
            if not any(isinstance(inner, vector.LoadOp | vector.StoreOp) for inner in op.body.ops):
                self.poll()
            return [b.add(state[0], step, flags=["nsw"]), *carried]

        return self._loop([lower, *initial], test, body)[1:]

    def _while(self, _: ir.IRBuilder, op: scf.WhileOp, *initial: Any) -> list[Any]:
        def body(state: Sequence[Any]) -> Sequence[Any]:
            self.poll()
            return self.region(op.after_region, state)

        return self._loop(initial, lambda state: self.region(op.before_region, state), body)

    def _loop(
        self,
        initial: Sequence[Any],
        test: Callable[[Sequence[Any]], Sequence[Any]],
        body: Callable[[Sequence[Any]], Sequence[Any]],
    ) -> list[Any]:
        """`test` returns whether to go on, and then the values for the body or the results."""
        b, before = self.builder, self.builder.block
        header, inside, after = (b.append_basic_block() for _ in range(3))
        b.branch(header)
        b.position_at_end(header)
        state = [b.phi(value.type) for value in initial]
        _arrive(state, initial, before)
        condition, *forwarded = test(state)
        b.cbranch(condition, inside, after)
        b.position_at_end(inside)
        following = body(forwarded)
        _arrive(state, following, b.block)
        b.branch(header)
        b.position_at_end(after)
        return forwarded


def _arrive(phis: Sequence[Any], values: Sequence[Any], origin: Any) -> None:
    for phi, value in zip(phis, values, strict=True):
        phi.add_incoming(value, origin)
