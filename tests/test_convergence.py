"""Manufactured solutions converge at the scheme's order, in as many cycles on any grid."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import cos, diff, exp, pi, sin

import stencil_opt as so
from stencil_opt.backends.reference import evaluate
from stencil_opt.passes.weights import lagrange_weights

AXES = x, y, z = sympy.symbols("x y z")


def manufactured(rank, condition):
    """Without symmetries that would hide an error. The Neumann one is flat on all walls."""
    if condition == "Dirichlet":
        return sympy.prod(exp(a) * sin(2 * a + 1) for a in AXES[:rank])
    return sympy.prod(cos(pi * a) + a**2 * (3 - 2 * a) for a in AXES[:rank])


def helmholtz(u):
    return u - sum(diff(u, a, 2) for a in AXES)


@pytest.fixture
def solve(write, capsys):
    """The largest error and the number of cycles."""

    def error_and_cycles(
        rank, level, at="Node", condition="Dirichlet", hint="",
        operator=("1 - Δ", helmholtz), exact=None, **keys,
    ):  # fmt: skip
        exact = manufactured(rank, condition) if exact is None else exact
        source = f"""
            Ω = {" × ".join(["(0, 1)"] * rank)}
            k ∈ Ω = 2 + sin(3 * x)
            f ∈ Ω = {operator[1](exact)}
            u ∈ Ω = 0
            u ∈ ∂Ω = {exact if condition == "Dirichlet" else condition}
            A = {operator[0]}
            e: A * u = f
            Discretize {{ u on {at} A on Ω {hint} }}
            Solve {{ generate solver for u in e }}
        """
        settings = {"maxLevel": level, "solver_targetResReduction": 1e-10} | keys
        u = so.compile(write("p.exa1", source), set=settings).run().fields["u"]
        line = (np.arange(u.shape[0]) + (at == "Cell") / 2) / 2**level
        error = u - sympy.lambdify(AXES[:rank], exact)(*np.meshgrid(*[line] * rank, indexing="ij"))
        lines = capsys.readouterr().out.splitlines()
        assert all(line.startswith(("Starting", "Residual")) for line in lines)
        return error, len(lines) - 1

    return error_and_cycles


def assert_converges(order, coarse, fine, refinements):
    (coarse_error, coarse_cycles), (fine_error, fine_cycles) = coarse, fine
    observed = np.log2(abs(coarse_error).max() / abs(fine_error).max()) / refinements
    assert order - 0.3 < observed < order + 1.2  # One-sided closures can be ahead at first.
    assert fine_cycles <= coarse_cycles + 1 <= 20


@pytest.mark.parametrize("condition", ["Dirichlet", "Neumann(2)"])
@pytest.mark.parametrize("at", ["Node", "Cell"])
@pytest.mark.parametrize(("rank", "levels"), [(1, (7, 10)), (2, (5, 8)), (3, (4, 6))])
def test_second_order(solve, rank, levels, at, condition):
    keys = {"solver_targetResReduction": 1e-9} if condition != "Dirichlet" else {}
    runs = [solve(rank, level, at, condition, **keys) for level in levels]
    assert_converges(2, *runs, levels[1] - levels[0])


def test_neumann_on_nodes_is_first_order_unless_asked(solve):
    runs = [solve(2, level, condition="Neumann") for level in (4, 6)]
    assert_converges(1, *runs, 2)
    assert abs(runs[1][0]).max() > 0.01


@pytest.mark.parametrize(
    ("order", "rank", "at", "condition"),
    [
        (4, 1, "Cell", "Dirichlet"),
        (4, 2, "Node", "Dirichlet"),
        (4, 2, "Cell", "Neumann"),
        (4, 3, "Node", "Dirichlet"),
        (6, 1, "Node", "Neumann"),
        (6, 2, "Cell", "Dirichlet"),
        (8, 1, "Node", "Dirichlet"),
    ],
)
def test_high_orders(solve, order, rank, at, condition):
    tolerance = {"solver_targetResReduction": 1e-14 if condition == "Dirichlet" else 1e-11}
    runs = [solve(rank, level, at, condition, f"order {order}", **tolerance) for level in (4, 5)]
    assert_converges(order, *runs, 1)


K = 2 + sin(3 * x)
OPERATORS = {
    "flux form": (
        "-∂_{x} * k * ∂_{x} - ∂_{y} * k * ∂_{y}",
        lambda u: -diff(K * diff(u, x), x) - diff(K * diff(u, y), y),
    ),
    "coefficient outside": ("-k * Δ + x * y", lambda u: K * (helmholtz(u) - u) + x * y * u),
    "mixed": ("-Δ - 0.5 * ∂_{xy}", lambda u: helmholtz(u) - u - diff(u, x, y) / 2),
    "convection": ("-Δ + 2 * ∂_{x}", lambda u: helmholtz(u) - u + 2 * diff(u, x)),
}


@pytest.mark.parametrize(("at", "order"), [("Node", 2), ("Cell", 2), ("Node", 4)])
@pytest.mark.parametrize("name", OPERATORS)
def test_other_operators(solve, name, at, order):
    options = {"hint": f"order {order}", "operator": OPERATORS[name]}
    runs = [solve(2, level, at, **options, solver_targetResReduction=1e-12) for level in (4, 6)]
    assert_converges(order, *runs, 2)


@pytest.mark.parametrize(
    "keys",
    [
        {"solver_smoother_coloring": "red-black"},
        {"solver_smoother_coloring": "4-way"},
        {"solver_smoother_coloring": "9-way"},
        {"solver_smoother_jacobiType": True},
        {"solver_smoother_damping": 0.8},
        *(
            {"solver_cgs": method, "minLevel": 2}
            for method in ("CG", "BiCGStab", "MinRes", "ConjugateResidual", "Smoother")
        ),
        {"solver_cgs": "BiCGStab", "minLevel": 1},  # One unknown, which the first step solves.
    ],
    ids=str,
)
def test_smoothers_and_coarse_solvers(solve, keys):
    assert_converges(2, solve(2, 4, **keys), solve(2, 7, **keys), 3)


@pytest.mark.parametrize("coarsest", [0, 2])
def test_pure_neumann_is_solved_up_to_a_constant(solve, coarsest):
    poisson = ("-Δ", lambda u: helmholtz(u) - u)
    options = {"operator": poisson, "exact": cos(pi * x) * cos(2 * pi * y), "minLevel": coarsest}
    runs = [solve(2, level, "Cell", "Neumann", **options) for level in (4, 7)]
    assert_converges(2, *[(error - error.mean(), cycles) for error, cycles in runs], 3)


@pytest.mark.parametrize("derivative", [0, 1, 2, 4])
def test_weights_are_exact(derivative):
    points = [Fraction(k, 2) for k in (-7, -3, -1, 0, 2, 5, 9)]
    rational = [sympy.Rational(point) for point in points]
    expected = sympy.finite_diff_weights(derivative, rational, sympy.Rational(1, 3))[-1][-1]
    assert lagrange_weights(points, Fraction(1, 3), derivative) == expected


@pytest.mark.parametrize("operator", ["-∂_{x} * x * ∂_{x} + x", "1 - Δ - (1 / x) * ∂_{x}"])
def test_a_coefficient_may_vanish_or_blow_up_on_a_neumann_wall(solve, operator):
    def cylindrical(u):
        return (u - diff(u, x, 2) - diff(u, x) / x) * (x if operator.endswith("x") else 1)

    options = {"operator": (operator, cylindrical), "solver_targetResReduction": 1e-9}
    coarse, fine = (
        abs(solve(1, level, "Node", "Neumann(2)", **options, solver_maxNumIts=20)[0]).max()
        for level in (5, 8)
    )
    assert np.log2(coarse / fine) / 3 == pytest.approx(2, abs=0.3)


def test_wall_nodes_without_a_condition_are_advanced(write):
    """u_t + u_x = 0 at a Courant number of 1 shifts exactly, and w_t = 1 has no walls at all."""
    text = """
        continuous.domain @line <lower = [0.0], upper = [4.0], cells = [4]>
        continuous.function @u on @line
        continuous.function @w on @line
        continuous.boundary @u <kind = dirichlet, sides = [x_low]>
        continuous.equation @advection on @line {
          %u = continuous.value @u
          %rate = continuous.time_derivative @u
          %slope = continuous.derivative %u <along = [x], order = 1, bias = backward>
          %loss = arith.negf %slope : f64
          continuous.equals %rate, %loss
        }
        continuous.equation @growth on @line {
          %rate = continuous.time_derivative @w
          %one = arith.constant 1.0 : f64
          continuous.equals %rate, %one
        }
        func.func @main() {
          %dt = arith.constant 1.0 : f64
          %steps = arith.constant 2 : index
          solver.evolve @u in @advection, @w in @growth dt %dt steps %steps
          func.return
        }"""
    module, start = so.parse(write("p.mlir", text)), np.arange(5.0)
    for fields in (so.compile(module).run(u=start).fields, evaluate(module, u=start).fields):
        np.testing.assert_allclose(fields["u"], [0, 0, 0, 1, 2], atol=1e-14)
        np.testing.assert_allclose(fields["w"], [2, 2, 2, 2, 2])
