"""Builds scalar IR from Python expressions.

The builder folds constants, reuses a value that it has built before, and puts each pure op in
the outermost open region where its operands exist. So passes emit small IR that needs no
canonicalisation, and nothing is recomputed inside a loop that does not depend on it.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from xdsl.dialects import arith, scf
from xdsl.dialects import math as math_dialect
from xdsl.dialects.builtin import (
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    LocationAttr,
    f64,
    i1,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

INDEX = IndexType()
Op = TypeVar("Op", bound=Operation)

FUNCTIONS: Mapping[str, type[Operation]] = {
    "abs": math_dialect.AbsFOp,
    "acos": math_dialect.AcosOp,
    "asin": math_dialect.AsinOp,
    "atan": math_dialect.AtanOp,
    "atan2": math_dialect.Atan2Op,
    "ceil": math_dialect.CeilOp,
    "cos": math_dialect.CosOp,
    "cosh": math_dialect.CoshOp,
    "erf": math_dialect.ErfOp,
    "exp": math_dialect.ExpOp,
    "exp2": math_dialect.Exp2Op,
    "floor": math_dialect.FloorOp,
    "fma": math_dialect.FmaOp,
    "log": math_dialect.LogOp,
    "log10": math_dialect.Log10Op,
    "max": arith.MaximumfOp,
    "min": arith.MinimumfOp,
    "pow": math_dialect.PowFOp,
    "sin": math_dialect.SinOp,
    "sinh": math_dialect.SinhOp,
    "sqrt": math_dialect.SqrtOp,
    "tan": math_dialect.TanOp,
    "tanh": math_dialect.TanhOp,
}
"""The real functions that `Builder.call` knows."""

_FOLDS: Mapping[type[Operation], Callable[..., Any]] = {
    arith.AddfOp: operator.add,
    arith.AddiOp: operator.add,
    arith.AndIOp: operator.and_,
    arith.DivfOp: operator.truediv,
    arith.FloorDivSIOp: operator.floordiv,
    arith.MaxSIOp: max,
    arith.MinSIOp: min,
    arith.MulfOp: operator.mul,
    arith.MuliOp: operator.mul,
    arith.NegfOp: operator.neg,
    arith.OrIOp: operator.or_,
    arith.SubfOp: operator.sub,
    arith.SubiOp: operator.sub,
}
_NEUTRAL_ON_THE_RIGHT: Mapping[type[Operation], int] = {
    **dict.fromkeys((arith.AddfOp, arith.AddiOp, arith.SubfOp, arith.SubiOp), 0),
    **dict.fromkeys((arith.MulfOp, arith.MuliOp, arith.DivfOp, arith.FloorDivSIOp), 1),
}
_COMMUTATIVE = (arith.AddfOp, arith.AddiOp, arith.MulfOp, arith.MuliOp)
_MAY_TRAP = ("arith.div", "arith.rem", "arith.floordiv", "arith.ceildiv")
_FLAGS = ("fastmath", "overflowFlags")  # No back end reads these.
# The predicates of `arith.cmpi` and `arith.cmpf`, by their numbers.
_COMPARISONS = {
    operator.eq: (0, 1),
    operator.ne: (1, 13),
    operator.lt: (2, 4),
    operator.le: (3, 5),
    operator.gt: (4, 2),
    operator.ge: (5, 3),
}


class Value:
    """A number or an SSA value, with Python's operators. `//` and `%` round down."""

    __slots__ = ("_ssa", "builder", "constant", "type")

    def __init__(
        self, builder: Builder, type: Attribute, ssa: SSAValue | None, constant: Any = None
    ) -> None:
        self.builder = builder
        self.type = type
        self.constant = constant
        """The number, if it is known now."""
        self._ssa = ssa

    @property
    def ssa(self) -> SSAValue:
        """A constant becomes an op only here, so folding leaves nothing behind."""
        if self._ssa is None:
            self._ssa = self.builder.materialise(self.constant, self.type)
        return self._ssa

    @property
    def key(self) -> Hashable:
        """Equal for values that are known to be equal."""
        return self._ssa if self.constant is None else (repr(self.constant), self.type)

    def named(self, name: str) -> Value:
        if self.constant is None and self.ssa.name_hint is None:
            self.ssa.name_hint = name
        return self

    def _like(self, other: Operand) -> Value:
        return self.builder.constant(other, self.type) if _is_number(other) else self.builder(other)

    def _binary(self, real: type[Operation], integer: type[Operation], other: Operand) -> Value:
        kind = integer if isinstance(self.type, IndexType | IntegerType) else real
        return self.builder.compute(kind, [self, self._like(other)])

    def __add__(self, other: Operand) -> Value:
        return self._binary(arith.AddfOp, arith.AddiOp, other)

    def __sub__(self, other: Operand) -> Value:
        return self._binary(arith.SubfOp, arith.SubiOp, other)

    def __mul__(self, other: Operand) -> Value:
        return self._binary(arith.MulfOp, arith.MuliOp, other)

    def __truediv__(self, other: Operand) -> Value:
        return self.builder.compute(arith.DivfOp, [self, self._like(other)])

    def __floordiv__(self, other: Operand) -> Value:
        return self.builder.compute(arith.FloorDivSIOp, [self, self._like(other)])

    def __mod__(self, other: Operand) -> Value:
        return self - self // other * other

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Operand) -> Value:
        return self._like(other) - self

    def __rtruediv__(self, other: Operand) -> Value:
        return self._like(other) / self

    def __neg__(self) -> Value:
        return 0 - self if self.type == INDEX else self.builder.compute(arith.NegfOp, [self])

    def __and__(self, other: Operand) -> Value:
        return self.builder.compute(arith.AndIOp, [self, self._like(other)])

    def __or__(self, other: Operand) -> Value:
        return self.builder.compute(arith.OrIOp, [self, self._like(other)])

    def __invert__(self) -> Value:
        if self.constant is not None:
            return self.builder(not self.constant)
        return self.builder.compute(arith.XOrIOp, [self, self.builder(True)])

    def _compare(self, relation: Callable[[Any, Any], Any], other: Operand) -> Value:
        right = self._like(other)
        if self.constant is not None and right.constant is not None:
            return self.builder(relation(self.constant, right.constant))
        is_real = self.type == f64
        predicate = IntegerAttr(_COMPARISONS[relation][is_real], i64)
        kind = arith.CmpfOp if is_real else arith.CmpiOp
        return self.builder.compute(kind, [self, right], i1, {"predicate": predicate})

    def equals(self, other: Operand) -> Value:
        return self._compare(operator.eq, other)

    def differs(self, other: Operand) -> Value:
        return self._compare(operator.ne, other)

    def __lt__(self, other: Operand) -> Value:
        return self._compare(operator.lt, other)

    def __le__(self, other: Operand) -> Value:
        return self._compare(operator.le, other)

    def __gt__(self, other: Operand) -> Value:
        return self._compare(operator.gt, other)

    def __ge__(self, other: Operand) -> Value:
        return self._compare(operator.ge, other)

    def __bool__(self) -> bool:
        raise TypeError("an IR value has no truth at compile time; use Builder.when or select")

    def at_least(self, other: Operand) -> Value:
        return self._binary(arith.MaximumfOp, arith.MaxSIOp, other)

    def at_most(self, other: Operand) -> Value:
        return self._binary(arith.MinimumfOp, arith.MinSIOp, other)

    def is_finite(self) -> Value:
        return self.builder.call("abs", self) < math.inf

    def as_real(self) -> Value:
        if self.constant is not None:
            return self.builder(float(self.constant))
        integer = self.builder.compute(arith.IndexCastOp, [self], i64)
        return self.builder.compute(arith.SIToFPOp, [integer], f64)


