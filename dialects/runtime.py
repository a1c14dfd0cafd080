"""What a running program asks of its host: parameters, output, and the team of threads.

These ops may stand in any layer, and the back end implements them.
"""

from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import FloatAttr, IndexType, IntegerAttr, StringAttr, f64, i1
from xdsl.ir import Dialect, SSAValue
from xdsl.irdl import (
    AnyOf,
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure

from stencil_opt.dialects.records import Record, RecordAttr, counted, require
from stencil_opt.runtime.manifest import PLACEHOLDER

NUMBER = AnyOf.get(f64, IndexType())
VIEW = "runtime.view"
"""The attribute that makes part of a `memref.global` a field that the caller sees."""


@dataclass(frozen=True)
class View(Record):
    """A strided window into a flat buffer, in elements, with its axes in x, y, z order."""

    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def __post_init__(self) -> None:
        require(len(self.shape) == len(self.strides), "a view has one stride per axis")
        require(
            self.offset >= 0 and min((*self.shape, *self.strides), default=0) >= 1,
            "a view has an offset of 0 or more, and positive extents and strides",
        )

    @property
    def end(self) -> int:
        steps = zip(self.shape, self.strides, strict=True)
        return self.offset + sum((extent - 1) * stride for extent, stride in steps) + 1


@irdl_attr_definition
class ViewAttr(RecordAttr[View]):
    name = "runtime.view"


@irdl_op_definition
class ParameterOp(IRDLOperation):
    """A constant that `--set` can change: `%dt = runtime.parameter "dt" = 1.0e-5 : f64`"""

    name = "runtime.parameter"
    key = prop_def(StringAttr)
    value = prop_def(FloatAttr | IntegerAttr)
    result = result_def(NUMBER)
    traits = traits_def(Pure())

    @classmethod
    def parse(cls, parser: Parser) -> "ParameterOp":
        key = StringAttr(parser.parse_str_literal())
        parser.parse_punctuation("=")
        position = parser.pos
        value = parser.parse_attribute()
        if not isinstance(value, FloatAttr | IntegerAttr):
            parser.raise_error("expected a number, such as `0.5 : f64` or `9 : index`", position)
        return cls.create(properties={"key": key, "value": value}, result_types=[value.type])

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.key} = {self.value}")

    def verify_(self) -> None:
        require(self.value.type == self.result.type, "the value must have the result's type")


@irdl_op_definition
class GivenOp(IRDLOperation):
    """Whether the caller passed an array for a field: `%given = runtime.given "u"`"""

    name = "runtime.given"
    key = prop_def(StringAttr)
    result = result_def(i1)
    traits = traits_def(Pure())
    assembly_format = "$key attr-dict"

    def __init__(self, field: str) -> None:
        super().__init__(properties={"key": StringAttr(field)}, result_types=[i1])


def as_text(words: str) -> str:
    """A user's words, spelt so that a message shows them as they are."""
    return PLACEHOLDER.sub(lambda found: "{ " + found[0][1:], words)


class Message(IRDLOperation, ABC):
    """Text in which `{}` stands for a value, and `{.3}` for a real with 3 digits instead of 6."""

    text = prop_def(StringAttr)
    values = var_operand_def(NUMBER)

    assembly_format = "$text (` ` `(` $values^ `:` type($values) `)`)? attr-dict"

    def __init__(self, text: str, values: Sequence[SSAValue] = ()) -> None:
        super().__init__(operands=[values], properties={"text": StringAttr(text)})

    def verify_(self) -> None:
        expected = len(PLACEHOLDER.findall(self.text.data))
        require(
            expected == len(self.values),
            f"the text has {counted(expected, 'placeholder')}, "
            f"but comes with {counted(len(self.values), 'value')}",
        )


@irdl_op_definition
class PrintOp(Message):
    """Write a line to standard output: `runtime.print "norm {}" (%norm : f64)`"""

    name = "runtime.print"


@irdl_op_definition
class FailOp(Message):
    """Note that the result is not to be trusted. The run goes on and ends with status 3."""

    name = "runtime.fail"


@irdl_op_definition
class AbortOp(Message):
    """End the run with an error."""

    name = "runtime.abort"


class TeamQuery(IRDLOperation, ABC):
    result = result_def(IndexType)

    traits = traits_def(Pure())
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__(result_types=[IndexType()])


@irdl_op_definition
class ThreadOp(TeamQuery):
    """This thread's number. A program that asks for it is run by all threads together."""

    name = "runtime.thread"


@irdl_op_definition
class ThreadCountOp(TeamQuery):
    name = "runtime.thread_count"


@irdl_op_definition
class BarrierOp(IRDLOperation):
    """Wait for all threads, and see what they have written."""

    name = "runtime.barrier"
    assembly_format = "attr-dict"


@irdl_op_definition
class TeamSumOp(IRDLOperation):
    """A barrier that gives every thread the sum of all terms, added in thread order."""

    name = "runtime.team_sum"
    term = operand_def(f64)
    result = result_def(f64)
    assembly_format = "$term attr-dict"

    def __init__(self, term: SSAValue) -> None:
        super().__init__(operands=[term], result_types=[f64])


@irdl_op_definition
class PostOp(IRDLOperation):
    """Set this thread's progress counter, and publish what the thread has written."""

    name = "runtime.post"
    progress = operand_def(IndexType)
    assembly_format = "$progress attr-dict"

    def __init__(self, progress: SSAValue) -> None:
        super().__init__(operands=[progress])


@irdl_op_definition
class WaitOp(IRDLOperation):
    """Wait until a thread has posted at least some progress: `runtime.wait %other for %count`"""

    name = "runtime.wait"
    thread = operand_def(IndexType)
    progress = operand_def(IndexType)
    assembly_format = "$thread `for` $progress attr-dict"

    def __init__(self, thread: SSAValue, progress: SSAValue) -> None:
        super().__init__(operands=[thread, progress])


SYNCHRONISING = (BarrierOp, TeamSumOp, PostOp, WaitOp)

Runtime = Dialect(
    "runtime",
    [
        AbortOp,
        BarrierOp,
        FailOp,
        GivenOp,
        ParameterOp,
        PostOp,
        PrintOp,
        TeamSumOp,
        ThreadCountOp,
        ThreadOp,
        WaitOp,
    ],
    [ViewAttr],
)
