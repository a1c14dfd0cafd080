"""The reference evaluator against mathematics and values worked out by hand."""

import math

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose, assert_array_equal

from stencil_opt.backends.reference import evaluate
from stencil_opt.dialects.verification import verify
from stencil_opt.errors import Error
from stencil_opt.frontends.mlir import parse_mlir
from stencil_opt.pipeline.universe import new_context

CONSTANTS = "\n".join(
    f"%c{k} = arith.constant {k} : index\n%r{k} = arith.constant {k}.0 : f64" for k in range(6)
)


def run(declarations, main="", /, **arrays):
    """`main` may use the indices %c0 to %c5 and the reals %r0 to %r5."""
    text = f"{declarations}\nfunc.func @main() {{\n{CONSTANTS}\n{main}\nfunc.return\n}}"
    module = parse_mlir(new_context(), text, "test.mlir")
    verify(module)
    return evaluate(module, **arrays)


def box(*cells, levels=0):
    """The geometry of a unit box."""
    lower, upper = [0.0] * len(cells), [1.0] * len(cells)
    return f"<lower = {lower}, upper = {upper}, cells = {list(cells)}, max_level = {levels}>"


def positions(cells, at="node"):
    return np.linspace(0, 1, cells + 1) if at == "node" else (np.arange(cells) + 0.5) / cells


def number(dialect, value):
    return f"{{\n%g = arith.constant {float(value)} : f64\n{dialect}.yield %g\n}}"


def derived(body, cells, /, declarations="", **arrays):
    """The %result of a continuous expression in the given functions, at the nodes."""
    functions = "\n".join(f"continuous.function @{name} on @G <at = node>" for name in arrays)
    reads = "\n".join(f"%{name} = continuous.value @{name}" for name in arrays)
    text = f"""
        continuous.domain @G {box(*cells)}
        continuous.function @result on @G <at = node>
        continuous.initial @result {{ {reads} {body} continuous.yield %result }}
        {functions} {declarations}"""
    return run(text, **arrays).fields["result"]


class TestStart:
    TEXT = f"""
        continuous.domain @G {box(2, 1)}
        continuous.function @twice on @G <at = node>
        continuous.function @u on @G <at = node>
        continuous.boundary @u <kind = dirichlet, sides = [x_high]> {number("continuous", 7)}
        continuous.initial @twice {{
          %u = continuous.value @u
          %sum = arith.addf %u, %u : f64
          continuous.yield %sum
        }}
        continuous.initial @u {{
          %x = continuous.coordinate x
          %y = continuous.coordinate y
          %sum = arith.addf %x, %y : f64
          continuous.yield %sum
        }}"""
    MAIN = """
        %given = runtime.given "u"
        scf.if %given { runtime.print "given" }"""

    def test_a_field_starts_after_those_that_it_reads(self):
        result = run(self.TEXT, self.MAIN)
        assert_array_equal(result.fields["twice"], [[0, 2], [1, 3], [14, 14]])
        assert result.output == ""

    def test_an_array_replaces_the_initial_value_but_not_the_conditions(self):
        result = run(self.TEXT, self.MAIN, u=np.ones((3, 2)))
        assert_array_equal(result.fields["u"], [[1, 1], [1, 1], [7, 7]])
        assert result.output == "given\n"

    @pytest.mark.parametrize(
        ("name", "message"), [("u", r"has shape \(3, 2\)"), ("twise", "did you mean `twice`")]
    )
    def test_a_wrong_array_is_refused(self, name, message):
        with pytest.raises(Error, match=message):
            run(self.TEXT, **{name: np.ones(2)})


