"""Building nests: their parameters, the text of their sets, and their accesses."""

from collections.abc import Callable, Mapping, Sequence

from xdsl.dialects.builtin import f64
from xdsl.ir import Block, Region, SSAValue
from xdsl.ir.affine import AffineExpr

from stencil_opt.dialects import loop
from stencil_opt.dialects.builder import INDEX, Builder, Value, Values


class NestWriter:
    """Collects statements. Indices are affine expressions in the terms that `index` hands out."""

    def __init__(self, builder: Builder, parameters: Mapping[str, SSAValue] | None = None) -> None:
        self.builder = builder
        self._parameters = dict(parameters or {})
        self._variables: list[SSAValue] = []
        self._statements: list[loop.StatementOp] = []

    def parameter(self, name: str, value: Value, plus: int = 0) -> str:
        """How to write `value + plus` in a set: as a number if it is one, or else by a name."""
        if value.constant is not None:
            return str(value.constant + plus)
        self._parameters[name] = value.ssa
        return f"{name} {'-' if plus < 0 else '+'} {abs(plus)}" if plus else name

    def index(self, value: Value, name: str | None = None) -> AffineExpr:
        """An iterator, or with a `name` a value from outside the nest."""
        if value.constant is not None:
            return AffineExpr.constant(value.constant)
        if name is not None:
            self.parameter(name, value)
        if value.ssa not in self._variables:
            self._variables.append(value.ssa)
        return AffineExpr.symbol(self._variables.index(value.ssa))

    def load(self, array: str, indices: Sequence[AffineExpr]) -> Value:
        return self.builder(
            self.builder.insert(loop.LoadOp(array, indices, self._variables)).result
        )

    def store(self, value: Value, array: str, indices: Sequence[AffineExpr]) -> None:
        self.builder.insert(loop.StoreOp(value.ssa, array, indices, self._variables))

    def statement(
        self,
        label: str,
        iterators: Sequence[str],
        constraints: Sequence[str],
        body: Callable[..., Values],
    ) -> None:
        condition = f" : {' and '.join(constraints)}" if constraints else ""
        self.statement_in(f"{{ {label}[{', '.join(iterators)}]{condition} }}", iterators, body)

    def statement_in(
        self, domain: str, iterators: Sequence[str], body: Callable[..., Values]
    ) -> None:
        """`body` gets the iterators, and returns its terms of the nest's sums."""

        def named(*values: Value) -> Values:
            self._variables = []
            return body(*map(Value.named, values, iterators))

        region = self.builder.region([INDEX] * len(iterators), named, loop.YieldOp)
        statement = loop.StatementOp(domain, region)
        statement.location = self.builder.location
        self._statements.append(statement)

    def finish(self, sums: int = 0) -> list[Value]:
        if not self._statements:
            return []
        nest = loop.NestOp(self._parameters, Region(Block(self._statements)), [f64] * sums)
        return self.builder.all(self.builder.insert(nest).results)
