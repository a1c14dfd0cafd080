"""Each mistake in an ExaSlang program gets its place and a way out, and never a traceback."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stencil_opt.dialects.verification import verify
from stencil_opt.errors import Error
from stencil_opt.files import Sources
from stencil_opt.frontends.exaslang import parse_exaslang

PROGRAM = """\
Ω = (0, 1) × (0, 1)
u ∈ Ω
u ∈ ∂Ω = 0
k ∈ Ω = 1 + x
A = -Δ
e: A * u = k
Solve { generate solver for u in e }
"""
HERE = "▸"
"""Marks where the error must point."""


def build(text, **overrides):
    sources = Sources()
    sources.texts["test.exa1"] = text
    return parse_exaslang(["test.exa1"], sources, overrides)


def refusal(text, **overrides):
    with pytest.raises(Error) as caught:
        build(text, **overrides)
    return caught.value


def assert_refused(marked, words):
    lines = marked[: marked.index(HERE)].split("\n")
    error = refusal(marked.replace(HERE, ""))
    assert words in error.message
    assert error.location == ("test.exa1", len(lines), len(lines[-1]) + 1)


@pytest.mark.parametrize(
    "addition, words",
    [
        # Spelling
        ("▸/* open", "never closed; end it with `*/`"),
        ("import ▸'open", "string is never closed"),
        ("g ∈ Ω = sin▸(x\nh ∈ Ω = (1)", "`(` is never closed"),
        ("Knowledge ▸{ minLevel = 1\nSolve { }", "`{` is never closed"),
        ("g ∈ Ω = x▸)", "closes nothing"),
        ("g ∈ Ω = ▸€", "U+20AC EURO SIGN"),
        ("g ∈ Ω = 1▸;", "nothing ends a statement"),
        (r"g ∈ ▸\Omaga", r"did you mean `\Omega`?"),
        ("B = ▸∇ · k", "only `∇²`"),
        ("B = ▸∂x", "as in `∂_{x}`"),
        # Grammar
        ("g ∈ Ω = 1 ▸+", "file ends after `+`; expected an expression"),
        ("g ∈ Ω = 1 + ▸* 2", "unexpected `*`; expected an expression"),
        ("g ∈ Ω = 2▸x\nh ∈ Ω", "write `*` between"),
        ("g ∈ Ω = 2 ▸sin(x)\nB = Δ", "write `*` between"),
        ("g ∈ Ω = 2 ▸(x + 1)", "write `*` between"),
        ("g ∈ Ω = x ^ ∂_{x} ▸k", "write `*` between"),
        ("g ∈ Ω = x ** 2 ▸** 3", "needs parentheses"),
        ("g ∈ Ω = x ** -2 ▸^ 3", "needs parentheses"),
        ("g ∈ Ω = (▸0,5) * x + 1", "a fraction has a point"),
        ("g ∈ Ω = [▸x]", "square brackets"),
        ("▸Feild g ∈ Ω", "did you mean `Field`?"),
        ("▸field g ∈ Ω", "did you mean `Field`?"),
        ("▸Knowlege { }", "did you mean `Knowledge`?"),
        ("Solve { ▸generat solver for u in e }", "expected `generate` before"),
        ("g ∈ Ω = 1\n-Δ * u ▸= k", "an equation starts with its name"),
        ("g ∈ Ω = 1\n-Δ▸u = k", "an equation starts with its name"),
        ("▸Δu = k", "an equation starts with its name"),
        ("A ▸* u = k", "an equation starts with its name"),
        ("Field ▸order ∈ Ω", "is a keyword"),
        ("Knowledge { ▸minLevel }", "has no value"),
        ("Knowledge { ▸generate solver for u in e }", "move it into `Solve"),
        ("Solve { solver_cgs = ▸CG }", 'a string such as "CG"'),
        # Names
        ("g ∈ Ω = ▸kk", "unknown name `kk`; did you mean `k`?"),
        ("g ∈ Ω = ▸sine(x)", "did you mean `sin`?"),
        ("g ∈ Ω = ▸sin", "write `sin(...)`"),
        ("g ∈ Ω = ▸k(x)", "write `k * (...)`"),
        ("g ∈ Ω = ▸z", "a 2D domain has no axis `z`"),
        ("B = ▸∂_{t}", "a 2D domain has no axis `t`"),
        ("g ∈ Ω = ▸e ** x", "`e` is an equation"),
        ("g ∈ ▸room", "unknown domain `room`"),
        ("▸g ∈ ∂Ω = 0", "declare one with `g ∈ Ω`"),
        ("▸x ∈ Ω", "`x` is a coordinate"),
        ("▸k ∈ Ω = 2", "already is a field, at test.exa1:4:1"),
        ("▸k: Δu = 0", "choose another name"),
        ("▸u ∈ ∂Ω = 1", "already has a boundary condition"),
        ("▸room = (0, 1)", "a second domain is not supported"),
        ("B = C + 1\nC = 2 * ▸B", "in terms of itself"),
        ("g ∈ Ω = h\nh ∈ Ω = 1\nh ∈ ∂Ω = ▸h", "h reads h"),
        ("g ∈ Ω = ▸h\nh ∈ Ω = g", "g reads h reads g"),
        # Formulas
        ("g ∈ Ω = ▸sin(x, y)", "takes 1 argument, found 2"),
        ("g ∈ Ω = ▸max(x)", "takes 2 arguments or more, found 1"),
        ("g ∈ Ω = x ▸/ (1 - 1)", "divides by zero"),
        ("g ∈ Ω = ▸sqrt(-1)", "no real value for -1"),
        ("g ∈ Ω = ▸1e999", "too large"),
        ("g ∈ Ω = 10 ▸** 400", "overflows"),
        ("g ∈ Ω = 1e200 * x ▸* 1e200", "overflows"),
        ("g ∈ Ω = sin(▸A)", "applied to nothing"),
        ("d: Δu + ▸∂_{x} = k", "applied to nothing"),
        ("d: (▸Δ + ∂_{x} * k) * u = k", "applied to nothing"),
        ("d: A * u ▸* k = 1", "`(A * u) * k` or `A * (u * k)`"),
        ("B = Δ ▸/ k", "`(A * u) / k` or `A * (u / k)`"),
        ("B = 1 ▸/ Δ", "cannot divide by an operator"),
        ("B = Δ▸^0.5", "must be a whole number"),
        ("B = Δ▸^17", "order 34; the limit is 32"),
        ("k ∈ ∂Ω = ▸Neuman", "did you mean `Neumann`?"),
        ("k ∈ ∂Ω = ▸Neumann(0)", "always means zero slope"),
        ("k ∈ ∂Ω = 2 * ▸Neumann", "stands alone"),
        ("k ∈ ∂Ω = ▸Dirichlet(0)", "just its value"),
        # Hints
        ("Discretize { ▸uu on Node }", "did you mean `u`?"),
        ("Discretize { u on ▸Nodes }", "did you mean `Node`?"),
        ("Discretize { u on ▸Face_x }", "not supported"),
        ("Discretize { u on Node ▸u on Cell }", "already has a hint"),
        ("Discretize { u on Node ▸on Cell }", "given twice"),
        ("Discretize { u on Node order ▸4 }", "give this hint to an operator"),
        ("Discretize { ▸Ω }", "is a domain"),
        ("Discretize { A on ▸Node }", "unknown domain"),
        ("Discretize { A on Ω order ▸33 }", "from 1 to 32"),
        ("Discretize { A on Ω direction ▸2 }", "-1 (backward)"),
        ("Discretize { A with ▸'FV' on Ω }", "only finite differences"),
        ("Discretize { u => ▸k }", "`k` is taken"),
        ("Discretize { ▸A@finest on Ω order 4 }", "only some levels"),
        ("g ∈ Ω = ▸k\nDiscretize { k on Cell  g on Node }", "`k` is on cells but `g` is on nodes"),
        # Solvers
        ("Solve { generate solver for ▸A in e }", "is an operator, but a field belongs here"),
        ("Solve { generate solver for u in ▸ee }", "did you mean `e`?"),
        ("Solve { generate solver for ▸k in e }", "add `k ∈ ∂Ω = 0`"),
        ("g ∈ Ω\nSolve { generate solver for ▸g in e }", "does not occur in `e`"),
        ("Solve { generate solver for u in e and ▸k in e }", "several unknowns"),
        # Knowledge
        ("Knowledge { ▸maxlevel = 3 }", "did you mean `maxLevel`?"),
        ("Knowledge { ▸dimension = 2 }", "did you mean `dimensionality`?"),
        ("Knowledge { ▸numPre = 3 }", "did you mean `solver_smoother_numPre`?"),
        ("Knowledge { ▸solver_tolerance = 1e-3 }", "unknown knowledge key"),
        ("Knowledge { ▸maxLevel = 3.5 }", "takes a whole number"),
        ("Knowledge { ▸maxLevel = true }", "takes a whole number"),
        ("Knowledge { ▸maxLevel = 30 }", "larger than any memory"),
        ("Knowledge { ▸minLevel = 7 }", "found 7 to 6"),
        ("Knowledge { ▸dimensionality = 3 }", "the domain `Ω` is 2D"),
        ("Knowledge { ▸domain_fragmentLength_y = 0 }", "at least 1 cell"),
        ("Knowledge { ▸discr_fd_order = 0 }", "must be 1 to 32"),
        ("Knowledge { ▸discr_type = 'FiniteVolumes' }", "only finite differences"),
        ("Knowledge { ▸solver_silent = 1 }", "takes `true` or `false`"),
        ("Solve { solver_maxNumIts = 2  ▸solver_absResThreshold = -1 }", "cannot be negative"),
        ("Solve { ▸solver_cgs = 'BiCGStb' }", "did you mean `BiCGStab`?"),
        ("Solve { ▸solver_smoother_coloring = '8-way' }", 'in 2D are "none", "4-way"'),
        ("Solve { ▸solver_useFAS = true }", "is not supported; set it to false"),
        ("Knowledge { ▸domain_rect_numBlocks_y = 2 }", "more than one block is not supported"),
        ("Knowledge { ▸domain_rect_periodic_x = true }", "periodic domain is not supported"),
        ("Knowledge { ▸useDblPrecision = false }", "single precision is not supported"),
        # Levels
        ("g@▸fine ∈ Ω", "did you mean `finest`?"),
        ("g@(▸all to 3) ∈ Ω", "expected one level"),
        ("▸g@coarsest ∈ Ω", "leaves out the finest level"),
        ("g@finest ∈ Ω\ng@0 ∈ Ω = ▸kk", "unknown name"),
        ("g ∈ Ω = k@▸coarser", "not supported"),
        ("▸B@finest = Δ", "only some levels"),
    ],
)
def test_an_added_mistake(addition, words):
    assert_refused(PROGRAM + addition, words)


@pytest.mark.parametrize(
    "old, new, words",
    [
        (PROGRAM, "▸", "has no domain"),
        ("(0, 1) ×", "(▸1, 0) ×", "put the lower bound first"),
        ("(0, 1) ×", "(0, ▸x) ×", "must be a constant"),
        ("× (0, 1)", "× ▸2", "not an interval"),
        ("Ω = (0, 1)", "▸Ω = (0, 1)³", "this one has 4"),
        ("(0, 1) × (0, 1)", "[0, 0] to [▸1]", "2 and 1 coordinates"),
        ("∂Ω = 0", "∂Ω = ▸None\nDiscretize { u on Cell }", "unknown on cells"),
        ("u ∈ ∂Ω = 0", "u@finest ∈ ∂Ω = 0\n▸u@2 ∈ ∂Ω = Neumann", "kind of boundary condition"),
        ("e: A * u = k", "e@finest: A * u = k\n▸e@2: Δu = 0", "different operator"),
        ("A = -Δ", "▸g@finest ∈ Ω\nA = g * Δ", "different coefficient"),
    ],
)
def test_a_changed_line(old, new, words):
    assert_refused(PROGRAM.replace(old, new), words)


@pytest.mark.parametrize(
    "key, value, words",
    [
        ("maxLevle", 3, "did you mean `maxLevel`?"),
        ("anything", 3, "unknown knowledge key"),
        ("maxLevel", "ten", "takes a whole number"),
        ("maxLevel", True, "takes a whole number"),
        ("solver_maxNumIts", 2**70, "out of range"),
        ("solver_smoother_damping", "nan", "out of range"),
        ("solver_silent", "yes", "takes `true` or `false`"),
    ],
)
def test_a_bad_override(key, value, words):
    assert words in refusal(PROGRAM, **{key: value}).message


@pytest.mark.parametrize(
    "addition, words",
    [
        ("g ∈ Ω = " + "(" * 5000 + "x" + ")" * 5000, "brackets nest more than 100"),
        ("g ∈ Ω = " + "-" * 5000 + "x", "nest more than 100"),
        ("B0 = Δ\n" + "\n".join(f"B{n + 1} = B{n}" for n in range(500)), "nest more than 100"),
        ("\n".join(f"B{n} = B{n + 1}" for n in range(500)), "nest more than 100"),
        ("B0 = x\n" + "\n".join(f"B{n + 1} = B{n} * B{n}" for n in range(40)), "50000 operations"),
    ],
    ids=["brackets", "signs", "names-upwards", "names-downwards", "doubling"],
)
def test_limits(addition, words):
    assert words in refusal(PROGRAM + addition).message


@pytest.mark.parametrize(
    "files, words",
    [
        ({"0.exa1": "import 'a.exa1'", "a.exa1": "import './0.exa1'"}, "0.exa1 -> a.exa1 -> 0"),
        ({"0.exa1": "import 'gone.exa1'"}, "cannot read"),
        ({"0.exa1": "import 'a.exa4'", "a.exa4": ""}, "`.exa4` files are not supported"),
        ({f"{n}.exa1": f"import '{n + 1}.exa1'" for n in range(40)}, "more than 32 deep"),
    ],
)
def test_bad_imports(tmp_path, files, words):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(Error, match=re.escape(words)) as caught:
        parse_exaslang([str(tmp_path / "0.exa1")], Sources(), {})
    assert caught.value.location[1:] == (1, 8)


WORDS = re.findall(
    r"∂_\{\w+\}|[\w.]+|=>|\S|\n",
    PROGRAM
    + """
    g@(all but 1 to finest - 1) ∈ Ω = max(k, 2.5) ^ -2 / sin(π * y)
    g ∈ ∂Ω = Neumann(2)
    B = ∂_{x} * k * ∂_{xy} + A ^ 2
    Equation d B * g - ∂_{y}(k * Δu) = 0
    Discretize { g => h on Node  B on Ω order 4 direction -1  maxLevel = 3 }
    Solve { generate solver for h in d  solver_smoother_damping = 0.5 }
    """,
)
SPARE_WORDS = [*WORDS, *"0 1e308 1e-320 None Cell true 'rb' [ ] ² ** import Domain and".split()]
EDITS = st.tuples(
    st.integers(0, len(WORDS) - 1),
    st.integers(0, 2),
    st.lists(st.sampled_from(SPARE_WORDS) | st.characters(codec="utf-8"), max_size=2),
)


def test_the_program_that_is_mutated_is_valid():
    assert "solver.solve @h in @d" in str(build(" ".join(WORDS)))


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.lists(EDITS, min_size=1, max_size=2))
def test_a_mutated_program_gives_a_valid_module_or_a_located_error(edits):
    words = list(WORDS)
    for start, length, replacement in edits:
        words[start : start + length] = replacement
    try:
        module = build(" ".join(words))
    except Error as error:
        assert error.location is not None
    else:
        verify(module)
