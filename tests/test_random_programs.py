"""Random nests, compiled for several vector widths and teams, give the reference's bits."""

import itertools
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

from stencil_opt import compiler
from stencil_opt.backends.reference import evaluate
from stencil_opt.dialects.verification import verify
from stencil_opt.frontends.mlir import parse_mlir
from stencil_opt.passes.scf.vectorise import ScfVectorisePass
from stencil_opt.pipeline.plans import plan
from stencil_opt.pipeline.universe import new_context
from stencil_opt.program import Program

SEEDS = range(24)
NESTS = 3
SIZE, GHOSTS = 310, 2
RANKS = {"a": 2, "b": 2, "line": 1, "ring": 2}
"""`ring` has a time index too."""
STEPS = range(2)

Scope = dict[str, int]
"""Values of the iterators, the time step `t` and the run-time size `n`."""


class Index(NamedTuple):
    text: str
    value: Callable[[Scope], int]

    def then(self, text: str, function: Callable[[int], int]) -> "Index":
        return Index(text.format(self.text), lambda scope: function(self.value(scope)))

    def plus(self, other: "Index") -> "Index":
        return Index(f"{self.text} + {other.text}", lambda s: self.value(s) + other.value(s))


def variable(name: str) -> Index:
    return Index(f"%{name}", lambda scope: scope[name])


def constant(number: int) -> Index:
    return Index(str(number), lambda _: number)