class TestBoundaries:
    @staticmethod
    def ghosts(at, conditions, u):
        """The field, and its values two points before the first and after the last."""
        fields = run(
            f"""
            discrete.grid @G {box(6)}
            discrete.field @u on @G <at = {at}>
            discrete.field @low on @G <at = {at}>
            discrete.field @high on @G <at = {at}>
            discrete.initial @low {{ %v = discrete.value @u <offset = [-2]> discrete.yield %v }}
            discrete.initial @high {{ %v = discrete.value @u <offset = [2]> discrete.yield %v }}
            {conditions}""",
            u=u,
        ).fields
        return np.concatenate([fields["low"][:2], fields["u"], fields["high"][-2:]])

    @pytest.mark.parametrize("at", ["node", "cell"])
    @pytest.mark.parametrize("kind", ["dirichlet", "neumann", "extrapolate"])
    @pytest.mark.parametrize("order", [1, 2, 4])
    def test_a_closure_continues_a_polynomial_of_its_order(self, at, kind, order):
        p = Polynomial([2, -1, 3, 1, -2][: order + 1])
        given = {"dirichlet": (p(0), p(1)), "neumann": (-p.deriv()(0), p.deriv()(1))}
        conditions = "\n".join(
            f"discrete.boundary @u <kind = {kind}, order = {order}, sides = [{side}]> "
            + (number("discrete", given[kind][end]) if kind in given else "")
            for end, side in enumerate(["x_low", "x_high"])
        )
        x = positions(6, at)
        u = p(x)
        if at == "node" and kind in given:
            u[[0, -1]] = 99
        wide = x[0] + np.arange(-2, len(x) + 2) / 6
        assert_allclose(self.ghosts(at, conditions, u), p(wide), atol=1e-11)

    @pytest.mark.parametrize(("at", "mode"), [("node", "reflect"), ("cell", "symmetric")])
    def test_a_mirror_is_even_about_the_wall(self, at, mode):
        u = np.exp(positions(6, at))
        padded = self.ghosts(at, "discrete.boundary @u <kind = mirror>", u)
        assert_array_equal(padded, np.pad(u, 2, mode))

    def test_ghosts_without_a_condition_are_zero(self):
        assert_array_equal(self.ghosts("cell", "", np.ones(6)), np.pad(np.ones(6), 2))

    def test_the_last_axis_decides_the_corners(self):
        result = run(f"""
            discrete.grid @G {box(2, 2)}
            discrete.field @u on @G
            discrete.boundary @u <kind = dirichlet, sides = [y_low]> {number("discrete", 2)}
            discrete.boundary @u <kind = dirichlet, sides = [x_low]> {number("discrete", 1)}""")
        assert_array_equal(result.fields["u"], [[2, 1, 1], [2, 0, 0], [2, 0, 0]])

    def test_a_boundary_region_reads_cells_on_the_wall(self):
        text = """
            discrete.field @g on @G <at = cell>
            discrete.initial @g { %x = discrete.coordinate x discrete.yield %x }
            discrete.boundary @u <kind = dirichlet> { %g = discrete.value @g discrete.yield %g }"""
        padded = self.ghosts("cell", text, positions(6, "cell"))
        assert_allclose(padded, (np.arange(-2, 8) + 0.5) / 6)


class TestDerivatives:
    @pytest.mark.parametrize(
        ("scheme", "weights"),
        [
            ("along = [x]", {-1: -1 / 2, 1: 1 / 2}),
            ("along = [x], order = 1", {-1: -1 / 2, 1: 1 / 2}),
            ("along = [x], bias = forward", {0: -3 / 2, 1: 2, 2: -1 / 2}),
            ("along = [x], bias = backward, order = 1", {-1: -1, 0: 1}),
            ("along = [x, x], order = 4", dict(enumerate(np.r_[-1, 16, -30, 16, -1] / 12, -2))),
        ],
    )
    def test_weights_are_the_textbook_ones(self, scheme, weights):
        response = derived(f"%result = continuous.derivative %u <{scheme}>", [16], u=np.eye(17)[8])
        expected = [weights.get(8 - i, 0) * 16 ** scheme.count("x") for i in range(17)]
        assert_allclose(response, expected, atol=1e-11)

    def test_a_mixed_derivative_is_exact_on_a_quadratic_up_to_the_corners(self):
        x, y = np.ix_(positions(4), positions(5))
        body = "%result = continuous.derivative %u <along = [x, y]>"
        assert_allclose(derived(body, [4, 5], u=x**2 * y**2), 4 * x * y, atol=1e-12)

    def test_nested_slopes_take_the_flux_form(self):
        k, u = np.random.default_rng(0).random((2, 9))
        body = """
            %slope = continuous.derivative %u <along = [x]>
            %flux = arith.mulf %k, %slope : f64
            %result = continuous.derivative %flux <along = [x]>"""
        walls = "continuous.boundary @u <kind = mirror>"
        wide_k, wide_u = np.pad(k, 1, "edge"), np.pad(u, 1, "reflect")
        flux = (wide_k[1:] + wide_k[:-1]) / 2 * np.diff(wide_u) * 8
        assert_allclose(derived(body, [8], walls, k=k, u=u), np.diff(flux) * 8)


