"""Between the locations that ops carry and those that errors report."""

from xdsl.dialects.builtin import FileLineColLoc, IntAttr, StringAttr
from xdsl.ir import Operation

from stencil_opt.errors import Error, Location


def as_attribute(location: Location) -> FileLineColLoc:
    file, line, column = location
    return FileLineColLoc(StringAttr(file), IntAttr(line), IntAttr(column))


def location_of(op: Operation | None) -> Location | None:
    """Where the user wrote `op`, or the nearest op around it that has a location."""
    while op is not None:
        if isinstance(where := op.location, FileLineColLoc):
            return Location(where.filename.data, where.line.data, where.column.data)
        op = op.parent_op()
    return None


def error_at(op: Operation, message: str) -> Error:
    return Error(message, location_of(op))
