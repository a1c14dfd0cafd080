"""What ExaSlang programs mean. Values come from the reference evaluator."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from xdsl.dialects.builtin import FileLineColLoc

from stencil_opt.backends.reference import evaluate
from stencil_opt.dialects import continuous
from stencil_opt.dialects.continuous import Bias
from stencil_opt.dialects.geometry import Closure, Condition, Mesh, Placement
from stencil_opt.dialects.locations import location_of
from stencil_opt.dialects.solver import SolveOp, settings
from stencil_opt.dialects.symbols import entry_point, name_of, nested
from stencil_opt.dialects.verification import verify
from stencil_opt.files import Sources
from stencil_opt.frontends.exaslang import parse_exaslang
from stencil_opt.frontends.mlir import parse_mlir
from stencil_opt.pipeline.universe import new_context

DEMO = (Path(__file__).parents[1] / "examples/poisson.exa1").read_text("utf-8")
SQUARE = "Ω = (0, 1) × (0, 1)\n"
UNKNOWN = "u ∈ Ω\nu ∈ ∂Ω = 0\nSolve { generate solver for u in e }\n"
POISSON = SQUARE + UNKNOWN + "f ∈ Ω = 1\ne: -Δu = f\n"


def build(text, sources=None, /, **overrides):
    sources = sources or Sources()
    sources.texts["test.exa1"] = text
    module = parse_exaslang(["test.exa1"], sources, overrides)
    verify(module)
    return module


def one(module, kind):
    (op,) = nested(module, kind)
    return op


def method(text="", **overrides):
    return one(build(POISSON + text, **overrides), SolveOp).method.data


def test_the_demo_has_its_exact_solution():
    x, y = np.meshgrid(*[np.linspace(0, 1, 17)] * 2, indexing="ij")
    solution = evaluate(build(DEMO, maxLevel=4)).fields["u"]
    assert_allclose(solution, np.cos(np.pi * x) - np.sin(2 * np.pi * y), atol=0.02)


@pytest.mark.parametrize(
    "changes",
    [
        {"Ω": r"\Omega", "×": r"\times", "∈": r"\in", "∂": r"\partial ", "Δ": r"\Delta"},
        {"π": "PI", "^": "**", "−": "-", "·": "*", "u = f": "u == f"},
        {"π": r"\pi", "·": r"\cdot"},
        {"Δ": "\u2206", "Ω": "\u2126", "−": "–", "·": "⋅", "π": "𝜋", "⋅ x": "× 𝑥"},
        {"^2": "²", "Δ": "∇²"},
        {"^2": "^{2}", "Δ": r"\nabla^2"},
        {" ": "\u00a0", "\n": "\u200b\n", "//": "/* une\néquation */ //"},
        {"(0, 1) × (0, 1)": "[0, 0] to [1, 1]"},
        {"(0, 1) × (0, 1)": "[0, 1]²"},
        {"\nΩ": "\nDomain Ω", "\nu": "\nField u", "\nA": "\nOperator A", "poisson:": "poisson"},
        {"poisson:": "Equation poisson@all", "· u": "· u@current", "Node": "node"},
        {"Discretize": "DiscretizationHints", "Solve": "SolverHint"},
        {"Discretize": "L2Hint", "Solve {": "L4Hints { } ApplicationHint { } L3Hints {"},
        {DEMO.splitlines()[0]: "", "\n": " "},
        {"A = −Δ": "", "A · u": "−Δ u", "A on Ω": ""},
        {"dimensionality = 2": "", "f on Node": "", "u on Node": ""},
    ],
)
def test_spellings_of_the_demo_give_the_same_module(changes):
    text = DEMO
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert str(build(text)) == str(build(DEMO))


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("-x ** 2", lambda x: -(x**2)),
        ("1 / 2 + 2 ** -1 + x⁻¹", lambda x: 1 + 1 / x),
        ("8 / x / 2 - 1 - x", lambda x: 4 / x - 1 - x),
        ("x ^ 2.5 + (X ^ 3) ^ 2 + x ^ 0", lambda x: x**2.5 + x**6 + 1),
        ("2. * .5e1 * SQRT2 * -x", lambda x: -10 * np.sqrt(2) * x),
        ("min(x, 1.6, 3 - x) + fmax(x, 1.5)", lambda x: np.minimum(x, 3 - x) + np.maximum(x, 1.5)),
        ("exp10(x) + ldexp(x, 3) + ln(x)", lambda x: 10**x + 8 * x + np.log(x)),
        ("atan2(x, 2) + fabs(-x) + pow(2, x)", lambda x: np.arctan2(x, 2) + x + 2**x),
        ("c * later\nc = 1 + x\nlater ∈ Ω = 3 * x", lambda x: (1 + x) * 3 * x),
    ],
)
def test_formulas_have_their_values_on_paper(formula, expected):
    fields = evaluate(build(f"Ω = (1, 2)\nf ∈ Ω = {formula}", maxLevel=2)).fields
    assert_allclose(fields["f"], expected(np.linspace(1, 2, 5)), rtol=1e-14)


@pytest.mark.parametrize(
    "operator, written_out",
    [
        ("-∂_{x} * k * ∂_{x}", "-∂_{x}(k * ∂_{x} u)"),
        ("∂_{x} * k", "∂_x(u * k)"),
        ("k * ∂_{x}", "(∂_{x} * u) * k"),
        ("Δ + 3 - x", "Δu + 3 * u - x * u"),
        ("Δ + ∂_{y} k", "Δu + ∂_{y} k * u"),
        ("Δ^2", "Δ Δ u"),
        ("B * (B + 1)\nB = ∂_{xy}", "∂_{xy}(∂_{xy} u + u)"),
        ("1 / k * Δ", "(Δu) / k"),
    ],
)
def test_operators_compose_from_right_to_left(operator, written_out):
    def left_side(text):
        equation = one(build(f"{SQUARE}{UNKNOWN}k ∈ Ω = 1 + x\n{text}"), continuous.EquationOp)
        return tree(equation.body.block.last_op.lhs)

    def tree(value):
        operands = [tree(operand) for operand in value.owner.operands]
        ordered = sorted(operands) if value.owner.name == "arith.mulf" else operands
        return f"{value.owner.name}{value.owner.properties}({', '.join(ordered)})"

    expected = left_side(f"e: {written_out} = 0")
    assert left_side(f"A = {operator}\ne: A * u = 0") == expected


def test_a_variable_coefficient_problem_has_its_manufactured_solution():
    program = """
        Ω = (0, 1)
        k ∈ Ω = 1 + x
        u ∈ Ω
        u ∈ ∂Ω = x²
        e: -∂_{x} * k * ∂_{x} * u = -2 - 4 * x
        Solve { generate solver for u in e  solver_targetResReduction = 1e-12 }
    """
    solution = evaluate(build(program, maxLevel=4)).fields["u"]
    assert_allclose(solution, np.linspace(0, 1, 17) ** 2, atol=1e-9)


def test_a_derivative_at_the_end_of_a_line_leaves_the_next_statement_alone():
    for gap in ("\n", " "):
        module = build(f"{SQUARE}{UNKNOWN}A = -Δ{gap}B = A + ∂_{{x}}{gap}e: B * u = 1")
        assert len(nested(module, continuous.LaplacianOp)) == 1


def test_a_derivative_takes_the_nearest_hint():
    module = build(
        f"""{SQUARE}{UNKNOWN}
        B = ∂_{{x}}   C = ∂_{{y}}   A = B + C
        e: A * u + ∂_{{xx}} u = 0
        Discretize {{ A on Ω order 4  B with "FD" on Ω order 1 direction -1  discr_fd_order = 6 }}
        """
    )
    schemes = [op.scheme.data for op in nested(module, continuous.DerivativeOp)]
    assert [(scheme.order, scheme.bias) for scheme in schemes] == [
        (1, Bias.BACKWARD),
        (4, Bias.CENTRAL),
        (6, Bias.CENTRAL),
    ]


@pytest.mark.parametrize(
    "condition, keys, closure",
    [
        ("1", {}, Closure(Condition.DIRICHLET, 1)),
        ("1", {"discr_defaultDirichletOrder": 2}, Closure(Condition.DIRICHLET, 2)),
        ("Neumann", {}, Closure(Condition.NEUMANN, 1)),
        ("Neumann", {"discr_defaultNeumannOrder": 2}, Closure(Condition.NEUMANN, 2)),
        ("Neumann(1)", {"discr_defaultNeumannOrder": 2}, Closure(Condition.NEUMANN, 1)),
    ],
)
def test_boundary_conditions(condition, keys, closure):
    module = build(POISSON.replace("∂Ω = 0", f"∂Ω = {condition}"), **keys)
    assert one(module, continuous.BoundaryOp).closure.data == closure


def test_an_unknown_without_a_condition_keeps_its_initial_boundary_values():
    program = POISSON.replace("u ∈ Ω", "u ∈ Ω = 7").replace("∂Ω = 0", "∂Ω = None")
    solution = evaluate(build(program, maxLevel=2)).fields["u"]
    assert (solution[0] == 7).all() and solution[2, 2] > 7


@pytest.mark.parametrize("hinted", ["u", "f"])
def test_fields_without_a_hint_follow_the_unknown(hinted):
    module = build(POISSON + f"spare ∈ Ω\nDiscretize {{ {hinted} on Cell }}")
    assert [op.placement for op in nested(module, continuous.FunctionOp)] == [Placement.CELL] * 3


@pytest.mark.parametrize("solver", ["v in main", "u in e"])
def test_renaming_frees_and_takes_names(solver):
    program = POISSON.replace("u in e", solver) + "Discretize { u => v on Node  e => main }"
    module = build(program)
    assert [name_of(op) for op in module.ops if name_of(op)] == "Omega v f main main_1".split()
    assert one(entry_point(module), SolveOp).target.string_value() == "v"


def test_names_with_accents_survive_printing():
    module = build("Ω = (0, 1)\ntempe\u0301rature ∈ Ω = x\nφ ∈ Ω = température", maxLevel=1)
    again = parse_mlir(new_context(), str(module), "printed.mlir")
    assert list(evaluate(again).fields["φ"]) == [0, 0.5, 1]


def test_declarations_for_coarse_levels_may_differ_in_their_values():
    program = f"""{SQUARE}
        u ∈ Ω
        u@(0 to finest - 2, (finest - 1)) ∈ ∂Ω = 5
        u@finest ∈ ∂Ω = 0
        f@6 ∈ Ω = 1
        e@(all but finest): -Δu = 0
        e@(all not coarsest to 5): -Δu = f
        Solve {{ generate solver for u in e }}
    """
    assert str(build(program)) == str(build(POISSON))


def test_the_mesh_comes_from_the_bounds_and_the_keys():
    keys = "minLevel = 1  maxLevel = 3  domain_fragmentLength_y = 5  domain_rect_periodic_z = true"
    module = build(f"L = 2 * π\nroom = (-1, L) × (0, 1e-2)\nKnowledge {{ {keys} }}")
    mesh = Mesh((-1.0, 0.0), (2 * np.pi, 0.01), (1, 5), 1, 3)
    assert one(module, continuous.DomainOp).geometry.data == mesh


def test_every_solver_key_reaches_the_solver():
    keys = """
        solver_targetResReduction = 1e-3  solver_absResThreshold = 2  solver_maxNumIts = 9
        solver_smoother_numPre = 1  solver_smoother_numPost = 2  solver_smoother_damping = 0.7
        solver_smoother_coloring = 'RB'  solver_smoother_jacobiType = true
        solver_cgs = "bicgstab"  solver_cgs_maxNumIts = 11  solver_cgs_targetResReduction = 0.5
        solver_cgs_absResThreshold = 1e-9  solver_cgs_restart = true  solver_cgs_restartAfter = 4
        testing_enabled = true  testing_maxPrecision = 6  testing_zeroThreshold = 1e-8
    """
    assert method(f"Knowledge {{ {keys} }}") == settings.Multigrid(
        settings.Stop(1e-3, 2.0, 9),
        settings.Cycle(1, 2),
        settings.Smoother(settings.Colouring.RED_BLACK, 0.7, True),
        settings.CoarseSolver(0.5, 1e-9, 11, settings.CoarseMethod.BICGSTAB, 4),
        settings.Report(settings.Style.BRIEF, 1e-8, 6),
    )


def test_keys_that_depend_on_others():
    assert method(solver_smoother_jacobiType=True).smoother.damping == 4 / 5
    assert method(solver_smoother_coloring="4-way").smoother.colouring == "two_per_axis"
    assert method(solver_smoother_coloring="9-way").smoother.colouring == "three_per_axis"
    assert method(solver_cgs_restart=True).coarse.restart_after == 1000
    assert method(solver_cgs_restartAfter=5, testing_printRes=False) == settings.Multigrid()
    assert method(testing_enabled=True, testing_printRes=False).report.style == "silent"
    assert method(testing_enabled=True, solver_silent=True).report.style == "silent"


def test_the_last_setting_wins_and_overrides_beat_it():
    text = "Solve { solver_maxNumIts = 3  solver_useFAS = true } Knowledge { solver_maxNumIts = 4 }"
    assert method(text, solver_useFAS=False).stop.max_iterations == 4
    stop = method(text, solver_useFAS="false", solver_maxNumIts="10", solver_absResThreshold="1e-8")
    assert stop.stop == replace(settings.Stop(), max_iterations=10, threshold=1e-8)


def test_only_unknown_and_retired_keys_get_a_note():
    sources = Sources()
    keys = "omp_enabled = true\nopt_useColorSplitting = true\nl3tmp_gen = 1\nl3tmp_gen = 2"
    build(f"{POISSON}Knowledge {{ {keys} }}", sources, poly_tileSize_x="8")
    assert [note.split("`")[1] for note in sources.notes] == ["opt_useColorSplitting", "l3tmp_gen"]


def test_a_program_that_solves_nothing_gets_a_note():
    build(SQUARE, sources := Sources())
    assert "nothing is solved" in sources.notes[0]


def test_imports_are_relative_to_the_importer_and_count_once(tmp_path):
    (tmp_path / "my parts").mkdir()
    (tmp_path / "main.exa1").write_text("import 'my parts/a.exa1' import 'my parts/b.exa1'")
    (tmp_path / "my parts/a.exa1").write_text('import "b.exa1"')
    (tmp_path / "my parts/b.exa1").write_text(POISSON, "utf-8")
    module = parse_exaslang([str(tmp_path / "main.exa1")], Sources(), {})
    assert location_of(one(module, SolveOp)) == (str(tmp_path / "my parts/b.exa1"), 4, 9)


def test_ops_carry_the_place_of_their_text():
    def text_at(op):
        _, line, column = location_of(op)
        return DEMO.splitlines()[line - 1][column - 1 :]

    module = build(DEMO)
    assert all(isinstance(op.location, FileLineColLoc) for op in module.walk())
    assert text_at(one(module, continuous.DomainOp)) == "maxLevel = 8"
    assert text_at(one(module, continuous.LaplacianOp)) == "Δ"
    assert text_at(one(module, continuous.BoundaryOp)).startswith("u ∈ ∂Ω")
    assert text_at(one(module, SolveOp)).startswith("generate")


def test_a_long_flat_sum_is_no_nesting():
    terms = " + ".join(f"{k} * x" for k in range(2000))
    fields = evaluate(build(f"Ω = (0, 1)\nf ∈ Ω = {terms}", maxLevel=0)).fields
    assert fields["f"][1] == sum(range(2000))


def test_nesting_just_under_the_limit_fits_on_the_stack():
    formula = "(x + " * 98 + "x" + ")" * 98
    assert evaluate(build(f"Ω = (0, 1)\nf ∈ Ω = {formula}", maxLevel=0)).fields["f"][1] == 99