class TestSolve:
    @staticmethod
    def solve(cells, at, kind, order, f):
        text = f"""
            continuous.domain @G {box(*cells)}
            continuous.function @u on @G <at = {at}>
            continuous.function @f on @G <at = {at}>
            continuous.boundary @u <kind = {kind}>
            continuous.equation @poisson on @G {{
              %u = continuous.value @u
              %f = continuous.value @f
              %curvature = continuous.laplacian %u <order = {order}>
              continuous.equals %curvature, %f
            }}"""
        return run(text, "solver.solve @u in @poisson", f=f).fields["u"]

    def test_a_sine_is_divided_by_its_discrete_eigenvalue(self):
        x, y = np.ix_(positions(4), positions(6))
        mode = np.sin(np.pi * x) * np.sin(np.pi * y)
        eigenvalue = -sum((2 * n * np.sin(np.pi / (2 * n))) ** 2 for n in (4, 6))
        u = self.solve([4, 6], "node", "dirichlet", 2, eigenvalue * mode)
        assert_allclose(u, mode, atol=1e-14)

    @pytest.mark.parametrize(
        ("at", "kind", "order", "wave"),
        [
            ("cell", "dirichlet", 2, np.sin),
            ("node", "dirichlet", 4, np.sin),
            ("cell", "dirichlet", 4, np.sin),
            ("node", "mirror", 4, np.cos),
            ("cell", "neumann", 4, np.cos),
        ],
    )
    def test_the_error_falls_at_the_order_of_the_scheme(self, at, kind, order, wave):
        def error(cells):
            exact = wave(np.pi * positions(cells, at))
            return abs(self.solve([cells], at, kind, order, -(np.pi**2) * exact) - exact).max()

        assert math.log2(error(32) / error(64)) > order - 0.3


class TestEvolve:
    MODE = np.sin(np.pi * positions(8))
    EIGENVALUE = -((16 * np.sin(np.pi / 16)) ** 2)

    def evolve(self, degree, dt, steps):
        text = f"""
            continuous.domain @G {box(8)}
            continuous.function @u on @G <at = node>
            continuous.boundary @u <kind = dirichlet>
            continuous.equation @law on @G {{
              %u = continuous.value @u
              %rate = continuous.time_derivative @u <degree = {degree}>
              %curvature = continuous.laplacian %u
              continuous.equals %rate, %curvature
            }}"""
        main = f"""
            %dt = arith.constant {dt} : f64
            %steps = arith.constant {steps} : index
            solver.evolve @u in @law dt %dt steps %steps"""
        return run(text, main, u=self.MODE)

    def test_heat_decays_by_its_amplification_factor(self):
        result = self.evolve(1, 0.005, 7)
        expected = (1 + 0.005 * self.EIGENVALUE) ** 7 * self.MODE
        assert_allclose(result.fields["u"], expected, atol=1e-14)
        assert result.failures == []

    def test_a_wave_starts_at_rest(self):
        phase = np.arccos(1 + 0.1**2 * self.EIGENVALUE / 2)
        u = self.evolve(2, 0.1, 7).fields["u"]
        assert_allclose(u, np.cos(7 * phase) * self.MODE, atol=1e-14)

    def test_an_unstable_step_is_a_failure(self):
        assert self.evolve(1, 1000.0, 80).failures == ["`u` is no longer finite"]

    def test_equations_read_the_present_step_and_walls_the_next(self):
        text = f"""
            continuous.domain @G {box(2)}
            continuous.function @a on @G <at = node>
            continuous.function @b on @G <at = node>
            continuous.boundary @a <kind = dirichlet> {{ %t = continuous.time continuous.yield %t }}
            continuous.equation @first on @G {{
              %rate = continuous.time_derivative @a
              %t = continuous.time
              continuous.equals %rate, %t
            }}
            continuous.equation @second on @G {{
              %rate = continuous.time_derivative @b
              %a = continuous.value @a
              continuous.equals %rate, %a
            }}"""
        fields = run(text, "solver.evolve @a in @first, @b in @second dt %r2 steps %c3").fields
        assert_allclose(fields["a"], [6, 2 * (0 + 2 + 4), 6])
        assert_allclose(fields["b"], [2 * (0 + 2 + 4), 2 * (0 + 0 + 4), 2 * (0 + 2 + 4)])


