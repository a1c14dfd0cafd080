"""The schedule check gives the verdict of enumerating every pair of statement instances."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import islpy as isl
import pytest
from xdsl.dialects.builtin import ModuleOp

import stencil_opt as so
from stencil_opt.dialects import loop
from stencil_opt.dialects.symbols import nested
from stencil_opt.frontends.mlir import parse_mlir
from stencil_opt.pipeline.universe import new_context

Point = tuple[int, ...]
Instance = tuple[str, Point]

SLOTS = {"a": 1, "b": 1, "u": 2, "v": 3}
PARAMETERS = range(2)
"""The values of the run-time parameter `n` at which the statements have instances."""


class Index(NamedTuple):
    """`(weights . (i, j, n) + offset) operation divisor`"""

    weights: Point
    offset: int = 0
    operation: str = "floordiv"
    divisor: int = 1

    def __call__(self, point: Point, n: int) -> int:
        total = sum(w * x for w, x in zip(self.weights, (*point, n), strict=True)) + self.offset
        return total % self.divisor if self.operation == "mod" else total // self.divisor

    def text(self, sigil: str) -> str:
        names = [*"ij"[: len(self.weights) - 1], "n"]
        terms = [f"{w} * {sigil}{x}" for w, x in zip(self.weights, names, strict=True) if w]
        total = " + ".join([*terms, str(self.offset)])
        if self.divisor == 1:
            return total
        if self.operation == "floordiv" and not sigil:
            return f"floor(({total}) / {self.divisor})"
        return f"({total}) {self.operation} {self.divisor}"


class Access(NamedTuple):
    writes: bool
    array: str
    step: Index
    point: Sequence[Index]

    def element(self, point: Point, n: int) -> tuple[object, ...]:
        slot = self.step(point, n) % SLOTS[self.array]
        return self.array, slot, *(index(point, n) for index in self.point)

    def text(self, number: int) -> str:
        indices = [self.step] * (SLOTS[self.array] > 1) + [*self.point]
        element = f"@{self.array}[{', '.join(index.text('%') for index in indices)}]"
        return (
            f"loop.store %one to {element}" if self.writes else f"%{number} = loop.load {element}"
        )


class Statement(NamedTuple):
    label: str
    sizes: Point
    colour: Index
    """The instances are those at which this is 0."""
    accesses: Sequence[Access]
    place: Sequence[Index]

    @property
    def iterators(self) -> str:
        return "ij"[: len(self.sizes)]

    @property
    def instance(self) -> str:
        return f"{self.label}[{', '.join(self.iterators)}]"

    def points(self, n: int) -> list[Point]:
        return [p for p in itertools.product(*map(range, self.sizes)) if self.colour(p, n) == 0]

    def text(self) -> str:
        box = [f"0 <= {x} < {size}" for x, size in zip(self.iterators, self.sizes, strict=True)]
        conditions = [*box, f"0 <= n < {len(PARAMETERS)}", f"{self.colour.text('')} = 0"]
        body = "\n".join(access.text(k) for k, access in enumerate(self.accesses))
        return f"""loop.statement ({", ".join(f"%{x}" for x in self.iterators)})
            in "{{ {self.instance} : {" and ".join(conditions)} }}" {{ {body} loop.yield }}"""


def axis(depth: int, position: int, offset: int = 0, weight: int = 1) -> Index:
    """One iterator; a constant if the statement has no such iterator."""
    return Index((*(weight * (k == position) for k in range(depth)), 0), offset)


def random_access(random: Random, depth: int, writes: bool) -> Access:
    def index(position: int) -> Index:
        plain = axis(depth, position, random.choice([-1, 0, 0, 0, 1]))
        weights = tuple(random.randint(-1, 2) for _ in range(depth + 1))
        odd = Index(weights, 1, *random.choice([("floordiv", 1), ("floordiv", 2), ("mod", 3)]))
        return odd if random.random() < 0.12 else plain

    step = Index((*[0] * depth, random.randint(0, 1)), random.randint(-1, 2))
    return Access(writes, random.choice("aaabuuv"), step, [index(0), index(1)])


def random_nest(random: Random) -> tuple[list[Statement], list[str]]:
    """The schedule is one to one, since it holds each iterator and the statement's position."""
    depths = [random.choice([0, 1, 2, 2, 2]) for _ in range(random.choice([1, 1, 2, 3]))]
    dimensions = ["i", "j"] if random.random() < 0.7 else ["j", "i"]
    if len(depths) > 1:
        dimensions.insert(random.randint(0, 2), "position")
    dimensions[:0] = random.choice([[], [], ["colour"], ["diagonal"], ["tile i", "tile j"]])
    signs = [random.choice([1, 1, 1, -1]) for _ in range(3)]
    skew = random.randint(0, 2)

    def statement(position: int, depth: int) -> Statement:
        def mixed(i: int, j: int, n: int = 0) -> Point:
            return (*(i, j)[:depth], n)

        places = {
            "i": axis(depth, 0, random.choice([0, 0, position]), signs[0]),
            "j": axis(depth, 1, weight=signs[1]),
            "position": axis(depth, 2, signs[2] * position),
            "colour": Index(mixed(1, 1), 0, "mod", 2),
            "diagonal": Index(mixed(skew, 1)),
            "tile i": Index(mixed(1, 0), divisor=2),
            "tile j": Index(mixed(skew, 1), divisor=2),
        }
        colours = [Index(mixed(0, 0))] * 3 + [Index(mixed(1, 1, -1), 0, "mod", 2)]
        writes = [False] * random.randint(1, 3) + [True] * random.choice([0, 1, 1, 1, 1, 2])
        return Statement(
            "STU"[position],
            tuple(random.randint(2, 4) for _ in range(depth)),
            random.choice(colours),
            [random_access(random, depth, flag) for flag in writes],
            [places[dimension] for dimension in dimensions],
        )

    marks = ["sequential"] * len(dimensions)
    shared = random.randrange(len(marks))
    marks[shared] = random.choice(["sequential", "parallel", "doacross", "doacross"])
    if marks[-1] == "doacross":
        marks[-1] = "parallel"
    elif marks[-2] != "doacross" and random.random() < 0.4:
        marks[-1] = "vector"
    return [statement(*pair) for pair in enumerate(depths)], marks


