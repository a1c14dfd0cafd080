"""Stencils with exact weights: `<[-1] = 1/12, [1/2] = -0.25>`."""

from collections.abc import Mapping
from fractions import Fraction

from xdsl.ir import Data
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

Offset = tuple[Fraction, ...]
"""A distance in cells along each axis."""
Stencil = tuple[tuple[Offset, Fraction], ...]


@irdl_attr_definition
class StencilAttr(Data[Stencil]):
    name = "discrete.weights"

    @staticmethod
    def of(weights: Mapping[Offset, Fraction]) -> "StencilAttr":
        return StencilAttr(tuple((offset, weight) for offset, weight in weights.items() if weight))

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Stencil:
        def parse_fraction() -> Fraction:
            position = parser.pos
            numerator = parser.parse_number()
            denominator = parser.parse_integer() if parser.parse_optional_characters("/") else 1
            try:
                float(fraction := Fraction(str(numerator)) / denominator)
            except (ArithmeticError, ValueError):
                parser.raise_error("expected a finite number or fraction", position)
            return fraction

        def parse_entry() -> tuple[Offset, Fraction]:
            offset = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parse_fraction)
            parser.parse_punctuation("=")
            return tuple(offset), parse_fraction()

        with parser.in_angle_brackets():
            return tuple(parser.parse_comma_separated_list(parser.Delimiter.NONE, parse_entry))

    def print_parameter(self, printer: Printer) -> None:
        entries = (f"[{', '.join(map(str, offset))}] = {weight}" for offset, weight in self.data)
        printer.print_string(f"<{', '.join(entries)}>")
