"""Pieces of custom syntax that the `loop` and `parallel` dialects share."""

from abc import ABC
from collections.abc import Iterable, Sequence

from xdsl.dialects.builtin import IndexType, f64
from xdsl.ir import Attribute, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation, traits_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsTerminator

from stencil_opt.dialects.records import counted, require


class YieldTerms(IRDLOperation, ABC):
    """Ends one iteration, with its term of each of the enclosing op's sums."""

    terms = var_operand_def(f64)

    traits = traits_def(IsTerminator())
    assembly_format = "($terms^)? attr-dict"

    def __init__(self, *terms: SSAValue) -> None:
        super().__init__(operands=[terms])


def parse_iterators(parser: Parser) -> list[Parser.Argument]:
    """`(%y, %x)`"""
    names = parser.parse_comma_separated_list(
        parser.Delimiter.PAREN, lambda: parser.parse_argument(expect_type=False)
    )
    return [name.resolve(IndexType()) for name in names]


def print_values(printer: Printer, values: Iterable[SSAValue]) -> None:
    with printer.in_parens():
        printer.print_list(values, printer.print_ssa_value)


def parse_sums(parser: Parser) -> list[Attribute]:
    """`-> f64, f64`, or nothing."""
    if parser.parse_optional_punctuation("->") is None:
        return []
    return parser.parse_comma_separated_list(parser.Delimiter.NONE, parser.parse_type)


def print_sums(printer: Printer, types: Sequence[Attribute]) -> None:
    if types:
        printer.print_string(f" -> {', '.join(map(str, types))}")


def print_body(printer: Printer, body: Region) -> None:
    printer.print_string(" ")
    printer.print_region(body, print_entry_block_args=False)


def verify_body(body: Region, iterators: int, terminator: type[Operation], sums: int) -> None:
    """A block over index arguments that yields one `f64` term for each of the op's sums."""
    require(
        body.block.arg_types == (IndexType(),) * iterators,
        f"expected {counted(iterators, 'iterator')}, found {len(body.block.args)}",
    )
    last = body.block.last_op
    require(
        isinstance(last, terminator) and last.operand_types == (f64,) * sums,
        f"the body must end in `{terminator.name}` with {counted(sums, 'value')}, "
        "one for each result",
    )
