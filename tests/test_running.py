"""Compiled programs: arrays in and out, threads, interrupts, other processors."""

import gc
import multiprocessing
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import stencil_opt as so
from stencil_opt import compiler
from stencil_opt.runtime.machine import Machine, thread_count

QUIET = {"maxLevel": 5, "solver_silent": True}
PLATE = """
    Ω = (0, 2) × (0, 1)
    Knowledge { domain_fragmentLength_x = 3  maxLevel = 4  solver_targetResReduction = 1e-12 }
    k ∈ Ω = K
    f ∈ Ω = x + 10 * y
    u ∈ Ω = 0
    u ∈ ∂Ω = 0
    e: -∂_{x}(k * ∂_{x} u) - ∂_{y}(k * ∂_{y} u) = f
    Solve { generate solver for u in e }
"""


@pytest.fixture
def plate(write):
    return lambda k="1": so.compile(write("plate.exa1", PLATE.replace("= K", f"= {k}")))


def test_fields_have_their_axes_in_x_y_order(plate):
    fields = plate().run().fields
    assert set(fields) == {"k", "f", "u"}
    x, y = np.meshgrid(np.linspace(0, 2, 49), np.linspace(0, 1, 17), indexing="ij")
    assert_allclose(fields["f"], x + 10 * y, atol=1e-14)


def test_arrays_replace_initial_values_and_runs_share_nothing(plate):
    program = plate()
    first = program.run().fields
    kept, doubled = first["u"].copy(), 2 * first["f"]
    second = program.run(f=doubled).fields
    assert_allclose(second["u"], 2 * kept, atol=1e-12)
    assert_array_equal(doubled, 2 * first["f"])
    assert_array_equal(first["u"], kept)
    assert_array_equal(program.run().fields["u"], kept)


def test_any_real_array_will_do(plate):
    program = plate()
    expected = program.run(f=np.ones((49, 17))).fields["u"]
    for ones in (1, [[1] * 17] * 49, np.ones((17, 98), ">f4").T[::2], np.ones((49, 17), bool)):
        assert_array_equal(program.run(f=ones).fields["u"], expected)


def test_a_given_coefficient_reaches_the_coarse_levels(plate, capsys):
    expected = plate("100 * exp(x - y)").run().fields
    history = capsys.readouterr().out
    assert_array_equal(plate().run(k=expected["k"]).fields["u"], expected["u"])
    assert capsys.readouterr().out == history


def test_the_boundary_condition_beats_a_given_guess(plate):
    program = plate()
    assert_allclose(program.run(u=7.0).fields["u"], program.run().fields["u"], atol=1e-9)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"ff": 1.0}, "no field `ff`; did you mean `f`"),
        ({"f": np.ones((17, 49))}, r"must have the shape \(49, 17\)"),
        ({"f": np.ones(17)}, r"must have the shape \(49, 17\)"),
        ({"f": np.ones((49, 17), complex)}, "real numbers, but holds complex128"),
        ({"f": np.ma.masked_all((49, 17))}, "holds masked values"),
        ({"f": [[1.0], [1.0, 2.0]]}, "must be an array of real numbers"),
    ],
)
def test_wrong_arrays_are_refused(plate, arrays, message):
    with pytest.raises(so.Error, match=message):
        plate().run(**arrays)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda path: so.lower(path), r"lower\(parse\(path\)"),
        (lambda path: so.lower(so.parse(path), ["auto"]), "a module and a string"),
        (lambda path: so.parse(so.parse(path)), "expected the paths.*got ModuleOp"),
        (lambda path: so.compile([path]), "one per argument; got list"),
        (lambda path: so.compile(path, set="maxLevel=3"), "takes a dictionary"),
    ],
)
def test_wrong_arguments_are_refused(demo, call, message):
    with pytest.raises(so.Error, match=message):
        call(demo)


