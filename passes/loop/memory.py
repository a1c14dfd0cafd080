"""Arrays and tables as flat `memref` buffers, and the address of each element."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    MemRefType,
    StringAttr,
    TensorType,
    UnitAttr,
    f64,
)
from xdsl.ir import Operation
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineExpr,
    AffineSymExpr,
)

from stencil_opt.dialects import loop, runtime
from stencil_opt.dialects.builder import INDEX, Builder, Value
from stencil_opt.dialects.symbols import declare, name_of

Kind = AffineBinaryOpKind


class Slab(NamedTuple):
    """Where one level of an array lies in its buffer."""

    origin: int
    """Of the element whose indices are all 0."""
    strides: tuple[int, ...]
    slot_stride: int


def slabs_of(array: loop.ArrayOp) -> tuple[list[Slab], int]:
    """One for each level, and the number of elements in all."""
    assert array.storage is not None
    extent, storage = array.extent.data, array.storage.data
    align, slabs, end = storage.align, list[Slab](), 0
    for shape in extent.shapes:
        strides, size = [0] * extent.rank, 1
        for axis in reversed(storage.order):
            strides[axis] = size
            size = (-(-size * extent.with_ghosts(shape)[axis] // align) | 1) * align
        origin = end + sum(map(int.__mul__, extent.margins, strides))
        padding = -(origin + storage.aligned_index) % align
        slabs.append(Slab(origin + padding, tuple(strides), size))
        end += padding + size * extent.slots
    return slabs, end


class Memory:
    """Knows the arrays of one module, and declares each table once."""

    def __init__(self, arrays: Sequence[loop.ArrayOp]) -> None:
        self._layouts = {name_of(array): (array.extent.data, *slabs_of(array)) for array in arrays}
        self._tables: dict[tuple[int, ...], memref.GlobalOp] = {}

    def buffer(self, array: loop.ArrayOp) -> memref.GlobalOp:
        extent, slabs, size = self._layouts[name_of(array)]
        buffer = memref.GlobalOp.get(array.sym_name, MemRefType(f64, [size]), UnitAttr())
        buffer.location = array.location
        if extent.live_out:
            view = runtime.View(slabs[-1].origin, extent.shapes[-1], slabs[-1].strides)
            buffer.attributes[runtime.VIEW] = runtime.ViewAttr(view)
        return buffer

    def look_up(self, b: Builder, user: Operation, entries: Sequence[int], row: Value) -> Value:
        """`entries[row]`, or the entry at the nearer end."""
        entries, row = tuple(entries), row.at_least(0).at_most(len(entries) - 1)
        if row.constant is not None or len(set(entries)) == 1:
            return b(entries[row.constant or 0])
        if entries not in self._tables:
            values = DenseIntOrFPElementsAttr.from_list(TensorType(INDEX, [len(entries)]), entries)
            kind = MemRefType(INDEX, [len(entries)])
            table = memref.GlobalOp.get(StringAttr("by_level"), kind, values, constant=UnitAttr())
            self._tables[entries] = declare(user, table)
        table = self._tables[entries]
        base = b.hoisted(memref.GetGlobalOp(name_of(table), table.type))
        return b.hoisted(memref.LoadOp.get(base.ssa, [row.ssa]))

    def address(
        self, b: Builder, access: loop.Access, variables: Sequence[Value]
    ) -> tuple[Value, Value]:
        """The buffer, and the position in it."""
        name = access.symbol.string_value()
        extent, slabs, size = self._layouts[name]
        level, step, point = extent.split(access.indices)
        row = b(0) if level is None else _evaluate(b, level, variables) - extent.levels.start

        def of_level(entries: Sequence[int]) -> Value:
            return self.look_up(b, access, entries, row)

        base, neighbour = of_level([slab.origin for slab in slabs]), b(0)
        if step is not None:
            slot = _evaluate(b, step, variables) % extent.slots
            base = base + slot * of_level([slab.slot_stride for slab in slabs])
        # Outer axes first and constant offsets last, so that neighbours share most of the sum.
        for axis in sorted(range(extent.rank), key=lambda axis: -slabs[-1].strides[axis]):
            stride = of_level([slab.strides[axis] for slab in slabs])
            varying, offset = _split_offset(point[axis])
            base = base + _evaluate(b, varying, variables) * stride
            neighbour = neighbour + stride * offset
        buffer = b.hoisted(memref.GetGlobalOp(name, MemRefType(f64, [size])))
        return buffer, base + neighbour


def _split_offset(index: AffineExpr) -> tuple[AffineExpr, int]:
    match index:
        case AffineBinaryOpExpr(Kind.Add, varying, AffineConstantExpr(offset)):
            return varying, offset
    return index, 0


def _evaluate(b: Builder, index: AffineExpr, variables: Sequence[Value]) -> Value:
    match index:
        case AffineSymExpr(position):
            return variables[position]
        case AffineConstantExpr(value):
            return b(value)
    assert isinstance(index, AffineBinaryOpExpr)
    left, right = (_evaluate(b, side, variables) for side in (index.lhs, index.rhs))
    match index.kind:
        case Kind.Add:
            return left + right
        case Kind.Mul:
            return left * right
        case Kind.Mod:
            return left % right
        case Kind.FloorDiv:
            return left // right
        case Kind.CeilDiv:
            return (left + (right - 1)) // right