class Writer:
    """Writes a program. Each access is shifted so that all its instances stay in the array."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.n = self.random.choice([1, 7, 17, 18, 23])
        self.names = (f"%v{count}" for count in itertools.count())

    def program(self) -> str:
        arrays = [
            f"loop.array @{name} <shapes = [{[SIZE] * rank}], ghosts = {[GHOSTS] * rank}, "
            f"slots = {2 if name == 'ring' else 1}>"
            for name, rank in RANKS.items()
        ]
        lines = [
            *arrays,
            f"loop.array @sums <shapes = [[{NESTS}, {len(STEPS)}]]>",
            "func.func @main() {",
            f'%n = runtime.parameter "n" = {self.n} : index',
            *(f"%c{k} = arith.constant {k} : index" for k in (0, 1, len(STEPS))),
            f"scf.for %t = %c0 to %c{len(STEPS)} step %c1 {{",
            *(line for number in range(NESTS) for line in self.nest(number)),
            "}",
            "func.return",
            "}",
        ]
        return "\n".join(lines)

    def nest(self, number: int) -> list[str]:
        random, total = self.random, next(self.names)
        usual, sums = random.choice([1, 2, 2, 2, 3]), random.random() < 0.35
        body = [
            line
            for label in "STU"[: random.choice([1, 1, 1, 2, 3])]
            for line in self.statement(label, random.choice([usual] * 6 + [0, 1, 2]), sums)
        ]
        if not sums:
            return ["loop.nest (n = %n, t = %t) {", *body, "}"]
        return [
            f"{total} = loop.nest (n = %n, t = %t) -> f64 {{",
            *body,
            "}",
            'loop.nest (t = %t) { loop.statement () in "{ Keep[] : 0 <= t < 2 }" {',
            f"loop.store {total} to @sums[{number}, %t] loop.yield }} }}",
        ]

    def domain(self, iterators: str) -> tuple[list[str], list[Scope]]:
        """Constraints that both isl and Python read, and the instances that meet them."""
        random, constraints = self.random, list[str]()
        # A long row spans two tiles of a wavefront.
        is_long = len(iterators) < 3 and random.random() < 0.15
        for x in iterators:
            if x == "x":
                end = 140 if is_long else random.choice(["n", "n + t", 3, 16, 19])
            else:
                end = random.choice([2, 5, 10] if len(iterators) == 2 else [3, 6])
            constraints.append(f"{random.choice([0, 0, 1, -2])} <= {x} < {end}")
        shapes = [f"({' + '.join([*iterators, 't'])}) % 2 == 0", "t >= 1", "n < 0"]
        if iterators:
            shapes += ["x % 3 == 1", "x % 2 == 0", "(x < 4 or x > 6)"]
        if len(iterators) > 1:
            shapes += ["x <= 3 * y", "x >= y", "x + y < n", shapes[0]]
        constraints += random.sample(shapes, random.choice([0, 0, 1]))
        test = compile(" and ".join(constraints) or "True", "domain", "eval")
        ranges = [range(-2, 140 if x == "x" else 10) for x in iterators]
        scopes = (
            dict(zip(f"t{iterators}", point, strict=True), n=self.n)
            for point in itertools.product(STEPS, *ranges)
        )
        return constraints, [scope for scope in scopes if eval(test, {}, scope)]

    def index(self, iterators: str, axis: int, scopes: Sequence[Scope], odd: float) -> str:
        random = self.random
        index = variable(iterators[-1 - axis]) if axis < len(iterators) else constant(0)
        while random.random() < odd:
            k, odd = random.choice([2, 2, 3, 4]), odd / 2
            index = random.choice(
                [
                    index.then(f"({{}}) * {k}", lambda i, k=k: i * k),
                    index.then("({}) * -1", lambda i: -i),
                    index.then(f"({{}}) floordiv {k}", lambda i, k=k: i // k),
                    index.then("({} + 1) floordiv 2", lambda i: (i + 1) // 2),
                    index.then(f"({{}}) ceildiv {k}", lambda i, k=k: -(-i // k)),
                    index.then(f"({{}}) mod {k + 3}", lambda i, k=k: i % (k + 3)),
                    index.plus(variable(random.choice(f"nt{iterators}"))),
                    variable(random.choice(f"t{iterators}")),
                ]
            )
        values = [index.value(scope) for scope in scopes] or [0]
        lowest, highest = -GHOSTS - min(values), SIZE + GHOSTS - 1 - max(values)
        if lowest > highest:
            return self.index(iterators, axis, scopes, 0)
        shift = min(max(random.choice([-1, 0, 0, 1]), lowest), highest)
        return index.plus(constant(shift)).text

    def statement(self, label: str, depth: int, sums: bool) -> list[str]:
        random, iterators = self.random, "zyx"[3 - depth :]
        constraints, scopes = self.domain(iterators)
        lines: list[str] = []

        def element(array: str, odd: float) -> str:
            step = [f"%t + {random.randint(-1, 1)}"] * (array == "ring")
            point = [self.index(iterators, axis, scopes, odd) for axis in range(RANKS[array])]
            return f"@{array}[{', '.join(step + point)}]"

        def emit(op: str) -> str:
            lines.append(f"{(name := next(self.names))} = {op}")
            return name

        def term() -> str:
            if iterators and random.random() < 0.2:
                whole = emit(f"arith.index_cast %{random.choice(iterators)} : index to i64")
                real = emit(f"arith.sitofp {whole} : i64 to f64")
                size = emit(f"math.absf {real} : f64")
                return random.choice([real, emit(f"math.sqrt {size} : f64")])
            array = target if random.random() < 0.3 else random.choice(list(RANKS))
            is_shared = random.random() < 0.1
            loaded = emit(
                "loop.load @line[%t]" if is_shared else f"loop.load {element(array, 0.3)}"
            )
            if random.random() < (0.7 if is_shared else 0.04):
                opposite = emit(f"arith.negf {loaded} : f64")
                is_less = emit(f"arith.cmpf olt, {loaded}, {opposite} : f64")
                return emit(f"arith.select {is_less}, {opposite}, {loaded} : f64")
            return loaded

        target = random.choice(list(RANKS)) if depth < 2 else random.choice(["a", "b", "ring"])
        value = term()
        for _ in range(random.randint(1, 3)):
            weight = emit(f"arith.constant {random.uniform(-0.3, 0.3):.17e} : f64")
            product = emit(f"arith.mulf {term()}, {weight} : f64")
            left, right = random.sample([value, product], 2)
            kind = random.choice(["addf", "addf", "subf", "subf", "maximumf"])
            value = emit(f"arith.{kind} {left}, {right} : f64")
        for _ in range(random.choice([0, 1] if sums else [1, 1, 1, 2])):
            lines.append(f"loop.store {value} to {element(target, 0.15)}")
        condition = " and ".join(constraints).replace("%", "mod").replace("==", "=") or "true"
        square = emit(f"arith.mulf {value}, {value} : f64") if sums else ""
        return [
            f"loop.statement ({', '.join(f'%{x}' for x in iterators)})",
            f'in "{{ {label}[{", ".join(iterators)}] : {condition} }}" {{',
            *lines,
            f"loop.yield {square} }}",
        ]


@pytest.mark.parametrize("seed", SEEDS)
def test_native_code_gives_the_reference_result(seed: int) -> None:
    module = parse_mlir(new_context(), Writer(seed).program(), "random.mlir")
    numbers = np.random.default_rng(seed)
    given = {name: numbers.uniform(-1, 1, [SIZE] * rank) for name, rank in RANKS.items()}
    written = evaluate(module, **given).fields
    assert written["sums"].any() or any((written[name] != given[name]).any() for name in given)

    passes = plan(module, "auto")
    names = [pass_.name for pass_, _ in passes]
    fixed, scalar = names.index("loop-fix-arithmetic") + 1, names.index(ScfVectorisePass.name)
    compiler.run(passes[:fixed], module)
    expected = evaluate(module, **given).fields
    compiler.run(passes[fixed:scalar], module)
    for lanes in (2, 4, 8):
        ScfVectorisePass(lanes).apply(new_context(), vectorised := module.clone())
        compiler.run(passes[scalar + 1 :], vectorised)
        verify(vectorised)
        binary = compiler.generate(vectorised).binary()
        for threads in (1, 3):
            found, where = Program(binary, threads).run(**given).fields, f"{lanes=}, {threads=}"
            for name, values in written.items():
                np.testing.assert_allclose(found[name], values, 1e-11, 1e-11, err_msg=where)
            differing = [
                name for name in given if found[name].tobytes() != expected[name].tobytes()
            ]
            assert differing == [], where