def test_a_missed_tolerance_raises_with_the_fields(demo):
    with pytest.raises(so.ConvergenceError, match="after 2 iterations") as caught:
        so.compile(demo, set=QUIET | {"solver_maxNumIts": 2}).run()
    assert "generate solver" in str(caught.value)
    converged = so.compile(demo, set=QUIET).run().fields["u"]
    assert 0 < abs(caught.value.fields["u"] - converged).max() < 0.05


@pytest.mark.parametrize(
    ("equation", "condition", "keys", "advice"),
    [
        ("-Δu = 1", "0", {"solver_maxNumIts": 2}, "allow more iterations"),
        ("-Δu - 17 * u = 1", "0", {}, "diverges. Raise `minLevel`"),
        ("-Δu = 1", "Neumann", {}, "stopped falling.*must sum to zero"),
    ],
)
def test_a_failure_names_its_remedy(write, equation, condition, keys, advice):
    source = f"Ω = (0, 1)²  u ∈ Ω = 0  u ∈ ∂Ω = {condition}  e: {equation}"
    path = write("p.exa1", source + "  Solve { generate solver for u in e }")
    with pytest.raises(so.ConvergenceError, match=advice):
        so.compile(path, set=keys).run()


def test_a_huge_parameter_cannot_wrap_an_index_past_its_check(write):
    text = """loop.array @a <shapes = [[100]]>
        func.func @main() {
          %n = runtime.parameter "n" = 100 : index
          %m = runtime.parameter "m" = 0 : index
          %one = arith.constant 1.0 : f64
          loop.nest (n = %n, m = %m) { loop.statement (%i) in "{ S[i] : 0 <= i < n }" {
            loop.store %one to @a[%i + %m]
            loop.yield
          } }
          func.return
        }"""
    path = write("shifted.mlir", text)
    assert so.compile(path, set={"n": 10, "m": 90}).run().fields["a"].sum() == 10
    for shift, message in ((91, "outside an array"), (2**63 - 1, "too large to index")):
        with pytest.raises(so.Error, match=message):
            so.compile(path, set={"n": 10, "m": shift}).run()


def test_data_that_is_not_finite_raises(plate):
    with pytest.raises(so.ConvergenceError, match="not finite from the start"):
        plate().run(f=np.nan)


@pytest.mark.parametrize(
    ("box", "level", "operator", "colouring"),
    [
        ("(0, 1) × (0, 1)", 9, "-Δ", "None"),
        ("(0, 1) × (0, 1)", 9, "-Δ + 0.5 * ∂_{xy}", "None"),  # Its wavefront is skewed.
        ("(0, 1) × (0, 1)", 9, "-Δ + 0.5 * ∂_{xy}", "red-black"),  # So is this one.
        ("(0, 1) × (0, 1) × (0, 1)", 6, "-Δ", "None"),
        ("(0, 1) × (0, 1) × (0, 1)", 5, "-Δ", "red-black"),
        ("(0, 1)", 14, "-Δ", "red-black"),
    ],
)
def test_threads_and_vectors_give_the_sequential_bits(write, box, level, operator, colouring):
    source = f"""Ω = {box}  u ∈ Ω = sin(40 * x)  u ∈ ∂Ω = exp(x)  A = {operator}  e: A * u = 1
        Solve {{ generate solver for u in e  solver_smoother_coloring = "{colouring}" }}"""
    module = so.parse(write("p.exa1", source), set={"maxLevel": level, "solver_silent": True})
    plain = so.lower(module, "auto{without=scf-vectorise,scf-forward-stores,loop-hoist-tables}")
    expected = so.compile(plain, threads=1).run().fields["u"]
    for threads in (1, 2, 3, 7):
        assert_array_equal(so.compile(module, threads=threads).run().fields["u"], expected)


def test_gauss_seidel_is_shared_as_a_wavefront(demo):
    assert "parallel.wavefront" in str(so.lower(so.parse(demo), stop_at="parallel"))


