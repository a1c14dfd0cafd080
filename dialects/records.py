"""Attributes that hold a frozen dataclass and are written `<key = value, ...>`."""

import dataclasses
import math
from collections.abc import Collection
from enum import Enum
from types import UnionType
from typing import Any, ClassVar, TypeVar, get_args, get_origin

from xdsl.ir import Data
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from stencil_opt.errors import suggestion

LARGEST_INTEGER = 2**62


@dataclasses.dataclass(frozen=True)
class Record:
    """Fields are numbers, strings, enums, records, or tuples of those, and may be optional."""

    prints_defaults: ClassVar[bool] = False
    """Settings that people tune are always printed, so that they are there to edit."""


R = TypeVar("R", bound=Record)


def require(condition: object, message: str) -> None:
    """One rule of a verifier."""
    if not condition:
        raise VerifyException(message)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 value`, `2 values`"""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


class RecordAttr(Data[R]):
    """Keys with a default may be left out, and so may the brackets if all are."""

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> R:
        (record,) = get_args(cls.__orig_bases__[0])  # pyright: ignore[reportAttributeAccessIssue]
        return _parse_record(parser, record)

    def print_parameter(self, printer: Printer) -> None:
        _print_value(printer, self.data)


def _parse_record(parser: AttrParser, record: type[R]) -> R:
    start = parser.pos
    fields = {field.name: field for field in dataclasses.fields(record)}
    values: dict[str, Any] = {}

    def parse_entry() -> None:
        position = parser.pos
        key = _parse_word(parser, fields, "key")
        if key in values:
            parser.raise_error(f"`{key}` is given twice; keep one", position)
        parser.parse_punctuation("=")
        values[key] = _parse_value(parser, fields[key].type)

    parser.parse_optional_comma_separated_list(parser.Delimiter.ANGLE, parse_entry)
    for key, field in fields.items():
        if key not in values and field.default is dataclasses.MISSING:
            parser.raise_error(f"`{key}` is missing; write `<{key} = ...>`", start)
    try:
        return record(**values)
    except VerifyException as error:
        parser.raise_error(str(error), start)


def _parse_word(parser: AttrParser, known: Collection[str], noun: str) -> str:
    position = parser.pos
    if (word := parser.parse_optional_identifier()) is None:
        parser.raise_error(f"expected a {noun}, one of: {', '.join(known)}")
    if word not in known:
        parser.raise_error(f"unknown {noun} `{word}`; {suggestion(word, known)}", position)
    return word


def _parse_value(parser: AttrParser, kind: Any) -> Any:
    position = parser.pos
    if isinstance(kind, UnionType):
        return _parse_value(parser, get_args(kind)[0])
    if get_origin(kind) is tuple:
        items = parser.parse_comma_separated_list(
            parser.Delimiter.SQUARE, lambda: _parse_value(parser, get_args(kind)[0])
        )
        return tuple(items)
    if issubclass(kind, Record):
        return _parse_record(parser, kind)
    if issubclass(kind, Enum):
        return kind(_parse_word(parser, list(map(str, kind)), "choice"))
    if kind is str:
        return parser.parse_str_literal()
    if kind is bool:
        return parser.parse_boolean()
    number = parser.parse_integer(allow_boolean=False) if kind is int else parser.parse_number()
    if abs(number) >= (LARGEST_INTEGER if isinstance(number, int) else math.inf):
        parser.raise_error("this number is too large", position)
    return kind(number)


def _print_value(printer: Printer, value: object) -> None:
    match value:
        case Record():
            _print_record(printer, value)
        case tuple():
            with printer.in_square_brackets():
                printer.print_list(value, lambda item: _print_value(printer, item))
        case Enum() | int():
            printer.print_string(str(value).lower())
        case str():
            printer.print_string_literal(value)
        case _:
            text = repr(value)  # MLIR wants a point in every real number.
            printer.print_string(text if "." in text else text.replace("e", ".0e"))


def _print_record(printer: Printer, record: Record) -> None:
    entries = [
        (field.name, value)
        for field in dataclasses.fields(record)
        if (value := getattr(record, field.name)) is not None
        and (record.prints_defaults or value != field.default)
    ]
    one_per_line = all(isinstance(value, Record) for _, value in entries)

    def print_entry(entry: tuple[str, object]) -> None:
        line_break = "\n" if one_per_line else ""
        printer.print_string(f"{line_break}{entry[0]} = ")
        _print_value(printer, entry[1])

    with printer.in_angle_brackets(), printer.indented():
        printer.print_list(entries, print_entry, "," if one_per_line else ", ")
