"""Statements over integer sets, and the nests that order them."""

from abc import ABC
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self, TypeVar

import islpy as isl
from xdsl.dialects import func
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    FlatSymbolRefAttrConstr,
    IndexType,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    f64,
)
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap, AffineSymExpr
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import (
    HasAncestor,
    MemoryReadEffect,
    MemoryWriteEffect,
    NoTerminator,
)
from xdsl.utils.exceptions import VerifyException

from stencil_opt.dialects import syntax
from stencil_opt.dialects.declarations import is_scalar_arithmetic
from stencil_opt.dialects.loop.arrays import ArrayOp
from stencil_opt.dialects.loop.indices import is_affine, spell
from stencil_opt.dialects.records import Record, RecordAttr, counted, require
from stencil_opt.dialects.symbols import resolve

Relation = TypeVar("Relation", isl.Set, isl.UnionMap)


class Mark(StrEnum):
    """How one dimension of a schedule runs."""

    SEQUENTIAL = auto()
    PARALLEL = auto()
    """Shared among threads."""
    DOACROSS = auto()
    """Shared among threads, each of which follows the one before it along the next dimension."""
    VECTOR = auto()
    """In the lanes of a vector."""


@dataclass(frozen=True)
class Schedule(Record):
    """An isl map from statement instances to vectors, whose lexicographic order is the run's."""

    map: str
    marks: tuple[Mark, ...]

    def __post_init__(self) -> None:
        shared = [mark for mark in self.marks if mark in (Mark.PARALLEL, Mark.DOACROSS)]
        require(
            len(shared) <= 1, "threads can share only one dimension; mark the others sequential"
        )
        require(Mark.VECTOR not in self.marks[:-1], "only the last dimension can be a vector")
        require(
            Mark.DOACROSS not in self.marks
            or self.marks[self.marks.index(Mark.DOACROSS) + 1 :][:1] == (Mark.SEQUENTIAL,),
            "a doacross dimension needs a sequential one after it",
        )


@irdl_attr_definition
class ScheduleAttr(RecordAttr[Schedule]):
    name = "loop.schedule"


