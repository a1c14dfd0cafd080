"""Every pass keeps a program's results, leaves sound IR, and does what its contract says."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from xdsl.dialects.builtin import FileLineColLoc, ModuleOp
from xdsl.printer import Printer

import stencil_opt as so
from stencil_opt import compiler
from stencil_opt.backends.reference import Evaluation, evaluate
from stencil_opt.dialects.verification import verify
from stencil_opt.files import Sources
from stencil_opt.frontends.mlir import parse_mlir
from stencil_opt.passes import facts
from stencil_opt.pipeline.plans import observe, our_contracts, plan
from stencil_opt.pipeline.universe import UNIVERSE, new_context

HERE = Path(__file__).parent
PASSES = sorted(UNIVERSE.all_passes)

ROUND_OFF, CONVERGED = 1e-11, 1e-7
TOLERANCES = {
    "continuous-discretise": ROUND_OFF,
    "discrete-expand-stencils": ROUND_OFF,
    "loop-fix-arithmetic": ROUND_OFF,
    "solver-build-coarse-solver": ROUND_OFF,
    "solver-build-multigrid": CONVERGED,
    "solver-build-time-loop": ROUND_OFF,
    "solver-expand-smoothers": ROUND_OFF,
    "solver-expand-transfers": ROUND_OFF,
    "solver-to-loop": ROUND_OFF,
}
"""The passes that may round differently. All others must keep every bit."""
REORDER_SUMS = {"loop-schedule", "loop-to-parallel", "parallel-to-threads", "scf-vectorise"}
"""These need not keep the bits that a sum feeds, as in a Krylov method."""
PROPERTIES = {facts.ARITHMETIC_FIXED, facts.CLEAN, facts.LAID_OUT, facts.SCHEDULED}
"""A pass that provides one of these makes it hold. Other facts say that there may be some ops."""


@dataclass
class Case:
    """A file of `programs/`, with some of its text replaced and some of its keys set."""

    file: str
    edits: Mapping[str, str]
    settings: Mapping[str, object]

    def parse(self) -> ModuleOp:
        path = HERE / "programs" / self.file
        text = path.read_text("utf-8")
        for old, new in self.edits.items():
            assert old in text
            text = text.replace(old, new)
        return compiler.read([str(path)], Sources({str(path): text}), self.settings)


def case(file: str, edits: Mapping[str, str] | None = None, **settings: object) -> Case:
    return Case(file, edits or {}, settings)


CELLS = {"at = node": "at = cell"}
SECOND_ORDER_WALLS = {"order = 1, sides": "order = 2, sides"}
FOURTH_ORDER = {"<order = 2>": "<order = 4>"}
WAVE = {"degree = 1": "degree = 2"}

# At and below the loop layer the reference takes one point at a time, so only these few
# are followed through every pass.
THROUGH_ALL_PASSES = {
    "nests": case("nests.mlir"),
    "heat": case("heat.mlir"),
    "rod-order-4": case("rod.mlir", FOURTH_ORDER | {"max_level = 2": "max_level = 1"}),
    "square": case("square.exa1", domain_fragmentLength_y=1, solver_smoother_numPre=1),
}
CASES = THROUGH_ALL_PASSES | {
    "rod": case("rod.mlir"),
    "rod-one-level": case("rod.mlir", {"min_level = 0": "min_level = 2"}),
    "rod-cells-order-4": case("rod.mlir", CELLS | FOURTH_ORDER),
    "rod-walls-2": case("rod.mlir", SECOND_ORDER_WALLS | {"[3]": "[1]"}),
    "rod-cells-walls-2": case("rod.mlir", CELLS | SECOND_ORDER_WALLS | {"[3]": "[1]"}),
    "plate": case("plate.mlir"),
    "plate-cells": case("plate.mlir", CELLS),
    "plate-cells-walls-2": case("plate.mlir", CELLS | SECOND_ORDER_WALLS),
    "box-8-way": case("box.exa1", solver_smoother_coloring="8-way"),
    "box-cells-neumann": case(
        "box.exa1", {"on Node": "on Cell", "x + y * z": "Neumann"}, maxLevel=1
    ),
    "red-black-minres": case(
        "square.exa1", minLevel=1, solver_smoother_coloring="red-black", solver_cgs="MinRes"
    ),
    "jacobi-conjugate-residual": case(
        "square.exa1", minLevel=1, solver_smoother_jacobiType=True, solver_cgs="ConjugateResidual"
    ),
    "4-way-jacobi-smoother": case(
        "square.exa1",
        minLevel=1,
        solver_smoother_coloring="4-way",
        solver_smoother_jacobiType=True,
        solver_cgs="Smoother",
    ),
    "9-way-damped-restarts": case(
        "square.exa1",
        minLevel=1,
        solver_smoother_coloring="9-way",
        solver_smoother_damping=1.1,
        solver_cgs_restart=True,
        solver_cgs_restartAfter=2,
    ),
    **{f"heat-{n}-steps": case("heat.mlir", steps=n) for n in (0, 1, 4)},
    **{f"wave-{n}-steps": case("heat.mlir", WAVE, steps=n) for n in (0, 1, 2, 3, 7)},
    "heat-cells-order-4": case("heat.mlir", CELLS | FOURTH_ORDER),
    "system": case("system.mlir"),
    "system-cells": case("system.mlir", CELLS),
    "system-walls-read-a-later-unknown": case(
        "system.mlir", {"@u in @wave, @v in @diffusion": "@v in @diffusion, @u in @wave"}
    ),
    "system-only-walls-read-the-wave": case(
        "system.mlir", {"%source = continuous.value @u": "%source = continuous.value @v"}
    ),
    "system-driven-by-acceleration": case(
        "system.mlir",
        {
            "%source = continuous.value @u": "%source = continuous.time_derivative @u <degree = 2>",
            "solver.evolve @v in @diffusion dt %dt steps %more": "",
        },
    ),
    "system-moving-walls": case(
        "system.mlir", {"neumann>": "neumann> { %t = continuous.time continuous.yield %t }"}
    ),
    "chain": case("chain.mlir"),
    "chain-cells": case("chain.mlir", CELLS),
}


def text_of(module: ModuleOp) -> str:
    Printer(text := io.StringIO()).print_op(module)
    return text.getvalue()


@dataclass
class Stage:
    """A program, as some pass has left it."""

    after: str
    module: ModuleOp

    @cached_property
    def text(self) -> str:
        return text_of(self.module)

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self.module)


@cache
def stages(name: str) -> list[Stage]:
    found = [Stage("parsing", CASES[name].parse())]
    for pass_, _ in plan(found[0].module, "auto"):
        if pass_.name == "solver-to-loop" and name not in THROUGH_ALL_PASSES:
            break
        pass_.apply(new_context(), module := found[-1].module.clone())
        found.append(Stage(pass_.name, module))
    return found


def changes(pass_: str, names: Mapping[str, Case]) -> list[tuple[str, Stage, Stage]]:
    steps = ((name, *pair) for name in names for pair in pairwise(stages(name)))
    found = [(name, a, b) for name, a, b in steps if b.after == pass_ and a.text != b.text]
    assert found, f"add a program on which {pass_} changes something"
    return found


def assert_agree(
    found: Mapping[str, np.ndarray],
    expected: Mapping[str, np.ndarray],
    tolerance: float,
    where: str,
) -> None:
    assert found.keys() == expected.keys(), where
    for name, values in expected.items():
        assert np.isfinite(values).all() and values.any(), f"@{name} of {where} shows nothing"
        np.testing.assert_allclose(
            found[name], values, 0, tolerance * np.abs(values).max(), err_msg=f"@{name} of {where}"
        )
        assert tolerance or found[name].tobytes() == values.tobytes(), f"@{name} of {where}"


def first_residuals(output: str) -> list[float]:
    """The solution is the same for any method that converges; these show that the method is."""
    return [float(norm) for norm in re.findall(r"after [12] iterations is (\S+)", output)]


def assert_same_method(found: str, expected: str, where: str) -> None:
    residuals = pytest.approx(first_residuals(expected), rel=1e-4, abs=1e-11)
    assert first_residuals(found) == residuals, where


@pytest.mark.parametrize("pass_", PASSES)
def test_pass_keeps_results(pass_: str) -> None:
    for name, before, after in changes(pass_, CASES):
        tolerance = TOLERANCES.get(pass_, 0.0)
        if pass_ in REORDER_SUMS and "solver.solve" in stages(name)[0].text:
            tolerance = ROUND_OFF
        assert_agree(after.evaluation.fields, before.evaluation.fields, tolerance, name)
        assert after.evaluation.failures == [], name
        if "solver.solve" not in before.text:
            assert_same_method(after.evaluation.output, before.evaluation.output, name)


@pytest.mark.parametrize("pass_", PASSES)
def test_pass_leaves_sound_ir(pass_: str) -> None:
    for name, _, after in changes(pass_, THROUGH_ALL_PASSES):
        verify(after.module)
        assert text_of(parse_mlir(new_context(), after.text, name)) == after.text


@pytest.mark.parametrize("pass_", PASSES)
def test_pass_keeps_source_locations(pass_: str) -> None:
    for name, _, after in changes(pass_, CASES):
        ops = (op for top in after.module.ops for op in top.walk())
        assert {op.name for op in ops if not isinstance(op.location, FileLineColLoc)} == set(), name


@pytest.mark.parametrize("pass_", PASSES)
def test_pass_keeps_its_contract(pass_: str) -> None:
    contracts = our_contracts()
    contract = contracts[pass_]
    for name, *pair in changes(pass_, CASES):
        before, after = (observe(stage.module, contracts.values()) for stage in pair)
        assert not before & contract.forbids, name
        assert not after & contract.removes, name
        assert after - before - PROPERTIES <= contract.provides, name
        assert contract.after(before) & PROPERTIES <= after, name


@pytest.mark.parametrize("pass_", PASSES)
def test_pass_has_a_lit_test(pass_: str) -> None:
    path = pass_.replace("-", "/", 1).replace("-", "_")
    assert f"-p {pass_}" in (HERE.parent / f"lit/passes/{path}.mlir").read_text().replace("'", "")


@pytest.mark.parametrize("name", CASES)
def test_native_code_agrees_with_the_reference(name: str, capsys: pytest.CaptureFixture) -> None:
    first, *_, last = stages(name)
    found = so.compile(last.module, threads=2).run().fields
    assert_agree(found, first.evaluation.fields, CONVERGED, name)
    assert_agree(found, last.evaluation.fields, ROUND_OFF, name)
    assert_same_method(capsys.readouterr().out, last.evaluation.output, name)
