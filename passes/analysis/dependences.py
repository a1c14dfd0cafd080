"""Which statement instances must keep their order, and whether a schedule keeps it."""

from collections.abc import Sequence
from typing import NamedTuple

import islpy as isl

from stencil_opt.dialects import loop
from stencil_opt.dialects.locations import location_of
from stencil_opt.dialects.loop import Mark, Schedule
from stencil_opt.dialects.symbols import name_of
from stencil_opt.errors import DependenceError
from stencil_opt.passes.analysis.accesses import (
    Polyhedra,
    accesses_by_array,
    tuple_of,
    variables,
    witness,
)


class Dependence(NamedTuple):
    """Pairs of instances that touch one element, the earlier first, and what each does to it."""

    array: loop.ArrayOp
    first: str
    second: str
    pairs: isl.UnionMap


def written_order(nest: Polyhedra) -> Schedule:
    """The order that defines what the nest means."""
    depth = max(len(statement.body.block.args) for statement in nest.instances)
    return nest.schedule(lambda position, i: [position, *i, *[0] * (depth - len(i))])


class Dependences:
    """Memory-based: any two touches of an element count, if one of them is a write."""

    def __init__(self, nest: Polyhedra) -> None:
        self.nest = nest
        order = nest.map(written_order(nest).map)
        earlier = order.lex_lt_union_map(order)
        self.all: list[Dependence] = []
        for array, accesses in accesses_by_array(nest.nest).items():
            if not (stores := [op for op in accesses if isinstance(op, loop.StoreOp)]):
                continue
            loads = [op for op in accesses if isinstance(op, loop.LoadOp)]
            touches = {
                "writes": nest.elements(stores, wrap_time=True),
                "reads": nest.elements(loads, wrap_time=True),
            }
            for first, second in (("writes", "reads"), ("reads", "writes"), ("writes", "writes")):
                pairs = touches[first].apply_range(touches[second].reverse()).intersect(earlier)
                if not pairs.is_empty():
                    self.all.append(Dependence(array, first, second, pairs))

    def violated_by(self, schedule: Schedule) -> Dependence | None:
        """The pairs of one dependence that the schedule may run out of order, if there are any."""
        if not self.all:
            return None
        order = self.nest.map(schedule.map)
        unordered = order.apply_range(_unordered(schedule.marks)).apply_range(order.reverse())
        for dependence in self.all:
            if not (pairs := dependence.pairs.intersect(unordered)).is_empty():
                return dependence._replace(pairs=pairs)
        return None

    def check(self, schedule: Schedule) -> None:
        if (broken := self.violated_by(schedule)) is None:
            return
        fault, remedy = "may run them at the same time", "mark that dimension sequential"
        in_order = Schedule(schedule.map, (Mark.SEQUENTIAL,) * len(schedule.marks))
        if swapped := self.violated_by(in_order):
            broken = swapped
            fault, remedy = "runs them the other way round", "reorder or skew it, or leave it out"
        pair = witness(broken.pairs)
        first = self._describe(pair.source_label, pair.source)
        second = self._describe(pair.target_label, pair.target)
        raise DependenceError(
            f"{first} {broken.first} an element of @{name_of(broken.array)} that {second} then "
            f"{broken.second}{pair.parameters}, but the schedule {fault}; {remedy}",
            location_of(self.nest.nest),
        )

    def _describe(self, label: str, iterators: str) -> str:
        where = location_of(self.nest.statement(label))
        return f"{label}{iterators}" + (f" (line {where.line})" if where else "")


def _unordered(marks: Sequence[Mark]) -> isl.UnionMap:
    """Pairs (a, b) of distinct places in a schedule where a need not end before b starts."""
    a, b = variables("a", len(marks)), variables("b", len(marks))
    cases: list[str] = []
    for depth, mark in enumerate(marks):
        if mark is Mark.SEQUENTIAL:
            here = f"{a[depth]} > {b[depth]}"
        elif mark is Mark.DOACROSS:
            overtakes = f"{a[depth]} < {b[depth]} and {a[depth + 1]} > {b[depth + 1]}"
            here = f"({a[depth]} > {b[depth]} or ({overtakes}))"
        else:
            here = f"{a[depth]} != {b[depth]}"
        cases.append(" and ".join([*(f"{a[k]} = {b[k]}" for k in range(depth)), here]))
    condition = " or ".join(f"({case})" for case in cases) or "false"
    return isl.UnionMap(f"{{ {tuple_of(a)} -> {tuple_of(b)} : {condition} }}")
