"""The object cache never changes a result."""

import os
import subprocess
import sys

import pytest

import stencil_opt as so
from stencil_opt import compiler

MAIN = "import 'value.exa1'  Ω = (0, 1)  u ∈ Ω = c  Knowledge { maxLevel = 1 }"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STENCIL_OPT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compilations(monkeypatch):
    calls, generate = [], compiler.generate
    monkeypatch.setattr(compiler, "generate", lambda m: calls.append(m) or generate(m))
    return calls


@pytest.fixture
def program(write):
    write("value.exa1", "c = 1")
    return write("main.exa1", MAIN)


def values(path, **options):
    return list(so.compile(path, **options).run().fields["u"])


def test_a_hit_compiles_nothing_and_repeats_the_notes(cache, program, compilations, capsys):
    assert values(program) == [1, 1, 1]
    notes = capsys.readouterr().err
    assert values(program) == [1, 1, 1]
    assert capsys.readouterr().err == notes != ""
    assert len(compilations) == 1


def test_a_hit_loads_no_compiler(cache, demo):
    script = (
        "import sys; from stencil_opt.commands.run import main; main(sys.argv[1:]);"
        "print(*sorted({'xdsl', 'sympy', 'islpy', 'lark', 'networkx'} & set(sys.modules)))"
    )
    line = [sys.executable, "-c", script, demo, "--set", "maxLevel=2"]
    cold, warm = (subprocess.check_output(line, text=True).split("\n") for _ in range(2))
    assert (cold[-2], warm[-2]) == ("islpy lark networkx xdsl", "")
    assert cold[:-2] == warm[:-2] != []


def test_every_input_counts(cache, program, write):
    assert values(program) == [1, 1, 1]
    write("value.exa1", "c = 2")
    assert values(program) == [2, 2, 2]
    write("main.exa1", MAIN.replace("= c", "= c + 1"))
    assert values(program) == [3, 3, 3]
    assert values(program, set={"maxLevel": 0}) == [3, 3]
    (program.parent / "value.exa1").unlink()
    with pytest.raises(so.Error, match="cannot read"):
        values(program)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:-99] + b"\xff" + b[-98:]],
    ids=["empty", "truncated", "one byte"],
)
def test_a_damaged_entry_is_replaced(cache, program, compilations, damage):
    values(program)
    (entry,) = cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert values(program) == values(program) == [1, 1, 1]
    assert len(compilations) == 2


def test_another_programs_entry_is_not_used(cache, program, write):
    other = write("other.exa1", "Ω = (0, 1)  u ∈ Ω = 5  Knowledge { maxLevel = 1 }")
    values(program)
    (first,) = cache.iterdir()
    values(other)
    (second,) = set(cache.iterdir()) - {first}
    first.write_bytes(second.read_bytes())
    assert values(program) == [1, 1, 1]


def test_another_users_entry_is_not_used(cache, program, compilations, monkeypatch):
    values(program)
    stranger = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: stranger)
    values(program)
    assert len(compilations) == 2


def test_the_cache_is_private(cache, program):
    values(program)
    assert [path.stat().st_mode & 0o077 for path in (cache, *cache.iterdir())] == [0, 0]


def test_an_unusable_folder_only_costs_time(cache, program):
    cache.write_text("a file is in the way")
    assert values(program) == [1, 1, 1]


def test_concurrent_writers(cache, demo, start):
    processes = [start("stencil-run", demo, "--set", "maxLevel=3") for _ in range(4)]
    results = {(*process.communicate(), process.returncode) for process in processes}
    warm = start("stencil-run", demo, "--set", "maxLevel=3").communicate()
    assert results == {(*warm, 0)} and "Residual after" in warm[0]
    assert len(list(cache.iterdir())) == 1