Operand = Value | SSAValue | bool | int | float
Values = Sequence[Operand] | None
"""What the body of a loop or a branch hands on; `None` is nothing."""


def _is_number(operand: object) -> bool:
    return isinstance(operand, int | float)


def constant_of(value: SSAValue) -> Any:
    """The number that a scalar `arith.constant` holds, or `None`."""
    if isinstance(op := value.owner, arith.ConstantOp):
        if isinstance(op.value, FloatAttr | IntegerAttr):
            return bool(op.value.value.data) if value.type == i1 else op.value.value.data
    return None


@dataclass
class _Scope:
    point: InsertPoint
    known: dict[Hashable, SSAValue] = field(default_factory=dict)


class Builder:
    """Inserts ops at a point, or into the innermost region that is open."""

    def __init__(self, point: InsertPoint, location: LocationAttr) -> None:
        self.location = location
        self._scopes = [_Scope(point)]

    @staticmethod
    def before(op: Operation) -> Builder:
        return Builder(InsertPoint.before(op), op.location)

    @staticmethod
    def at_end(block: Block, location: LocationAttr) -> Builder:
        return Builder(InsertPoint.at_end(block), location)

    @contextmanager
    def at(self, location: LocationAttr) -> Iterator[None]:
        """Give the ops built meanwhile another source location."""
        outer, self.location = self.location, location
        try:
            yield
        finally:
            self.location = outer

    def __call__(self, operand: Operand) -> Value:
        """As a `Value`. A Python `int` is an index, a `float` an `f64` and a `bool` an `i1`."""
        if isinstance(operand, Value):
            return operand
        if isinstance(operand, SSAValue):
            return Value(self, operand.type, operand, constant_of(operand))
        kind = i1 if isinstance(operand, bool) else INDEX if isinstance(operand, int) else f64
        return self.constant(operand, kind)

    def all(self, operands: Values) -> list[Value]:
        return [self(operand) for operand in operands or ()]

    def mapped(self, values: Sequence[SSAValue], copies: Mapping[SSAValue, Value]) -> list[Value]:
        """The copy of each value that has one, and the others as they are."""
        return [copies[value] if value in copies else self(value) for value in values]

    def constant(self, number: Any, type: Attribute) -> Value:
        return Value(self, type, None, float(number) if type == f64 else number)

    def materialise(self, number: Any, type: Any) -> SSAValue:
        known = self._scopes[0].known
        if (key := (repr(number), type)) not in known:
            is_integer = isinstance(type, IndexType | IntegerType)
            value = IntegerAttr(int(number), type) if is_integer else FloatAttr(number, type)
            op = arith.ConstantOp.create(properties={"value": value}, result_types=[type])
            known[key] = self._place(op, self._scopes[0]).result
            if type == INDEX:
                op.result.name_hint = f"c{number}".replace("-", "m")
        return known[key]

    def insert(self, op: Op) -> Op:
        """Add an op that has effects, or a place of its own, to the innermost region."""
        return self._place(op, self._scopes[-1])

    def pinned(self, op: Operation) -> Value:
        """The value of an op without effects that must stay in the innermost region."""
        return self._reuse(op, self._scopes[-1])

    def hoisted(self, op: Operation) -> Value:
        """The value of an op without effects that depends on its operands alone."""
        return self._reuse(op, self._home(op.operands))

    def compute(
        self,
        kind: type[Operation],
        operands: Sequence[Value],
        type: Attribute | None = None,
        properties: Mapping[str, Attribute] | None = None,
    ) -> Value:
        """A pure op with one result, by default of its last operand's type."""
        type = type or operands[-1].type
        if kind in _COMMUTATIVE and operands[0].constant is not None:
            operands = operands[::-1]
        if (folded := self._fold(kind, operands, type)) is not None:
            return folded
        values = [operand.ssa for operand in operands]
        may_trap = type != f64 and kind.name.startswith(_MAY_TRAP) and not operands[1].constant
        scope = self._scopes[-1] if may_trap else self._home(values)
        properties = {k: v for k, v in (properties or {}).items() if k not in _FLAGS}
        key = (kind, *values, type, *properties.items())
        if (result := scope.known.get(key)) is None:
            op = kind.create(operands=values, result_types=[type], properties=properties)
            result = scope.known[key] = self._place(op, scope).results[0]
        return Value(self, type, result)

    def _fold(
        self, kind: type[Operation], operands: Sequence[Value], type: Attribute
    ) -> Value | None:
        numbers = [operand.constant for operand in operands]
        if kind is arith.SelectOp and numbers[0] is not None:
            return operands[1] if numbers[0] else operands[2]
        if kind not in _FOLDS or type not in (f64, INDEX, i1):
            return None
        if None not in numbers and not (kind.name.startswith(_MAY_TRAP) and numbers[1] == 0):
            number = _FOLDS[kind](*numbers)
            return self.constant(number, type) if type == f64 or abs(number) < 2**63 else None
        if numbers[-1] is not None and numbers[-1] == _NEUTRAL_ON_THE_RIGHT.get(kind):
            return operands[0]
        return operands[1] if kind is arith.MuliOp and numbers[1] == 0 else None

    def copy(self, op: Operation, operands: Sequence[Value]) -> Value:
        """A pure op with one result, on other operands."""
        if (number := constant_of(op.results[0])) is not None:
            return self.constant(number, op.results[0].type)
        with self.at(op.location):
            if not operands:
                return self.hoisted(op.clone())
            return self.compute(type(op), operands, op.results[0].type, op.properties)

    def call(self, function: str, *arguments: Operand) -> Value:
        return self.compute(FUNCTIONS[function], self.all(arguments))

    def select(self, condition: Value, if_true: Operand, if_false: Operand) -> Value:
        return self.compute(arith.SelectOp, self.all([condition, if_true, if_false]))

    def region(
        self,
        types: Sequence[Attribute],
        body: Callable[..., Values],
        terminator: Callable[..., Operation] | None,
    ) -> Region:
        """A block with arguments of `types`, whose terminator takes what `body` returns."""
        block = Block(arg_types=types)
        self._scopes.append(_Scope(InsertPoint.at_end(block)))
        results = self.all(body(*self.all(block.args)))
        if terminator is not None:
            self.insert(terminator(*(result.ssa for result in results)))
        self._scopes.pop()
        return Region(block)

    def loop(
        self,
        lower: Operand,
        upper: Operand,
        body: Callable[..., Values],
        initial: Values = None,
        *,
        step: Operand = 1,
        attributes: Mapping[str, Attribute] | None = None,
    ) -> list[Value]:
        """`state = initial; for i in range(lower, upper, step): state = body(i, *state)`"""
        state = [value.ssa for value in self.all(initial)]
        bounds = self(lower).ssa, self(upper).ssa, self(step).ssa
        region = self.region([INDEX, *(value.type for value in state)], body, scf.YieldOp)
        op = self.insert(scf.ForOp(*bounds, state, region))
        op.attributes.update(attributes or {})
        return self.all(op.results)

    def loop_while(
        self, condition: Callable[..., Value], body: Callable[..., Values], initial: Values
    ) -> list[Value]:
        """`state = initial; while condition(*state): state = body(*state)`"""
        state = [value.ssa for value in self.all(initial)]
        types = [value.type for value in state]
        test = self.region(types, lambda *now: [condition(*now), *now], scf.ConditionOp)
        op = scf.WhileOp(state, types, test, self.region(types, body, scf.YieldOp))
        return self.all(self.insert(op).results)

    def when(
        self,
        condition: Value,
        then: Callable[[], Values],
        otherwise: Callable[[], Values] | None = None,
    ) -> list[Value]:
        """`then() if condition else otherwise()`"""
        if condition.constant is not None:
            taken = then if condition.constant else otherwise
            return self.all(taken and taken())
        first = self.region([], then, scf.YieldOp)
        types = first.block.last_op.operand_types if first.block.last_op else ()
        second = otherwise and self.region([], otherwise, scf.YieldOp)
        return self.all(self.insert(scf.IfOp(condition.ssa, types, first, second)).results)

    def _home(self, operands: Sequence[SSAValue]) -> _Scope:
        blocks = [
            owner if isinstance(owner := value.owner, Block) else owner.parent for value in operands
        ]
        for scope in self._scopes[:0:-1]:
            if any(block is scope.point.block for block in blocks):
                return scope
        return self._scopes[0]

    def _reuse(self, op: Operation, scope: _Scope) -> Value:
        key = (type(op), *op.operands, *op.result_types, *op.properties.items())
        if key in scope.known:
            op.erase()
        else:
            scope.known[key] = self._place(op, scope).results[0]
        return self(scope.known[key])

    def _place(self, op: Op, scope: _Scope) -> Op:
        op.location = self.location
        block, follower = scope.point.block, scope.point.insert_before
        block.add_op(op) if follower is None else block.insert_op_before(op, follower)
        return op


def replace(op: Operation, values: Values = None) -> None:
    """Erase `op`, and let its users use `values`, which have been built before it."""
    results = [value.ssa if isinstance(value, Value) else value for value in values or ()]
    for old, new in zip(op.results, results, strict=True):
        assert isinstance(new, SSAValue)
        old.replace_all_uses_with(new)
        new.name_hint = new.name_hint or old.name_hint
    Rewriter.erase_op(op)


def isolated_region(
    location: LocationAttr,
    body: Callable[..., Values],
    terminator: Callable[..., Operation],
    types: Sequence[Attribute] = (),
) -> Region:
    """A region that uses nothing from outside. `body` gets a builder, then the arguments."""
    block = Block(arg_types=types)
    builder = Builder.at_end(block, location)
    results = builder.all(body(builder, *builder.all(block.args)))
    builder.insert(terminator(*(result.ssa for result in results)))
    return Region(block)
