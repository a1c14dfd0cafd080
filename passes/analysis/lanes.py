"""How the values of a loop differ between the consecutive iterations that fill one vector."""

from typing import NamedTuple

from xdsl.dialects import arith, memref, scf
from xdsl.dialects.builtin import f64, i64
from xdsl.ir import Operation, SSAValue

from stencil_opt.dialects.builder import constant_of
from stencil_opt.dialects.declarations import is_scalar_arithmetic

MAX_STRIDE = 4


class NotVectorisable(Exception):
    """With the reason."""


class Ramp(NamedTuple):
    """A whole number whose lanes lie at known distances from the first."""

    offsets: tuple[int, ...]
    """One per lane, and one more for the first lane of the next vector."""
    start: int | None
    """Its value in the first iteration, if that is known."""


class Lanes:
    """Each value in the body is the same in all lanes, a ramp, or varies freely."""

    def __init__(self, loop: scf.ForOp, width: int) -> None:
        self.width = width
        index, *sums = loop.body.block.args
        if not (step := constant_of(loop.step)) or step < 0:
            raise NotVectorisable("its step is not a positive constant")
        offsets = tuple(step * lane for lane in range(width + 1))
        self.ramps: dict[SSAValue, Ramp] = {index: Ramp(offsets, constant_of(loop.lb))}
        self.varying: set[SSAValue] = {index, *sums}

        *body, terminator = loop.body.block.ops
        if not all(map(_only_accumulates, sums, terminator.operands)):
            raise NotVectorisable("it carries a value that is not a sum")
        for op in body:
            self._visit(op)

    def offsets(self, index: SSAValue) -> tuple[int, ...]:
        return self.ramps[index].offsets[:-1] if index in self.varying else (0,) * self.width

    def _visit(self, op: Operation) -> None:
        is_access = isinstance(op, memref.LoadOp | memref.StoreOp)
        if is_access:
            self._check_access(op)
        elif not is_scalar_arithmetic(op) or len(op.results) != 1:
            raise NotVectorisable(f"it holds `{op.name}`")
        if not self.varying.isdisjoint(op.operands):
            self.varying.update(op.results)
            if ramp := self._ramp(op):
                self.ramps[op.results[0]] = ramp
            elif not is_access and {*op.operand_types, *op.result_types} != {f64}:
                # xDSL has no syntax for comparisons, selections and casts of vectors.
                raise NotVectorisable(f"`{op.name}` differs between lanes")

    def _check_access(self, op: memref.LoadOp | memref.StoreOp) -> None:
        if len(op.indices) != 1 or (op.indices[0] in self.varying - self.ramps.keys()):
            raise NotVectorisable("an access has no known stride")
        offsets = self.offsets(op.indices[0])
        gaps = [after - before for before, after in zip(offsets, offsets[1:], strict=False)]
        if min(gaps) < isinstance(op, memref.StoreOp) or max(gaps) > MAX_STRIDE:
            raise NotVectorisable("an access is too far from contiguous")

    def _ramp(self, op: Operation) -> Ramp | None:
        ramps = [self._as_ramp(operand) for operand in op.operands]
        match op, ramps:
            case arith.AddiOp() | arith.SubiOp(), [Ramp() as left, Ramp() as right]:
                sign = 1 if isinstance(op, arith.AddiOp) else -1
                pairs = zip(left.offsets, right.offsets, strict=True)
                start = (
                    None
                    if left.start is None or right.start is None
                    else left.start + sign * right.start
                )
                return Ramp(tuple(a + sign * b for a, b in pairs), start)
            case arith.IndexCastOp() | arith.SIToFPOp(), [ramp] if op.results[0].type in (i64, f64):
                return ramp
            case arith.MuliOp(), [Ramp(offsets, start), _] if factor := constant_of(op.rhs):
                return Ramp(tuple(factor * o for o in offsets), start and start * factor)
            case arith.FloorDivSIOp(), [Ramp(offsets, int(start)), _]:
                # The pattern must be the same for every vector.
                if (divisor := constant_of(op.rhs)) and offsets[-1] % divisor == 0:
                    first = start // divisor
                    return Ramp(tuple((start + o) // divisor - first for o in offsets), first)
        return None

    def _as_ramp(self, value: SSAValue) -> Ramp | None:
        if value in self.varying:
            return self.ramps.get(value)
        return Ramp((0,) * (self.width + 1), constant_of(value))


def _only_accumulates(carried: SSAValue, yielded: SSAValue) -> bool:
    """Whether all that happens to a carried value is that terms are added to it."""
    while carried.type == f64 and carried.has_one_use():
        if carried is yielded:
            return True
        if not isinstance(user := carried.get_user_of_unique_use(), arith.AddfOp):
            break
        carried = user.result
    return False