def program(statements: Sequence[Statement], marks: Sequence[str] | None) -> ModuleOp:
    arrays = (f"loop.array @{a} <shapes = [[9, 9]], slots = {count}>" for a, count in SLOTS.items())
    pieces = (f"{s.instance} -> [{', '.join(i.text('') for i in s.place)}]" for s in statements)
    schedule = f'schedule <map = "{{ {"; ".join(pieces)} }}", marks = [{", ".join(marks or ())}]>'
    text = f"""{" ".join(arrays)}
        func.func @f(%n: index, %one: f64) {{
          loop.nest (n = %n) fixed {schedule if marks else ""} {{
            {" ".join(statement.text() for statement in statements)}
          }}
          func.return
        }}"""
    return parse_mlir(new_context(), text, "random.mlir")


def conflicts(statements: Sequence[Statement], n: int) -> Iterator[tuple[Instance, Instance, str]]:
    """Instances in their written order that touch one element of an array, one by writing it."""
    touches = [
        ((s.label, point), [(access.element(point, n), access.writes) for access in s.accesses])
        for s in statements
        for point in s.points(n)
    ]
    for (first, early), (second, late) in itertools.combinations(touches, 2):
        for (element, writes), (other, overwrites) in itertools.product(early, late):
            if element == other and (writes or overwrites):
                yield first, second, str(element[0])


def ends_before(a: Sequence[int], b: Sequence[int], marks: Sequence[str]) -> bool:
    depth = next(k for k in range(len(marks)) if a[k] != b[k])
    if marks[depth] == "doacross":
        return a[depth] < b[depth] and a[depth + 1] <= b[depth + 1]
    return marks[depth] == "sequential" and a[depth] < b[depth]


def violations(statements: Sequence[Statement], marks: Sequence[str]) -> set[tuple[object, ...]]:
    places = {s.label: s.place for s in statements}

    def place(instance: Instance, n: int) -> list[int]:
        return [index(instance[1], n) for index in places[instance[0]]]

    return {
        (first, second, array, n)
        for n in PARAMETERS
        for first, second, array in conflicts(statements, n)
        if not ends_before(place(first, n), place(second, n), marks)
    }


def blamed(message: str) -> tuple[object, ...]:
    first, second = (
        (label, tuple(map(int, re.findall(r"\d+", point))))
        for label, point in re.findall(r"(\w)\[(.*?)\]", message)
    )
    (array,), (n,) = re.findall(r"@(\w)", message), re.findall(r"n = (\d)", message)
    return first, second, array, int(n)


@pytest.mark.parametrize("batch", range(4))
def test_verdict_and_blame_agree_with_enumeration(batch: int) -> None:
    seen = Counter[tuple[str, bool]]()
    for seed in range(100 * batch, 100 * batch + 100):
        statements, marks = random_nest(Random(seed))
        expected = violations(statements, marks)
        try:
            so.lower(program(statements, marks), "loop-schedule")
        except so.DependenceError as error:
            assert blamed(error.message) in expected, f"seed {seed}"
            if "other way round" in error.message:
                in_order = ["sequential"] * len(marks)
                assert blamed(error.message) in violations(statements, in_order), f"seed {seed}"
        else:
            assert not expected, f"seed {seed}"
        if any(conflicts(statements, 0)):
            seen.update((mark, not expected) for mark in marks)
    assert len(seen) == 2 * len(loop.Mark), "each mark must be both accepted and refused"


@pytest.mark.parametrize("batch", range(2))
def test_chosen_schedules_keep_every_dependence(batch: int) -> None:
    for seed in range(40 * batch, 40 * batch + 40):
        statements, _ = random_nest(Random(seed))
        (nest,) = nested(so.lower(program(statements, None), "loop-schedule"), loop.NestOp)
        assert nest.schedule is not None
        schedule = nest.schedule.data
        for n in PARAMETERS:
            for first, second, _ in conflicts(statements, n):
                a, b = (scheduled(nest, schedule, instance) for instance in (first, second))
                assert ends_before(a, b, schedule.marks), f"seed {seed}"


def scheduled(nest: loop.NestOp, schedule: loop.Schedule, instance: Instance) -> list[int]:
    label, point = instance
    source = isl.UnionSet(f"{{ {label}{list(point)} }}")
    place = source.apply(nest.read_isl(isl.UnionMap, schedule.map)).sample_point()
    dimensions = range(len(schedule.marks))
    return [place.get_coordinate_val(isl.dim_type.set, k).to_python() for k in dimensions]