@irdl_op_definition
class NestOp(IRDLOperation):
    """Statements with the values of their parameters, and optionally a schedule.

    ```mlir
    %sum = loop.nest (n = %n) fixed schedule <map = "{ S[i] -> [i] }", marks = [vector]> -> f64 {
      loop.statement ...
    }
    ```

    The nest means: run the statements one after another, each in the lexicographic order of
    its iterators. A schedule may choose any order that keeps the dependences. The results are
    the sums of what the instances yield. `fixed` says that rounding will not change any more.
    """

    name = "loop.nest"
    arguments = var_operand_def(IndexType)
    names = prop_def(ArrayAttr[StringAttr])
    fixed = opt_prop_def(UnitAttr)
    schedule = opt_prop_def(ScheduleAttr)
    body = region_def("single_block")
    sums = var_result_def(f64)
    traits = traits_def(NoTerminator(), HasAncestor(func.FuncOp))

    def __init__(
        self, parameters: Mapping[str, SSAValue], body: Region, sums: Sequence[Attribute] = ()
    ) -> None:
        super().__init__(
            operands=[list(parameters.values())],
            properties={"names": ArrayAttr(map(StringAttr, parameters))},
            regions=[body],
            result_types=[sums],
        )

    @property
    def parameters(self) -> dict[str, SSAValue]:
        return {name.data: value for name, value in zip(self.names, self.arguments, strict=True)}

    @property
    def statements(self) -> list["StatementOp"]:
        return [op for op in self.body.block.ops if isinstance(op, StatementOp)]

    def read_isl(self, kind: type[Relation], text: str) -> Relation:
        """A set or map in isl's notation, in which the nest's parameters need no declaration."""
        names = ", ".join(self.parameters)
        try:
            return kind(f"[{names}] -> {text}")
        except isl.Error:
            raise VerifyException(
                f"isl cannot read `{text}`; it must be affine in its iterators and "
                f"in the nest's parameters ({names or 'none'})"
            ) from None

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        parameters: dict[str, SSAValue] = {}

        def parse_parameter() -> None:
            position = parser.pos
            if (name := parser.parse_identifier()) in parameters:
                parser.raise_error(f"`{name}` is given twice; keep one", position)
            parser.parse_punctuation("=")
            parameters[name] = parser.parse_operand(IndexType())

        parser.parse_optional_comma_separated_list(parser.Delimiter.PAREN, parse_parameter)
        fixed = parser.parse_optional_keyword("fixed")
        scheduled = parser.parse_optional_keyword("schedule")
        schedule = ScheduleAttr(ScheduleAttr.parse_parameter(parser)) if scheduled else None
        sums = syntax.parse_sums(parser)
        nest = cls(parameters, parser.parse_region(), sums)
        nest.fixed, nest.schedule = UnitAttr() if fixed else None, schedule
        return nest

    def print(self, printer: Printer) -> None:
        def print_parameter(parameter: tuple[str, SSAValue]) -> None:
            printer.print_string(f"{parameter[0]} = ")
            printer.print_operand(parameter[1])

        if self.arguments:
            with printer.delimited(" (", ")"):
                printer.print_list(self.parameters.items(), print_parameter)
        if self.fixed:
            printer.print_string(" fixed")
        if self.schedule:
            printer.print_string(" schedule ")
            self.schedule.print_parameter(printer)
        syntax.print_sums(printer, self.result_types)
        syntax.print_body(printer, self.body)

    def verify_(self) -> None:
        require(
            len({*self.names}) == len(self.names) == len(self.arguments),
            "each parameter needs a name of its own",
        )
        require(
            0 < len(self.statements) == len(self.body.block.ops) and not self.body.block.args,
            "a nest holds one or more `loop.statement` ops and nothing else",
        )
        labels = [statement.label for statement in self.statements]
        require(len(set(labels)) == len(labels), "each statement of a nest needs a name of its own")
        if self.schedule is not None:
            self._verify_schedule(self.schedule.data)

    def _verify_schedule(self, schedule: Schedule) -> None:
        order = self.read_isl(isl.UnionMap, schedule.map)
        vectors = isl.UnionSet(f"{{ [{', '.join(f'd{i}' for i in range(len(schedule.marks)))}] }}")
        require(
            order.range().is_subset(vectors),
            f"the schedule must map to unnamed vectors with one entry for each mark; "
            f"it has {counted(len(schedule.marks), 'mark')}",
        )
        instances = isl.UnionSet("{ }")
        for statement in self.statements:
            instances = instances.union(statement.instances)
        order = order.intersect_domain(instances)
        require(
            instances.is_subset(order.domain()) and order.is_bijective(),
            "the schedule must give every statement instance exactly one place of its own",
        )


@irdl_op_definition
class YieldOp(syntax.YieldTerms):
    name = "loop.yield"

    def verify_(self) -> None:
        require(isinstance(self.parent_op(), StatementOp), "`loop.yield` ends only a statement")


@irdl_op_definition
class StatementOp(IRDLOperation):
    """A scalar body, run once for each point of a named integer set.

    `loop.statement (%y, %x) in "{ S[y, x] : 0 < x < n and 0 < y < n }" { ... loop.yield }`
    """

    name = "loop.statement"
    domain = prop_def(StringAttr)
    body = region_def("single_block")

    def __init__(self, domain: str, body: Region) -> None:
        super().__init__(properties={"domain": StringAttr(domain)}, regions=[body])

    @property
    def nest(self) -> NestOp:
        parent = self.parent_op()
        require(isinstance(parent, NestOp), "a statement belongs directly inside a `loop.nest`")
        assert isinstance(parent, NestOp)
        return parent

    @property
    def instances(self) -> isl.Set:
        return self.nest.read_isl(isl.Set, self.domain.data)

    @property
    def label(self) -> str:
        return self.instances.get_tuple_name() or ""

    @property
    def accesses(self) -> list["Access"]:
        return [op for op in self.body.block.ops if isinstance(op, Access)]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        iterators = syntax.parse_iterators(parser)
        parser.parse_keyword("in")
        return cls(parser.parse_str_literal(), parser.parse_region(iterators))

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        syntax.print_values(printer, self.body.block.args)
        printer.print_string(f" in {self.domain}")
        syntax.print_body(printer, self.body)

    def verify_(self) -> None:
        instances = self.instances
        require(self.label, "the set needs a name, as in `{ S[i] : 0 <= i < 8 }`")
        require(instances.is_bounded(), "each iterator needs a lower and an upper bound")
        syntax.verify_body(self.body, instances.dim(isl.dim_type.set), YieldOp, len(self.nest.sums))
        for op in self.body.block.ops:
            require(
                is_scalar_arithmetic(op) or isinstance(op, Access | YieldOp),
                f"`{op.name}` cannot stand in a statement, which takes `arith`, `math`, "
                "`loop.load` and `loop.store`",
            )