class TestSweeps:
    GRID = f"discrete.grid @G {box(2, 2)}\ndiscrete.field @u on @G <at = cell, slots = 2>"

    def test_an_assignment_runs_in_place_with_x_fastest(self):
        main = """
            solver.assign @u level %c0 {
              %south_east = discrete.value @u <offset = [1, -1]>
              %next = arith.addf %south_east, %r1 : f64
              discrete.yield %next
            }"""
        assert_array_equal(run(self.GRID, main).fields["u"], [[1, 2], [1, 1]])

    @pytest.mark.parametrize(
        ("options", "expected"),
        [
            ("colour(%c1)", [[0, 1], [1, 0]]),
            ("colour(%c1, %c0)", [[0, 0], [1, 0]]),
            ("colour(%c2) <period = 3>", [[0, 0], [0, 1]]),
            ("<later = 1>", [[0, 0], [0, 0]]),
            ("step %c3 <later = 1>", [[1, 1], [1, 1]]),
        ],
    )
    def test_colours_and_steps_select_what_is_written(self, options, expected):
        main = f"solver.assign @u level %c0 {options} {{ discrete.yield %r1 }}"
        assert_array_equal(run(self.GRID, main).fields["u"], expected)

    @pytest.mark.parametrize(("divisor", "check"), [("%r2", "0"), ("%r0", "nan")])
    def test_a_checked_assignment_notices_infinity(self, divisor, check):
        main = f"""
            %quotient = arith.divf %r1, {divisor} : f64
            %check = solver.assign @u level %c0 {{ discrete.yield %quotient }} -> f64
            runtime.print "{{}}" (%check : f64)"""
        assert run(self.GRID, main).output == f"{check}\n"

    @pytest.mark.parametrize(("kind", "total"), [("dirichlet", 2 * 3), ("mirror", 3 * 4)])
    def test_a_sum_counts_mirrored_walls_half(self, kind, total):
        text = f"""
            discrete.grid @G {box(3, 4)}
            discrete.field @u on @G
            discrete.boundary @u <kind = {kind}>"""
        main = """
            %sum = solver.sum over @u level %c0 { discrete.yield %r1 }
            runtime.print "{}" (%sum : f64)"""
        assert run(text, main).output == f"{total}\n"


class TestMultigrid:
    MATRIX = 2 * np.eye(7) - np.eye(7, k=1) - np.eye(7, k=-1)
    B = np.array([3.0, -1, 4, 1, -5, 9, 2])

    def iterate(self, op, kind="dirichlet", b=None):
        text = f"""
            discrete.grid @G {box(8)}
            discrete.field @u on @G
            discrete.field @b on @G
            discrete.field @r on @G
            discrete.boundary @u <kind = {kind}>
            discrete.operator @A on @G {{
              %v = discrete.argument
              %Av = discrete.stencil %v <[-1] = -1, [0] = 2, [1] = -1>
              discrete.yield %Av
            }}"""
        main = op.replace("SYSTEM", "@A * @u = @b scratch @r level %c0")
        return run(text, main, b=np.pad(self.B, 1) if b is None else b)

    @pytest.mark.parametrize(
        ("smoother", "rank"),
        [
            ("", np.arange(7)),
            (", jacobi = true", np.zeros(7)),
            (", colouring = red_black", np.arange(1, 8) % 2),
            (", colouring = three_per_axis", np.arange(1, 8) % 3),
        ],
    )
    def test_a_smoother_is_its_matrix_splitting(self, smoother, rank):
        earlier = self.MATRIX * (rank[None, :] < rank[:, None])
        splitting, x = earlier + 2 * np.eye(7) / 0.8, np.zeros(7)
        for _ in range(2):
            x += np.linalg.solve(splitting, self.B - self.MATRIX @ x)
        result = self.iterate(f"solver.smooth SYSTEM sweeps 2 <damping = 0.8{smoother}>")
        assert_allclose(result.fields["u"][1:-1], x)

    @pytest.mark.parametrize(
        ("method", "power"), [("cg", 0), ("minres", 1), ("conjugate_residual", 1)]
    )
    def test_a_krylov_residual_is_orthogonal_to_its_test_space(self, method, power):
        A = self.MATRIX
        space = np.column_stack([self.B, A @ self.B, A @ A @ self.B])
        tests = np.linalg.matrix_power(A, power) @ space
        expected = space @ np.linalg.solve(tests.T @ A @ space, tests.T @ self.B)
        settings = f"<method = {method}, max_iterations = 3>"
        result = self.iterate(f"solver.coarse_solve SYSTEM {settings} smoother <>")
        assert_allclose(result.fields["u"][1:-1], expected)
        assert result.output == "Maximum number of cgs iterations ( 3 ) was exceeded\n"

    @pytest.mark.parametrize("method", ["cg", "bicgstab", "minres", "conjugate_residual"])
    def test_a_singular_problem_is_solved_without_the_mean(self, method):
        b = np.cos(np.pi * positions(8)) + np.cos(3 * np.pi * positions(8))
        settings = f"<method = {method}, reduction = 1.0e-10>"
        result = self.iterate(f"solver.coarse_solve SYSTEM {settings} smoother <>", "mirror", b + 5)
        assert_allclose(-np.diff(np.pad(result.fields["u"], 1, "reflect"), 2), b, atol=1e-9)
        assert result.output == ""

    def test_the_smoother_method_takes_ten_sweeps_at_a_time(self):
        once = "solver.coarse_solve SYSTEM <method = smoother, reduction = 0.9> smoother <>"
        expected = self.iterate("solver.smooth SYSTEM sweeps 10").fields["u"]
        assert_array_equal(self.iterate(once).fields["u"], expected)

    @pytest.mark.parametrize(
        ("at", "u", "expected"),
        [
            ("node", [0, 4, 8, 16, 0], [0, 4 + 4.5, 8 + 9, 16 + 4.5, 0]),
            ("cell", [1, 3, 8, 16], [1 + 2, 3 + 2, 8 + 12, 16 + 12]),
        ],
    )
    def test_a_restriction_is_prolongated_and_added(self, at, u, expected):
        text = f"""
            discrete.grid @G {box(2, levels=1)}
            discrete.field @u on @G <at = {at}, levels = [0, 1]>"""
        main = "solver.restrict @u to @u level %c0\nsolver.prolongate @u to @u level %c1"
        assert_array_equal(run(text, main, u=u).fields["u"], expected)


