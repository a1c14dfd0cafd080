"""A layer-1 program with its names resolved and all its mistakes reported."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from stencil_opt.dialects.geometry import Closure, Placement
from stencil_opt.errors import Location
from stencil_opt.frontends.exaslang import syntax
from stencil_opt.frontends.exaslang.boundaries import Wall, dirichlet, wall
from stencil_opt.frontends.exaslang.domain import single_domain, unit_mesh, with_bounds
from stencil_opt.frontends.exaslang.hints import Hints
from stencil_opt.frontends.exaslang.knowledge import Knowledge
from stencil_opt.frontends.exaslang.meanings import Meanings
from stencil_opt.frontends.exaslang.multigrid import multigrid
from stencil_opt.frontends.exaslang.placements import Meeting, place
from stencil_opt.frontends.exaslang.scope import Scope
from stencil_opt.frontends.exaslang.syntax import Equation, Field, Node, Operator, only


class Solve(NamedTuple):
    request: syntax.Solver
    unknown: Field
    equation: Equation


class Problem:
    def __init__(self, statements: list[Node], knowledge: Knowledge, start: Location) -> None:
        self.knowledge = knowledge
        self.domain = single_domain(only(syntax.Domain, statements), start)
        mesh = unit_mesh(self.domain, knowledge)
        levels = range(mesh.min_level, mesh.max_level + 1)
        self.scope = Scope(only(syntax.Declaration, statements), levels)
        self.hints = Hints(only(syntax.Hint, statements), self.scope, knowledge)
        self.solves = [self._resolve(request) for request in only(syntax.Solver, statements)]
        unknowns = [solve.unknown.name for solve in self.solves]
        self.meanings = Meanings(self.scope, mesh.rank, unknowns)
        self.mesh = with_bounds(mesh, self.domain, self.meanings)
        self.method = multigrid(knowledge, mesh.rank)
        self.walls = {name: wall(each, knowledge) for name, each in self.scope.boundaries.items()}
        self._check_operators()
        self._check_variants()
        self.fields = self._fields_in_order()
        """Each comes after those that its initial and boundary values read."""
        names = [*unknowns, *(field.name for field in self.fields)]
        self.placements = place(names, self.hints.placements, self._meetings())
        for solve in self.solves:
            self._check_unknown(solve)
            self._check_coarse_levels(solve)

    def _resolve(self, request: syntax.Solver) -> Solve:
        (field, equation), *others = request.unknowns
        if others:
            raise others[0].field.error(
                "several unknowns in one solver are not supported; "
                "if they are not coupled, generate a solver for each"
            )
        return Solve(
            request,
            self.scope.find(self.hints.as_declared(field), Field),
            self.scope.find(self.hints.as_declared(equation), Equation),
        )

    def _check_operators(self) -> None:
        for operator in self.scope.all(Operator):
            if not self.scope.is_on_all_levels(operator):
                raise operator.error(
                    "an operator for only some levels is not supported; "
                    f"declare `{operator.name}` once, without `@`"
                )
            self.meanings.of(operator.body)

    def _check_variants(self) -> None:
        """The values for coarser levels are never used, but a mistake in one still counts."""
        for field in self.scope.all(Field):
            self._reads(*(variant.initial for variant in self.scope.variants(field)))
        for boundary in self.scope.boundaries.values():
            walls = (wall(variant, self.knowledge) for variant in self.scope.variants(boundary))
            self._reads(*(each.value for each in walls if each))

    def _reads(self, *values: Node | None) -> frozenset[str]:
        meanings = (self.meanings.of_value(value) for value in values if value is not None)
        return frozenset().union(*(meaning.fields for meaning in meanings))

    def _values_of(self, field: Field) -> list[Node]:
        condition = self.walls.get(field.name)
        return [value for value in (field.initial, condition and condition.value) if value]

    def _fields_in_order(self) -> list[Field]:
        fields = {field.name: field for field in self.scope.all(Field)}
        reads = {name: sorted(self._reads(*self._values_of(f))) for name, f in fields.items()}
        try:
            return [fields[name] for name in TopologicalSorter(reads).static_order()]
        except CycleError as error:
            cycle = error.args[1][::-1]
            value = next(v for v in self._values_of(fields[cycle[0]]) if cycle[1] in self._reads(v))
            raise value.error(
                f"the value of `{cycle[0]}` depends on itself ({' reads '.join(cycle)}); "
                "use coordinates or other fields"
            ) from None

    def _meetings(self) -> Iterator[Meeting]:
        for equation in self.scope.all(Equation):
            yield Meeting(equation, self._reads(equation.lhs, equation.rhs))
        for field in self.fields:
            for value in self._values_of(field):
                yield Meeting(value, self._reads(value) | {field.name})

    def _check_unknown(self, solve: Solve) -> None:
        request, unknown, equation = solve
        name, where = unknown.name, request.unknowns[0].field
        if name not in self._reads(equation.lhs, equation.rhs):
            raise where.error(
                f"`{name}` does not occur in `{equation.name}`; name a field that does"
            )
        if name not in self.walls:
            start = f"{name} ∈ ∂{self.domain.name}"
            raise where.error(
                f"`{name}` has no boundary condition; add `{start} = 0` or `{start} = Neumann`"
            )
        if self.walls[name] is None:
            if self.placements[name] is Placement.CELL:
                raise self.scope.boundaries[name].condition.error(
                    "`None` is not supported for an unknown on cells; give a value or `Neumann`"
                )
            # No sweep visits the boundary nodes, so they keep their initial values.
            self.walls[name] = dirichlet(unknown.initial, self.knowledge)

    def _check_coarse_levels(self, solve: Solve) -> None:
        """Coarse levels solve for the error, so only right sides and wall values may differ."""
        _, unknown, equation = solve
        boundary = self.scope.boundaries[unknown.name]
        closure = _closure(wall(boundary, self.knowledge))
        for other in self.scope.variants(boundary):
            if _closure(wall(other, self.knowledge)) != closure:
                raise other.error(_differs_by_level("kind of boundary condition", unknown))
        terms = self._terms_with(unknown, equation)
        for other in self.scope.variants(equation):
            if self._terms_with(unknown, other) != terms:
                raise other.error(_differs_by_level("operator", equation))
        for name in sorted(self._reads(*(term for _, term in terms)) - {unknown.name}):
            if not self.scope.is_on_all_levels(coefficient := self.scope.names[name]):
                raise coefficient.error(_differs_by_level("coefficient", coefficient))

    def _terms_with(self, unknown: Field, equation: Equation) -> list[tuple[bool, Node]]:
        """Each with whether it is subtracted once it stands on the left."""
        return [
            (term.is_inverse != is_right, term.operand)
            for is_right, side in ((False, equation.lhs), (True, equation.rhs))
            for term in syntax.terms_of(side)
            if unknown.name in self._reads(term.operand)
        ]


def _closure(condition: Wall | None) -> Closure | None:
    return condition and condition.closure


def _differs_by_level(what: str, declaration: syntax.Declaration) -> str:
    return (
        f"a different {what} on coarser levels is not supported; "
        f"declare `{declaration.name}` once, without `@`"
    )
