"""Work that threads share. Everything outside these ops is run by every thread alike.

Each op ends when all its work is done and visible to all threads. Its results are the sums of
what its iterations yield.
"""

from abc import ABC
from collections.abc import Sequence
from typing import ClassVar, Self

from xdsl.dialects import func
from xdsl.dialects.builtin import IndexType, f64
from xdsl.ir import Dialect, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import HasAncestor

from stencil_opt.dialects import runtime, syntax
from stencil_opt.dialects.records import require


@irdl_op_definition
class YieldOp(syntax.YieldTerms):
    name = "parallel.yield"

    def verify_(self) -> None:
        require(isinstance(self.parent_op(), SharedWork), "this ends only a `parallel` op")


class SharedWork(IRDLOperation, ABC):
    """A box of iterations. Lower bounds are included and upper bounds are not."""

    RANK: ClassVar[int]

    bounds = var_operand_def(IndexType)
    body = region_def("single_block")
    sums = var_result_def(f64)

    traits = traits_def(HasAncestor(func.FuncOp))

    def __init__(
        self, lower: Sequence[SSAValue], upper: Sequence[SSAValue], body: Region, sums: int
    ) -> None:
        super().__init__(operands=[[*lower, *upper]], regions=[body], result_types=[[f64] * sums])

    @property
    def lower(self) -> Sequence[SSAValue]:
        return self.bounds[: self.RANK]

    @property
    def upper(self) -> Sequence[SSAValue]:
        return self.bounds[self.RANK :]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        iterators, bounds = [], []
        if cls.RANK:
            iterators = syntax.parse_iterators(parser)
            for keyword in ("from", "to"):
                parser.parse_keyword(keyword)
                bounds += parser.parse_comma_separated_list(
                    parser.Delimiter.PAREN, lambda: parser.parse_operand(IndexType())
                )
        sums = syntax.parse_sums(parser)
        body = parser.parse_region(iterators)
        return cls.create(operands=bounds, result_types=sums, regions=[body])

    def print(self, printer: Printer) -> None:
        if self.RANK:
            parts = {" ": self.body.block.args, " from ": self.lower, " to ": self.upper}
            for keyword, values in parts.items():
                printer.print_string(keyword)
                syntax.print_values(printer, values)
        syntax.print_sums(printer, self.result_types)
        syntax.print_body(printer, self.body)

    def verify_(self) -> None:
        require(
            len(self.bounds) == 2 * self.RANK,
            f"expected {self.RANK} lower and {self.RANK} upper bounds",
        )
        syntax.verify_body(self.body, self.RANK, YieldOp, len(self.sums))
        for op in self.body.walk():
            needs_team = (SharedWork, func.CallOp, runtime.Message, *runtime.SYNCHRONISING)
            require(
                not isinstance(op, needs_team),
                f"`{op.name}` needs all threads, so it cannot stand inside `{self.name}`",
            )


@irdl_op_definition
class SingleOp(SharedWork):
    """Work for one thread: `parallel.single { ... parallel.yield }`"""

    name = "parallel.single"
    RANK: ClassVar[int] = 0


@irdl_op_definition
class ForOp(SharedWork):
    """Iterations that may run in any order.

    `%sum = parallel.for (%y) from (%first) to (%end) -> f64 { ... parallel.yield %term }`
    """

    name = "parallel.for"
    RANK: ClassVar[int] = 1


@irdl_op_definition
class WavefrontOp(SharedWork):
    """A doacross loop: (i, j) starts after all other (a, b) with a <= i and b <= j have ended.

    `parallel.wavefront (%i, %j) from (%c0, %c0) to (%m, %n) { ... parallel.yield }`
    """

    name = "parallel.wavefront"
    RANK: ClassVar[int] = 2


Parallel = Dialect("parallel", [ForOp, SingleOp, WavefrontOp, YieldOp])
