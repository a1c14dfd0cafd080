"""Writing stencils and operators out as reads at fixed offsets."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from fractions import Fraction

from xdsl.ir import SSAValue

from stencil_opt.dialects import discrete
from stencil_opt.dialects.builder import Builder, Value
from stencil_opt.dialects.declarations import Pointwise, results_of
from stencil_opt.dialects.discrete import Access, Level
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.stencils import Offset
from stencil_opt.passes.expressions import KNOWN, Linear, Lineariser, weighted_sum

Point = tuple[int, ...]


class Expansion(Lineariser[Offset]):
    """An expression as it is at an offset from the current point, free of stencils.

    The unknowns are an operator's argument at each offset, and the reads for which
    `is_unknown` holds, by their `Access`. Their parts in the result are their coefficients.
    """

    def __init__(
        self,
        builder: Builder,
        rank: int,
        unknown: str = "the operator's argument",
        is_unknown: Callable[[discrete.ValueOp], bool] = lambda _: False,
        bound: Mapping[type[Pointwise], Value] | None = None,
    ) -> None:
        super().__init__(builder, unknown)
        self.origin: Offset = (Fraction(0),) * rank
        self.is_unknown = is_unknown
        self.bound = bound or {}
        """Values for ops such as `discrete.time`."""

    def known(self, value: SSAValue) -> Value:
        return self(value, self.origin).get(KNOWN, self.builder(0.0))

    def coefficients(
        self, operator: discrete.OperatorOp, where: Offset | None = None
    ) -> dict[Point, Value]:
        """An operator's row: the weight of its argument at each offset from the current point."""
        (result,) = results_of(operator.body)
        parts = self(result, where or self.origin)
        if KNOWN in parts and parts[KNOWN].constant != 0:
            raise error_at(
                operator, "this operator has a term without its argument; move that to the rhs"
            )
        return {point: part for point, part in parts.items() if isinstance(point, tuple)}

    def pointwise(self, op: Pointwise, where: Offset) -> Linear:
        b = self.builder
        match op:
            case discrete.StencilOp():
                terms = [
                    (b(float(weight)), self(op.operand, _moved(where, offset)))
                    for offset, weight in op.weights.data
                ]
                return self._sum(terms)
            case discrete.ApplyOp():
                row = self.coefficients(op.operator, where).items()
                return self._sum([(a, self(op.operand, _moved(self.origin, at))) for at, a in row])
            case discrete.ArgumentOp():
                return {_whole(op, where): b(1.0)}
            case discrete.ValueOp():
                access = _shifted(op, where)
                if self.is_unknown(op):
                    return {access: b(1.0)}
                return {KNOWN: b.pinned(discrete.ValueOp(op.source.string_value(), access))}
            case discrete.CoordinateOp():
                axis = op.axis.data.number
                by = op.shift.data.by + float(where[axis])
                return {KNOWN: b.pinned(discrete.CoordinateOp(axis, by))}
        return {KNOWN: self.bound[type(op)] if type(op) in self.bound else b.pinned(op.clone())}

    def _sum(self, terms: list[tuple[Value, Linear]]) -> Linear:
        by_unknown: dict[Hashable, list[tuple[Value, Value]]] = {} if terms else {KNOWN: []}
        for weight, linear in terms:
            for key, part in linear.items():
                by_unknown.setdefault(key, []).append((weight, part))
        return {key: weighted_sum(self.builder, parts) for key, parts in by_unknown.items()}


def _moved(where: Offset, by: Offset | Point) -> Offset:
    return tuple(start + step for start, step in zip(where, by, strict=True))


def _whole(op: Pointwise, where: Offset) -> Point:
    if any(distance.denominator != 1 for distance in where):
        raise error_at(
            op,
            f"a stencil asks for this at [{', '.join(map(str, where))}], between points; "
            "interpolate it with a stencil such as `<[-1/2] = 1/2, [1/2] = 1/2>`",
        )
    return tuple(map(int, where))


def _shifted(op: discrete.ValueOp, where: Offset) -> Access:
    access = op.access.data
    scale = 2 if access.level is Level.FINER else 1
    offset = _whole(op, _moved(tuple(scale * d for d in where), access.offset or (0,) * len(where)))
    return replace(access, offset=offset if any(offset) else None)
