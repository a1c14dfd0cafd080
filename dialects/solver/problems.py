"""Ops that state a whole problem and leave the algorithm to the passes."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects import func
from xdsl.dialects.builtin import (
    ArrayAttr,
    FlatSymbolRefAttrConstr,
    IndexType,
    SymbolRefAttr,
    f64,
)
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    traits_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import HasAncestor

from stencil_opt.dialects.declarations import EquationDeclaration, FieldDeclaration, OfField, Read
from stencil_opt.dialects.geometry import Condition
from stencil_opt.dialects.records import require
from stencil_opt.dialects.solver.settings import Multigrid, MultigridAttr
from stencil_opt.dialects.symbols import name_of, nested, resolve


@irdl_op_definition
class SolveOp(OfField):
    """Solve a linear equation by multigrid, starting from the unknown's present value.

    `solver.solve @u in @poisson <stop = <reduction = 1.0e-10>, cycle = <pre = 2, post = 2>>`

    With `through @other`, cycles on that equation's operator correct this equation's defect.
    """

    name = "solver.solve"
    equation = prop_def(FlatSymbolRefAttrConstr)
    approximation = opt_prop_def(FlatSymbolRefAttrConstr)
    method = prop_def(MultigridAttr)
    traits = traits_def(HasAncestor(func.FuncOp))
    assembly_format = "$target `in` $equation (`through` $approximation^)? $method attr-dict"

    def __init__(self, unknown: str, equation: str, method: Multigrid) -> None:
        super().__init__(
            properties={
                "target": SymbolRefAttr(unknown),
                "equation": SymbolRefAttr(equation),
                "method": MultigridAttr(method),
            }
        )

    def verify_(self) -> None:
        for symbol in filter(None, (self.equation, self.approximation)):
            _verify_problem(self, self.target, symbol)
        boundaries = self.field.boundaries.items()
        held = {
            side for side, op in boundaries if op.closure.data.kind is not Condition.EXTRAPOLATE
        }
        bare = [side for side in self.mesh.sides if side not in held]
        require(
            not bare,
            f"{self.target} has no boundary condition on {', '.join(bare)}; "
            f"add `{self.field.dialect_name()}.boundary {self.target} <kind = dirichlet>`",
        )


@irdl_op_definition
class EvolveOp(IRDLOperation):
    """Take explicit time steps from time 0, each equation giving its unknown's next value.

    `solver.evolve @u in @heat, @c in @decay dt %dt steps %count`

    An unknown with a second time derivative starts at rest.
    """

    name = "solver.evolve"
    unknowns = prop_def(ArrayAttr[SymbolRefAttr])
    equations = prop_def(ArrayAttr[SymbolRefAttr])
    dt = operand_def(f64)
    steps = operand_def(IndexType)
    traits = traits_def(HasAncestor(func.FuncOp))

    def __init__(
        self, problems: Sequence[tuple[SymbolRefAttr, SymbolRefAttr]], dt: SSAValue, steps: SSAValue
    ) -> None:
        unknowns, equations = zip(*problems, strict=True)
        properties = {"unknowns": ArrayAttr(unknowns), "equations": ArrayAttr(equations)}
        super().__init__(operands=[dt, steps], properties=properties)

    @property
    def problems(self) -> list[tuple[SymbolRefAttr, SymbolRefAttr]]:
        return list(zip(self.unknowns, self.equations, strict=False))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def parse_problem() -> tuple[SymbolRefAttr, SymbolRefAttr]:
            unknown = parser.parse_symbol_name()
            parser.parse_keyword("in")
            return SymbolRefAttr(unknown), SymbolRefAttr(parser.parse_symbol_name())

        problems = parser.parse_comma_separated_list(parser.Delimiter.NONE, parse_problem)
        parser.parse_keyword("dt")
        dt = parser.parse_operand(f64)
        parser.parse_keyword("steps")
        return cls(problems, dt, parser.parse_operand(IndexType()))

    def print(self, printer: Printer) -> None:
        problems = ", ".join(f"{unknown} in {equation}" for unknown, equation in self.problems)
        printer.print_string(f" {problems} dt ")
        printer.print_operand(self.dt)
        printer.print_string(" steps ")
        printer.print_operand(self.steps)

    def verify_(self) -> None:
        require(
            0 < len(set(self.unknowns)) == len(self.equations) == len(self.unknowns),
            "each unknown takes exactly one equation",
        )
        for unknown, equation in self.problems:
            _verify_problem(self, unknown, equation)


def _verify_problem(op: Operation, unknown: SymbolRefAttr, symbol: SymbolRefAttr) -> None:
    field = resolve(op, unknown, FieldDeclaration)
    equation = resolve(op, symbol, EquationDeclaration)
    equation.require_same_grid(field)
    read = [read.field for read in nested(equation, Read)]
    require(field in read, f"{unknown} does not occur in {symbol}; name a function that does")
    for other in read:
        require(
            other.placement is field.placement,
            f"@{name_of(other)} is on {other.placement}s but {unknown} is on {field.placement}s; "
            f"put both on {field.placement}s",
        )