def test_sums_repeat_exactly(demo):
    program = so.compile(demo, set=QUIET | {"minLevel": 4}, threads=3)  # CG feeds on its sums.
    first = program.run().fields["u"]
    for _ in range(5):
        assert_array_equal(program.run().fields["u"], first)


def test_python_threads_may_share_a_program(plate):
    program = plate()
    expected = [program.run(f=f).fields["u"] for f in range(1, 9)]
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(
            list(pool.map(lambda f: program.run(f=f).fields["u"], range(1, 9))), expected
        )


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_runs_with_threads_of_its_own(demo):
    program = so.compile(demo, set=QUIET, threads=2)
    expected = program.run().fields["u"]
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(program.run().fields["u"], expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_threads_persist_and_end_with_their_program(demo):
    others = set(threading.enumerate())
    program = so.compile(demo, set=QUIET, threads=3)
    fields = program.run().fields
    team = set(threading.enumerate()) - others
    program.run()
    assert len(team) == 3 and set(threading.enumerate()) - others == team
    del program
    gc.collect()
    for thread in team:
        thread.join(60)
        assert not thread.is_alive()
    assert fields["u"][0, 0] == 1.0


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_ends_an_endless_run_and_the_program_stays_usable(write, heat, threads):
    endless = heat.read_text().replace("1000 : index", f"{10**15} : index")
    program = so.compile(write("endless.mlir", endless), threads=threads)
    for _ in range(2):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            program.run()
    spent = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - spent < 0.15  # No thread is still at work.


def test_ctrl_c_ends_an_inner_loop(write):
    endless = f"""loop.array @a <shapes = [[1]]>
        func.func @main() {{
          loop.nest {{ loop.statement (%i) in "{{ S[i] : 0 <= i < {10**15} }}" {{
            %old = loop.load @a[0]
            %new = math.cos %old : f64
            loop.store %new to @a[0]
            loop.yield
          }} }}
          func.return
        }}"""
    program = so.compile(write("endless.mlir", endless))
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        program.run()


def test_thread_count_follows_the_environment(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "5,2")
    assert thread_count() == 5
    monkeypatch.setenv("STENCIL_OPT_THREADS", "3")
    assert (thread_count(), thread_count(4)) == (3, 4)
    monkeypatch.setenv("STENCIL_OPT_THREADS", "many")
    with pytest.raises(so.Error, match="STENCIL_OPT_THREADS must be a whole number"):
        thread_count()


@pytest.mark.parametrize(
    ("machine", "instructions"),
    [
        (
            Machine("aarch64-unknown-linux-gnu", "neoverse-n1", "+neon"),
            [r"fmla\s+v\d+\.2d", "stlr", "yield"],
        ),
        (
            Machine("x86_64-unknown-linux-gnu", "haswell", "+avx2,+fma"),
            [r"vfmadd\w+pd.*ymm", "pause"],
        ),
        (
            Machine("x86_64-unknown-linux-gnu", "znver4", "+avx512f"),
            [r"vfmadd\w+pd.*zmm", r"\{%k\d\}"],
        ),
    ],
    ids=["neon", "avx2", "avx512"],
)
def test_code_for_each_processor_uses_its_vectors(demo, machine, instructions, monkeypatch):
    monkeypatch.setattr(Machine, "host", lambda: machine)
    texts = [
        compiler.generate(so.parse(demo, set={"solver_smoother_coloring": colouring})).assembly()
        for colouring in ("None", "red-black")
    ]
    for instruction in instructions:
        assert re.search(instruction, "".join(texts)), instruction


def test_a_processor_without_extensions_gives_the_same_bits(demo, monkeypatch):
    settings = QUIET | {"solver_smoother_coloring": "red-black"}
    expected = so.compile(demo, set=settings).run().fields["u"]
    plain = Machine(Machine.host().triple, "generic", "")
    monkeypatch.setattr(Machine, "host", lambda: plain)
    assert_array_equal(so.compile(demo, set=settings).run().fields["u"], expected)
