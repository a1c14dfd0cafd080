"""From a checked layer-1 program to a module. Nothing here can fail."""

from collections.abc import Callable, Iterator

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region

from stencil_opt.dialects import continuous
from stencil_opt.dialects.builder import Builder, Op, Values, isolated_region
from stencil_opt.dialects.locations import as_attribute
from stencil_opt.dialects.solver import SolveOp
from stencil_opt.dialects.symbols import unused_name
from stencil_opt.errors import Location
from stencil_opt.frontends.exaslang.pointwise import PointwiseBuilder
from stencil_opt.frontends.exaslang.problem import Problem
from stencil_opt.frontends.exaslang.syntax import Declaration, Equation, Field, Node


def lower(problem: Problem) -> ModuleOp:
    name = problem.domain.name
    domain = _unused_name("Omega", problem) if name == "Ω" else name
    # A grid that is larger than memory is reported at this op.
    size = problem.knowledge.location("maxLevel") or problem.domain.location
    ops: list[Operation] = [_located(continuous.DomainOp(domain, problem.mesh), size)]
    for field in problem.fields:
        ops += _field(field, domain, problem)
    for equation in problem.scope.all(Equation):
        body = _region(equation, [equation.lhs, equation.rhs], continuous.EqualsOp, problem)
        op = continuous.EquationOp(problem.hints.renamed(equation.name), domain, body)
        ops.append(_located(op, equation.location))
    return _located(ModuleOp([*ops, _entry_point(problem)]), problem.domain.location)


def _field(field: Field, domain: str, problem: Problem) -> Iterator[Operation]:
    def unless_zero(value: Node | None) -> Region | None:
        if value is None or problem.meanings.of(value).constant == 0:
            return None
        return _region(field, [value], continuous.YieldOp, problem)

    name = problem.hints.renamed(field.name)
    function = continuous.FunctionOp(name, domain, problem.placements[field.name])
    yield _located(function, field.location)
    if (initial := unless_zero(field.initial)) is not None:
        yield _located(continuous.InitialOp(name, initial), field.location)
    if (wall := problem.walls.get(field.name)) is not None:
        boundary = continuous.BoundaryOp(name, wall.closure, unless_zero(wall.value))
        yield _located(boundary, problem.scope.boundaries[field.name].location)


def _region(
    owner: Declaration, values: list[Node], terminator: Callable[..., Operation], problem: Problem
) -> Region:
    def body(builder: Builder) -> Values:
        pointwise = PointwiseBuilder(builder, problem)
        scheme = problem.hints.scheme(owner.name, problem.hints.default_scheme)
        return [pointwise.value(value, scheme).ssa for value in values]

    return isolated_region(as_attribute(values[0].location), body, terminator)


def _entry_point(problem: Problem) -> func.FuncOp:
    renamed = problem.hints.renamed
    solves = [
        _located(
            SolveOp(renamed(unknown.name), renamed(equation.name), problem.method), request.location
        )
        for request, unknown, equation in problem.solves
    ]
    location = (problem.solves[0].request if solves else problem.domain).location
    body = Region(Block([*solves, _located(func.ReturnOp(), location)]))
    return _located(func.FuncOp(_unused_name("main", problem), ((), ()), body), location)


def _unused_name(wanted: str, problem: Problem) -> str:
    return unused_name(wanted, set(map(problem.hints.renamed, problem.scope.names)))


def _located(op: Op, location: Location) -> Op:
    op.location = as_attribute(location)
    return op