class Access(IRDLOperation, ABC):
    """An element of an array, at indices that are affine in iterators and nest parameters."""

    symbol = prop_def(FlatSymbolRefAttrConstr)
    map = prop_def(AffineMapAttr)
    variables = var_operand_def(IndexType)

    @property
    def array(self) -> ArrayOp:
        return resolve(self, self.symbol, ArrayOp)

    @property
    def indices(self) -> tuple[AffineExpr, ...]:
        """Symbol k in these stands for `variables[k]`."""
        return self.map.data.results

    def is_just(self, index: AffineExpr, value: SSAValue) -> bool:
        return isinstance(index, AffineSymExpr) and self.variables[index.position] is value

    @staticmethod
    def element(array: str, indices: Sequence[AffineExpr], count: int) -> dict[str, Attribute]:
        affine = AffineMap(0, count, tuple(indices))
        return {"symbol": SymbolRefAttr(array), "map": AffineMapAttr(affine)}

    @staticmethod
    def parse_element(parser: Parser) -> tuple[str, Sequence[AffineExpr], Sequence[SSAValue]]:
        array, position = parser.parse_symbol_name().data, parser.pos
        try:
            affine, variables = parser.parse_affine_map_of_ssa_ids()
        except (NotImplementedError, ZeroDivisionError):  # xDSL folds while it parses.
            parser.raise_error(_NOT_AFFINE, position)
        return array, affine.results, variables

    def print_element(self, printer: Printer) -> None:
        names = [f"${position}$" for position in range(len(self.variables))]
        indices = ", ".join(spell(index, names) for index in self.indices)
        printer.print_attribute(self.symbol)
        for count, piece in enumerate(f"[{indices}]".split("$")):
            if count % 2:
                printer.print_operand(self.variables[int(piece)])
            else:
                printer.print_string(piece)

    @property
    def statement(self) -> StatementOp:
        parent = self.parent_op()
        require(isinstance(parent, StatementOp), f"`{self.name}` belongs in a `loop.statement`")
        assert isinstance(parent, StatementOp)
        return parent

    def verify_(self) -> None:
        statement = self.statement
        expected = self.array.extent.data.index_count
        require(
            len(self.indices) == expected,
            f"{self.symbol} takes {counted(expected, 'index', 'indices')}, "
            f"found {len(self.indices)}",
        )
        require(
            all(map(is_affine, self.indices)) and self.map.data.num_symbols == len(self.variables),
            _NOT_AFFINE,
        )
        require(
            {*self.variables} <= {*statement.body.block.args, *statement.nest.arguments},
            "an index may use only iterators and the nest's parameters; "
            "pass the value as `loop.nest (name = %value)`",
        )


_NOT_AFFINE = "an index may be multiplied only by a constant, and divided only by a positive one"


@irdl_op_definition
class LoadOp(Access):
    """`%west = loop.load @u[%x - 1, %y]`"""

    name = "loop.load"
    result = result_def(f64)
    traits = traits_def(MemoryReadEffect())

    def __init__(
        self, array: str, indices: Sequence[AffineExpr], variables: Sequence[SSAValue]
    ) -> None:
        properties = self.element(array, indices, len(variables))
        super().__init__(operands=[variables], properties=properties, result_types=[f64])

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls(*cls.parse_element(parser))

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        self.print_element(printer)


@irdl_op_definition
class StoreOp(Access):
    """`loop.store %new to @u[%x, %y]`"""

    name = "loop.store"
    value = operand_def(f64)
    traits = traits_def(MemoryWriteEffect())

    def __init__(
        self,
        value: SSAValue,
        array: str,
        indices: Sequence[AffineExpr],
        variables: Sequence[SSAValue],
    ) -> None:
        properties = self.element(array, indices, len(variables))
        super().__init__(operands=[value, variables], properties=properties)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        value = parser.parse_operand(f64)
        parser.parse_keyword("to")
        return cls(value, *cls.parse_element(parser))

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.value)
        printer.print_string(" to ")
        self.print_element(printer)
