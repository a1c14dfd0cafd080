"""Reads IR text, and gives each op the position at which it stands."""

import bisect
import re
import struct
from collections.abc import Mapping
from typing import TypeVar

from xdsl.context import Context
from xdsl.dialects.builtin import FloatAttr, IndexType, IntegerAttr, ModuleOp, UnknownLoc, f64
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.utils.exceptions import DiagnosticException, ParseError

from stencil_opt.dialects import runtime
from stencil_opt.dialects.locations import as_attribute, error_at
from stencil_opt.dialects.symbols import nested
from stencil_opt.errors import Error, Location, suggestion

A = TypeVar("A", bound=Attribute)


class _LocatingParser(Parser):
    def __init__(self, context: Context, text: str, file: str) -> None:
        self._file = file
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", text))]
        super().__init__(context, text, file)

    def locate(self, position: int) -> Location:
        line = bisect.bisect_right(self._line_starts, position)
        return Location(self._file, line, position - self._line_starts[line - 1] + 1)

    def parse_operation(self) -> Operation:
        start = self.pos
        try:
            op = super().parse_operation()
        except (DiagnosticException, ValueError, OverflowError, struct.error) as error:
            self.raise_error(str(error), start)  # Attributes check themselves as they are built.
        if isinstance(op.location, UnknownLoc):
            op.location = as_attribute(self.locate(start))
        return op

    def resolve_operand(self, operand: UnresolvedOperand, type: A) -> SSAValue[A]:
        # xDSL would take this for a forward reference, and complain at the end of the file.
        if (name := operand.operand_name) not in self.ssa_values:
            hint = suggestion(f"%{name}", (f"%{known}" for known in self.ssa_values))
            if name.partition("-")[0] in self.ssa_values:
                hint = "a name may contain `-`, so put spaces around a minus sign"
            self.raise_error(f"%{name} is not defined above this use; {hint}", operand.span)
        return super().resolve_operand(operand, type)

    def _get_op_by_name(self, name: str) -> type[Operation]:
        try:
            return super()._get_op_by_name(name)
        except ParseError:
            hint = suggestion(name, (op.name for op in self.ctx.loaded_ops))
            if "." not in name:
                hint = "this is read as IR, so ExaSlang must be in a file named `*.exa1`"
            start = self.lexer.input.content.rfind(name, 0, self.pos)
            self.raise_error(f"unknown op `{name}`; {hint}", start)


def parse_mlir(context: Context, text: str, file: str) -> ModuleOp:
    if not text.strip():
        raise Error(
            "the input is empty; a program needs `func.func @main() { ... }`", Location(file, 1, 1)
        )
    try:
        return _LocatingParser(context, text, file).parse_module()
    except ParseError as error:
        at_end = error.span.start >= len(text.rstrip())
        message = f"the text ends too soon; is a bracket still open? ({error.msg.strip()})"
        where = Location(*error.span.get_location())
        raise Error(message if at_end else error.msg, where) from None


def set_parameters(module: ModuleOp, overrides: Mapping[str, object]) -> None:
    """Give `runtime.parameter` ops other values, which may be numbers or their text."""
    parameters = nested(module, runtime.ParameterOp)
    for key, value in overrides.items():
        matching = [op for op in parameters if op.key.data == key]
        if not matching:
            hint = suggestion(key, {op.key.data for op in parameters})
            raise Error(f"cannot set `{key}`: it is no `runtime.parameter` of the program; {hint}")
        for op in matching:
            is_real = op.result.type == f64
            try:
                text = str(value).removesuffix(".0")
                op.value = (
                    FloatAttr(float(text), f64) if is_real else IntegerAttr(int(text), IndexType())
                )
            except (ValueError, DiagnosticException):
                wanted = "a number" if is_real else "a whole number"
                raise error_at(op, f"`{key}` takes {wanted}, but is set to `{value}`") from None
