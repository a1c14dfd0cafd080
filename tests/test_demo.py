"""The demo prints ExaStencils' residuals, from its source and from the IR of every layer."""

import re

import numpy as np
import pytest

import stencil_opt as so
from stencil_opt.commands import opt

RESIDUALS = [2.10181e06, 25710.3, 783.786, 27.416, 1.07376, 0.0465128, 0.00218577, 0.000109232]
LAYERS = ["continuous", "discrete", "solver", "loop", "parallel", "scf"]


@pytest.fixture
def run(capsys):
    def output_and_fields(*program, **options):
        fields = so.compile(*program, **options).run().fields
        return capsys.readouterr().out, fields

    return output_and_fields


@pytest.fixture
def ir_at(capsys):
    def printed(layer, *arguments):
        assert opt.main([*map(str, arguments), "--stop-at", layer]) == 0
        return capsys.readouterr().out

    return printed


def test_residuals_and_solution(demo, run):
    output, fields = run(demo)
    first, *lines = output.splitlines()
    assert first == "Starting residual: 2.10181e+06 "
    pattern = r"Residual after (\d+) iterations is (\S+) --- convergence factor is (\S+) "
    rows = [re.fullmatch(pattern, line).groups() for line in lines]
    counts, norms, factors = np.array(rows, float).T
    assert list(counts) == [1, 2, 3, 4, 5, 6, 7]
    assert list(norms[:5]) == RESIDUALS[1:6]
    assert [f"{norm:.3g}" for norm in norms[5:]] == [f"{norm:.3g}" for norm in RESIDUALS[6:]]
    np.testing.assert_allclose(factors, np.divide(RESIDUALS[1:], RESIDUALS[:-1]), rtol=1e-3)

    x, y = np.meshgrid(*[np.linspace(0, 1, 257)] * 2, indexing="ij")
    assert abs(fields["u"] - (np.cos(np.pi * x) - np.sin(2 * np.pi * y))).max() < 5e-5


def test_under_testing_only_the_numbers_are_printed(demo, run):
    output, _ = run(demo, set={"testing_enabled": True, "solver_targetResReduction": 1e-6})
    assert output.split() == ["2.102e+06", "2.571e+04", "783.8", "27.42", "1.074"]


@pytest.mark.parametrize("layer", LAYERS)
def test_printed_ir_runs_to_the_same_output(demo, layer, ir_at, run, write):
    text = ir_at(layer, demo)
    higher = LAYERS[: LAYERS.index(layer)]
    # Solver ops work on discrete declarations, so those stay until the loop layer.
    gone = [name for name in higher if (name, layer) != ("discrete", "solver")]
    assert f" {layer}." in text
    assert not any(f" {name}." in text for name in gone)
    output, fields = run(write("demo.mlir", text))
    expected_output, expected = run(demo)
    assert output == expected_output
    np.testing.assert_array_equal(fields["u"], expected["u"])


@pytest.mark.parametrize("layer", LAYERS)
def test_editing_a_coefficient_changes_the_answer_as_in_the_source(demo, layer, ir_at, run, write):
    text = ir_at(layer, demo, "--set", "maxLevel=5")
    old, new = repr(4 * np.pi**2)[:12], 5 * np.pi**2
    edited, count = re.subn(rf"{re.escape(old)}\d*", repr(new), text)
    assert count == 1
    source = write("five.exa1", demo.read_text().replace("4 · π^2", "5 · π^2"))

    output, fields = run(write("edited.mlir", edited))
    expected_output, expected = run(source, set={"maxLevel": 5})
    assert output.splitlines()[:5] == expected_output.splitlines()[:5]
    np.testing.assert_allclose(fields["u"], expected["u"], atol=1e-12)
    assert abs(fields["u"] - run(demo, set={"maxLevel": 5})[1]["u"]).max() > 0.1


@pytest.mark.parametrize("layer", LAYERS)
def test_editing_a_smoothing_count_changes_the_run_as_in_the_source(demo, layer, ir_at, run, write):
    # No other number in the program is 11.
    text = ir_at(layer, demo, "--set", "maxLevel=5", "--set", "solver_smoother_numPre=11")
    edited, count = re.subn(r"(pre = |sweeps |arith\.constant )11\b", r"\g<1>1", text)
    assert count in (1, 2)  # The finest level and the coarser ones.

    output, _ = run(write("edited.mlir", edited))
    assert output == run(demo, set={"maxLevel": 5, "solver_smoother_numPre": 1})[0]
    assert output != run(write("unedited.mlir", text))[0]


def test_locations_survive_lowering(demo):
    lines = demo.read_text().splitlines()
    module = so.lower(so.parse(demo))
    ops = [op for op in module.walk() if op is not module]
    assert {op.location.filename.data for op in ops} == {str(demo)}
    for op in ops:
        if op.name == "math.cos":
            where = op.location
            assert lines[where.line.data - 1][where.column.data - 1 :].startswith("cos(")
    assert sum(op.name == "math.cos" for op in ops) >= 2


def test_heat_example_decays_at_the_discrete_rate(heat, run):
    output, fields = run(heat, set={"steps": 301, "kappa": 0.5})
    assert output == "Took 301 steps of 1e-05.\n"
    bump = np.sin(np.linspace(0, np.pi, 129))
    eigenvalue = 2 * (2 * 128 * np.sin(np.pi / 256)) ** 2
    exact = (1 - 0.5e-5 * eigenvalue) ** 301 * np.outer(bump, bump)
    np.testing.assert_allclose(fields["u"], exact, atol=1e-12)


def test_an_unstable_time_step_is_reported(heat):
    with pytest.raises(so.ConvergenceError, match="`u` is no longer finite after 1000") as caught:
        so.compile(heat, set={"dt": 1e-3}).run()
    assert not np.isfinite(caught.value.fields["u"]).all()
