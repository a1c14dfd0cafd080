"""The statement instances of a nest and the elements that they touch, as isl sets and maps."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import islpy as isl
from xdsl.ir import Operation

from stencil_opt.dialects import loop
from stencil_opt.dialects.builder import constant_of
from stencil_opt.dialects.loop.indices import spell
from stencil_opt.dialects.symbols import nested

Place = Callable[[int, Sequence[str]], Sequence[object]]
"""A statement's vector in a schedule, from its position in the nest and its iterators."""


def variables(prefix: str, count: int) -> list[str]:
    """Names for isl that no parameter is likely to have."""
    return [f"__{prefix}{position}" for position in range(count)]


def tuple_of(entries: Iterable[object]) -> str:
    return f"[{', '.join(map(str, entries))}]"


class Polyhedra:
    """One nest. Parameters that are constants, or equal to each other, are known to be so."""

    def __init__(self, nest: loop.NestOp) -> None:
        self.nest = nest
        self.names = {value: name for name, value in nest.parameters.items()}
        known = [
            f"{name} = {self.names[value] if number is None else number}"
            for name, value in nest.parameters.items()
            for number in [constant_of(value)]
        ]
        self.context = self.set(f"{{ : {' and '.join(known)} }}")
        self.instances = {
            statement: statement.instances.intersect_params(self.context)
            for statement in nest.statements
        }

    def set(self, text: str) -> isl.Set:
        return self.nest.read_isl(isl.Set, text)

    def map(self, text: str) -> isl.UnionMap:
        return self.nest.read_isl(isl.UnionMap, text)

    def label(self, statement: loop.StatementOp) -> str:
        return self.instances[statement].get_tuple_name() or ""

    def statement(self, label: str | None) -> loop.StatementOp:
        return next(s for s in self.instances if self.label(s) == label)

    def schedule(self, place: Place, leading: Sequence[loop.Mark] = ()) -> loop.Schedule:
        """The dimensions after the `leading` ones are sequential."""
        pieces, length = list[str](), 0
        for position, (statement, instances) in enumerate(self.instances.items()):
            count = instances.dim(isl.dim_type.set)
            iterators = [instances.get_dim_name(isl.dim_type.set, k) or "" for k in range(count)]
            if len(set(iterators) - {"", *self.nest.parameters}) < count:
                iterators = variables("i", count)
            length = len(vector := place(position, iterators))
            pieces.append(f"{self.label(statement)}{tuple_of(iterators)} -> {tuple_of(vector)}")
        marks = (*leading, *[loop.Mark.SEQUENTIAL] * (length - len(leading)))
        return loop.Schedule(f"{{ {'; '.join(pieces)} }}", marks)

    def restricted(self, relation: isl.UnionMap) -> isl.UnionMap:
        """A map from statement instances, for those alone that run."""
        everything = isl.UnionSet("{ }")
        for instances in self.instances.values():
            everything = everything.union(instances)
        return relation.intersect_domain(everything)

    def elements(self, accesses: Sequence[loop.Access], *, wrap_time: bool) -> isl.UnionMap:
        """From each instance to the indices that it uses in these accesses to one array.

        With `wrap_time`, time steps that share a place in memory are the same element.
        """
        pieces = dict.fromkeys(self._piece(access, wrap_time) for access in accesses)
        return self.restricted(self.map(f"{{ {'; '.join(pieces)} }}").coalesce())

    def _piece(self, access: loop.Access, wrap_time: bool) -> str:
        statement = access.statement
        arguments = statement.body.block.args
        iterators = variables("i", len(arguments))
        names = self.names | dict(zip(arguments, iterators, strict=True))
        used = [names[variable] for variable in access.variables]
        indices = [spell(index, used, for_isl=True) for index in access.indices]
        extent = access.array.extent.data
        if wrap_time and extent.has_time_index:
            position = extent.has_level_index
            indices[position] = f"({indices[position]}) mod {extent.slots}"
        return f"{self.label(statement)}{tuple_of(iterators)} -> {tuple_of(indices)}"


def accesses_by_array(root: Operation) -> dict[loop.ArrayOp, list[loop.Access]]:
    accesses: dict[loop.ArrayOp, list[loop.Access]] = {}
    for access in nested(root, loop.Access):
        accesses.setdefault(access.array, []).append(access)
    return accesses


def projection(points: isl.Set, position: int) -> isl.Set:
    """The values that one coordinate takes."""
    later = points.dim(isl.dim_type.set) - position - 1
    leading = points.project_out(isl.dim_type.set, position + 1, later)
    return leading.project_out(isl.dim_type.set, 0, position)


class Witness(NamedTuple):
    """One pair of a relation, to show in a message."""

    source_label: str
    source: str
    target_label: str
    target: str
    parameters: str
    """` with n = 2`, or nothing."""


def witness(relation: isl.UnionMap) -> Witness:
    """The parameters are small and not negative, if the relation holds at such values."""
    pairs = relation.get_map_list().get_at(0)
    points = pairs.wrap().flatten()
    count = points.dim(isl.dim_type.param)
    names = [points.get_dim_name(isl.dim_type.param, k) or "" for k in range(count)]
    flat = points.move_dims(isl.dim_type.set, 0, isl.dim_type.param, 0, count)
    natural = flat
    for position in range(count):
        natural = natural.lower_bound_val(isl.dim_type.set, position, isl.Val(0))
    point = (flat if natural.is_empty() else natural.lexmin()).sample_point()
    values = [
        point.get_coordinate_val(isl.dim_type.set, position).to_python()
        for position in range(flat.dim(isl.dim_type.set))
    ]
    settings = ", ".join(f"{name} = {value}" for name, value in zip(names, values, strict=False))
    split = count + pairs.dim(isl.dim_type.in_)
    return Witness(
        pairs.get_tuple_name(isl.dim_type.in_) or "",
        tuple_of(values[count:split]),
        pairs.get_tuple_name(isl.dim_type.out) or "",
        tuple_of(values[split:]),
        settings and f" with {settings}",
    )