class TestLoops:
    @staticmethod
    def shift(schedule="", bounds="0 < i <= n"):
        """`a[i] = a[i - 1] + 1`, and the sum of what is stored."""
        main = f"""
            %sum = loop.nest (n = %c3) {schedule} -> f64 {{
              loop.statement (%i) in "{{ S[i] : {bounds} }}" {{
                %before = loop.load @a[%i - 1]
                %next = arith.addf %before, %r1 : f64
                loop.store %next to @a[%i]
                loop.yield %next
              }}
            }}
            runtime.print "{{}}" (%sum : f64)"""
        result = run("loop.array @a <shapes = [[4]], ghosts = [1]>", main)
        return list(result.fields["a"]), result.output

    def test_a_nest_runs_in_its_own_order(self):
        assert self.shift() == ([0, 1, 2, 3], "6\n")

    def test_a_schedule_is_followed_even_against_the_dependences(self):
        backwards = 'schedule <map = "{ S[i] -> [n - i] }", marks = [sequential]>'
        assert self.shift(backwards) == ([0, 1, 1, 1], "3\n")

    @pytest.mark.parametrize(("bounds", "element"), [("-1 <= i < n", -2), ("0 < i <= 5", 5)])
    def test_an_access_beyond_the_ghosts_raises(self, bounds, element):
        with pytest.raises(Error, match=rf"@a\[{element}\] is out of bounds"):
            self.shift(bounds=bounds)

    def test_the_caller_sees_step_zero_of_the_last_level(self):
        main = """
            %level = loop.table %c5 in [1, 2]
            loop.nest (l = %level) {
              loop.statement (%i) in "{ S[i] : 0 <= i < 2 }" {
                loop.store %r5 to @a[%level, 3 + %i, %i]
                loop.store %r4 to @a[1, 0, 0]
                loop.yield
              }
            }"""
        text = "loop.array @a <shapes = [[1], [2]], first_level = 1, slots = 2>"
        assert_array_equal(run(text, main).fields["a"], [0, 5])

    def test_parallel_ops_add_up_what_they_yield(self):
        main = """
            %sum = parallel.wavefront (%i, %j) from (%c1, %c0) to (%c3, %c4) -> f64 {
              parallel.yield %r2
            }
            %all = runtime.team_sum %sum
            runtime.print "{}" (%all : f64)"""
        assert run("", main).output == "16\n"


