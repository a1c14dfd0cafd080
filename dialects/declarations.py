"""What the `continuous` and `discrete` dialects have in common.

Both declare a box, fields on it, and pointwise regions: straight-line `arith` and `math` code
that gives one real number (`f64`) at every point. Each dialect names its own subclasses.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

from xdsl.dialects.builtin import (
    FlatSymbolRefAttrConstr,
    ModuleOp,
    StringAttr,
    SymbolNameConstraint,
    SymbolRefAttr,
    f64,
)
from xdsl.ir import Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_region_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
)
from xdsl.traits import (
    HasParent,
    IsolatedFromAbove,
    IsTerminator,
    NoMemoryEffect,
    SymbolOpInterface,
)

from stencil_opt.dialects import runtime
from stencil_opt.dialects.geometry import (
    AxisAttr,
    Closure,
    ClosureAttr,
    Mesh,
    MeshAttr,
    Placement,
    Side,
)
from stencil_opt.dialects.records import require
from stencil_opt.dialects.symbols import declared, name_of, resolve


class GridDeclaration(IRDLOperation, ABC):
    NOUN: ClassVar[str] = "domain or grid"

    sym_name = prop_def(SymbolNameConstraint())
    geometry = prop_def(MeshAttr)

    traits = traits_def(SymbolOpInterface(), HasParent(ModuleOp))
    assembly_format = "$sym_name $geometry attr-dict"

    def __init__(self, name: str, mesh: Mesh) -> None:
        super().__init__(properties={"sym_name": StringAttr(name), "geometry": MeshAttr(mesh)})


class OnGrid(IRDLOperation, ABC):
    """An op that belongs to one grid."""

    @property
    @abstractmethod
    def grid(self) -> GridDeclaration: ...

    @property
    def mesh(self) -> Mesh:
        return self.grid.geometry.data

    def require_same_grid(self, other: "OnGrid") -> None:
        require(
            other.grid is self.grid,
            f"@{name_of(other)} lives on @{name_of(other.grid)}, "
            f"but is used on @{name_of(self.grid)}; declare both on one domain",
        )


class NamedOnGrid(OnGrid, ABC):
    sym_name = prop_def(SymbolNameConstraint())
    on = prop_def(FlatSymbolRefAttrConstr)

    @property
    def grid(self) -> GridDeclaration:
        return resolve(self, self.on, GridDeclaration)

    def verify_(self) -> None:
        require(
            self.grid.dialect_name() == self.dialect_name(),
            f"@{name_of(self.grid)} is a `{self.grid.name}`, which a `{self.name}` cannot be on",
        )


class FieldDeclaration(NamedOnGrid, ABC):
    NOUN: ClassVar[str] = "function or field"

    traits = traits_def(SymbolOpInterface(), HasParent(ModuleOp))

    @property
    @abstractmethod
    def placement(self) -> Placement: ...

    @property
    def boundaries(self) -> dict[Side, "BoundaryDeclaration"]:
        """The condition on each side that has one."""
        mine = (op for op in declared(self, BoundaryDeclaration) if op.is_about(self))
        return {side: op for op in mine for side in op.sides}


class OfField(OnGrid, ABC):
    """An op about the field that its `target` names."""

    target = prop_def(FlatSymbolRefAttrConstr)

    @property
    def field(self) -> FieldDeclaration:
        return resolve(self, self.target, FieldDeclaration)

    @property
    def grid(self) -> GridDeclaration:
        return self.field.grid

    def require_own_dialect(self) -> None:
        require(
            self.field.dialect_name() == self.dialect_name(),
            f"{self.target} is a `{self.field.name}`, so this must be a "
            f"`{self.field.dialect_name()}` op too",
        )

    def is_about(self, field: FieldDeclaration) -> bool:
        return self.target.string_value() == field.sym_name.data


class Pointwise(IRDLOperation, ABC):
    """An op whose value depends on the point at which its region is evaluated."""

    result = result_def(f64)

    traits = traits_def(NoMemoryEffect())

    @property
    def holder(self) -> OnGrid:
        parent = self.parent_op()
        require(
            isinstance(parent, OnGrid),
            f"`{self.name}` has no point to be evaluated at; move it into a pointwise region",
        )
        assert isinstance(parent, OnGrid)
        return parent

    def verify_(self) -> None:
        _ = self.holder


class Read(Pointwise, ABC):
    source = prop_def(FlatSymbolRefAttrConstr)

    @property
    def field(self) -> FieldDeclaration:
        return resolve(self, self.source, FieldDeclaration)

    def verify_(self) -> None:
        self.holder.require_same_grid(self.field)


class AlongAxis(Pointwise, ABC):
    axis = prop_def(AxisAttr)

    def verify_(self) -> None:
        rank = self.holder.mesh.rank
        require(self.axis.data.number < rank, f"a {rank}D domain has no {self.axis.data} axis")


class PointwiseEnd(IRDLOperation, ABC):
    traits = traits_def(IsTerminator())

    def verify_(self) -> None:
        require(isinstance(self.parent_op(), OnGrid), f"`{self.name}` ends only a pointwise region")


class Yield(PointwiseEnd, ABC):
    value = operand_def(f64)

    assembly_format = "$value attr-dict"

    def __init__(self, value: SSAValue) -> None:
        super().__init__(operands=[value])


class Equals(PointwiseEnd, ABC):
    lhs = operand_def(f64)
    rhs = operand_def(f64)

    assembly_format = "$lhs `,` $rhs attr-dict"

    def __init__(self, lhs: SSAValue, rhs: SSAValue) -> None:
        super().__init__(operands=[lhs, rhs])


def is_scalar_arithmetic(op: Operation) -> bool:
    return op.name.startswith(("arith.", "math.")) or isinstance(op, runtime.ParameterOp)


def verify_pointwise(region: Region, dialect: str, terminator: str = "yield") -> None:
    require(not region.block.args, "a pointwise region takes no arguments")
    *body, last = list(region.block.ops) or [None]
    require(
        last is not None and last.name == f"{dialect}.{terminator}",
        f"this region must end in `{dialect}.{terminator}`",
    )
    for op in body:
        assert op is not None
        require(
            is_scalar_arithmetic(op) or isinstance(op, Pointwise) and op.dialect_name() == dialect,
            f"`{op.name}` cannot stand in this region, which takes `arith`, `math` "
            f"and pointwise `{dialect}` ops",
        )


def results_of(region: Region) -> tuple[SSAValue, ...]:
    """What a single-block region hands to its terminator."""
    terminator = region.block.last_op
    assert terminator is not None
    return tuple(terminator.operands)


class InitialDeclaration(OfField, ABC):
    body = region_def("single_block")

    traits = traits_def(HasParent(ModuleOp), IsolatedFromAbove())
    assembly_format = "$target $body attr-dict"

    def __init__(self, field: str, body: Region) -> None:
        super().__init__(properties={"target": SymbolRefAttr(field)}, regions=[body])

    def verify_(self) -> None:
        self.require_own_dialect()
        verify_pointwise(self.body, self.dialect_name())
        first = next(op for op in declared(self, InitialDeclaration) if op.is_about(self.field))
        require(first is self, f"{self.target} already has an initial value; keep one")


class BoundaryDeclaration(OfField, ABC):
    closure = prop_def(ClosureAttr)
    body = opt_region_def("single_block")

    traits = traits_def(HasParent(ModuleOp), IsolatedFromAbove())
    assembly_format = "$target $closure ($body^)? attr-dict-with-keyword"

    def __init__(self, field: str, closure: Closure, body: Region | None = None) -> None:
        properties = {"target": SymbolRefAttr(field), "closure": ClosureAttr(closure)}
        super().__init__(properties=properties, regions=[body])

    @property
    def sides(self) -> tuple[Side, ...]:
        sides = self.closure.data.sides
        return self.mesh.sides if sides is None else sides

    def verify_(self) -> None:
        self.require_own_dialect()
        if self.body is not None:
            closure = self.closure.data
            require(closure.takes_value, f"a `{closure.kind}` boundary takes no value")
            verify_pointwise(self.body, self.dialect_name())
            require(
                all(op.source != self.target for op in self.body.ops if isinstance(op, Read)),
                f"a condition on {self.target} cannot read {self.target} itself; "
                "give its value or its slope in terms of other things",
            )
        for side in self.sides:
            require(side in self.mesh.sides, f"a {self.mesh.rank}D domain has no side {side}")
            require(
                self.field.boundaries[side] is self,
                f"{self.target} has a second condition on {side}; keep one",
            )


class EquationDeclaration(NamedOnGrid, ABC):
    NOUN: ClassVar[str] = "equation"

    body = region_def("single_block")

    traits = traits_def(SymbolOpInterface(), HasParent(ModuleOp), IsolatedFromAbove())
    assembly_format = "$sym_name `on` $on $body attr-dict"

    def __init__(self, name: str, grid: str, body: Region) -> None:
        super().__init__(
            properties={"sym_name": StringAttr(name), "on": SymbolRefAttr(grid)}, regions=[body]
        )

    def verify_(self) -> None:
        super().verify_()
        verify_pointwise(self.body, self.dialect_name(), "equals")