class TestFinalLayer:
    BUFFER = """
        "memref.global"() <{sym_name = "a", type = memref<6xf64>, initial_value,
                            sym_visibility = "private"}>
          {runtime.view = #runtime.view<offset = 1, shape = [2, 2], strides = [1, 3]>} : () -> ()"""
    LOAD = """
        %a = memref.get_global @a : memref<6xf64>
        %lanes = vector.load %a[%c1] : memref<6xf64>, vector<2xf64>"""

    def test_vectors_work_on_the_buffer_behind_a_view(self):
        main = f"""{self.LOAD}
            %threes = vector.broadcast %r3 : f64 to vector<2xf64>
            %tripled = arith.mulf %lanes, %threes : vector<2xf64>
            %mixed = vector.shuffle %lanes, %tripled [3, 0] : vector<2xf64>, vector<2xf64>
            %mask = arith.constant dense<[true, false]> : vector<2xi1>
            vector.maskedstore %a[%c5], %mask, %mixed : memref<6xf64>, vector<2xi1>, vector<2xf64>
            %sum = vector.reduction <add>, %mixed : vector<2xf64> into f64
            memref.store %sum, %a[%c4] : memref<6xf64>"""
        result = run(self.BUFFER, main, a=[[1, 0], [2, 0]])
        assert_array_equal(result.fields["a"], [[1, 7], [2, 6]])

    def test_a_vector_that_overhangs_its_buffer_raises(self):
        main = f"{self.LOAD}\nvector.store %lanes, %a[%c5] : memref<6xf64>, vector<2xf64>"
        with pytest.raises(Error, match="elements 5 to 6 are out of bounds"):
            run(self.BUFFER, main)

    def test_fma_rounds_once(self):
        main = f"""
            %x = arith.constant {1 + 2**-30} : f64
            %square = arith.mulf %x, %x : f64
            %minus = arith.negf %square : f64
            %lost = math.fma %x, %x, %minus : f64
            runtime.print "{{.17}}" (%lost : f64)"""
        assert float(run("", main).output) == 2**-60

    @pytest.mark.parametrize(
        ("op", "expected"), [("divsi", -3), ("floordivsi", -4), ("ceildivsi", -3), ("remsi", -1)]
    )
    def test_integer_divisions_round_their_own_way(self, op, expected):
        main = f"""
            %n = arith.constant -7 : index
            %q = arith.{op} %n, %c2 : index
            runtime.print "{{}}" (%q : index)"""
        assert run("", main).output == f"{expected}\n"

    @pytest.mark.parametrize(("predicate", "holds"), [("one", 0), ("une", 1), ("ult", 1)])
    def test_only_unordered_comparisons_hold_for_nan(self, predicate, holds):
        main = f"""
            %nan = arith.divf %r0, %r0 : f64
            %holds = arith.cmpf {predicate}, %nan, %r1 : f64
            %flag = arith.select %holds, %c1, %c0 : index
            runtime.print "{{}}" (%flag : index)"""
        assert run("", main).output == f"{holds}\n"

    def test_a_recursive_call_keeps_its_own_values(self):
        factorial = """
            func.func private @factorial(%n: index) -> index {
              %one = arith.constant 1 : index
              %more = arith.cmpi sgt, %n, %one : index
              %result = scf.if %more -> (index) {
                %less = arith.subi %n, %one : index
                %rest = func.call @factorial(%less) : (index) -> index
                %product = arith.muli %n, %rest : index
                scf.yield %product : index
              } else {
                scf.yield %one : index
              }
              func.return %result : index
            }"""
        main = """
            scf.for %n = %c1 to %c5 step %c3 {
              %f = func.call @factorial(%n) : (index) -> index
              runtime.fail "{}! = {}" (%n, %f : index, index)
            }"""
        assert run(factorial, main).failures == ["1! = 1", "4! = 24"]

    def test_a_while_loop_runs_until_the_abort(self):
        main = """
            %last = scf.while (%n = %c1) : (index) -> index {
              %small = arith.cmpi slt, %n, %c5 : index
              scf.condition(%small) %n : index
            } do {
            ^body(%m: index):
              %twice = arith.muli %m, %c2 : index
              scf.yield %twice : index
            }
            runtime.abort "reached {}" (%last : index)"""
        with pytest.raises(Error, match="reached 8"):
            run("", main)
