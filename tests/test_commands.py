"""Exit statuses, messages and output files of the commands."""

import signal

import numpy as np
import pytest

import stencil_opt as so
from stencil_opt.commands import opt, run
from stencil_opt.files import replacing

SMALL = ["--set", "maxLevel=3"]


def test_fields_are_saved_by_name(write, tmp_path):
    program = write("p.exa1", "Ω = (0, 1) × (0, 2)  file ∈ Ω = x + 10 * y  main ∈ Ω = 1")
    assert run.main([str(program), "--set", "maxLevel=1", "-o", str(tmp_path / "a b.npz")]) == 0
    with np.load(tmp_path / "a b.npz") as saved:
        assert saved.files == ["file", "main"]
        assert saved["file"].tolist() == [[0, 10, 20], [0.5, 10.5, 20.5], [1, 11, 21]]


def test_a_missed_tolerance_gives_status_3_after_saving(demo, tmp_path, capsys):
    out = tmp_path / "out.npz"
    assert run.main([str(demo), *SMALL, "--set", "solver_maxNumIts=1", "-o", str(out)]) == 3
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 2
    assert "missed its tolerance" in printed.err
    assert np.load(out)["u"].shape == (9, 9)


@pytest.mark.parametrize(
    ("old", "new", "place", "advice"),
    [
        ("− 4 · π^2 · sin", "− 4 · π^2 · sine", "11:38", "did you mean `sin`"),
        ("A · u = f", "A · u = g", "16:18", "unknown name `g`"),
        ("A · u = f", "A · u + u · u = f", "16:20", "not linear in `u`"),
        ("u ∈ ∂Ω", "// ", "26:", "∂Ω"),
        ("maxLevel = 8", "maxLevel = 22", "6:", "GiB of memory, but this machine has"),
        ("maxLevel = 8", "maxLevel = 39", "6:", "larger than any memory"),
    ],
)
def test_bad_input_is_shown_in_place(demo, write, capsys, old, new, place, advice):
    text = demo.read_text().replace(old, new)
    path, out = write("bad.exa1", text), write("out.npz", "earlier results")
    assert run.main([str(path), "-o", str(out)]) == 1
    printed = capsys.readouterr()
    message, line, caret = printed.err.splitlines()
    assert message.startswith(f"{path}:{place}") and advice in message
    number, column = map(int, message.removeprefix(f"{path}:").split(":")[:2])
    assert line == "  " + text.splitlines()[number - 1]
    assert caret == " " * (column + 1) + "^"
    assert (printed.out, out.read_text()) == ("", "earlier results")


@pytest.mark.parametrize("command", [opt, run])
def test_unusable_files(command, demo, tmp_path, capsys):
    (tmp_path / "old.exa1").write_bytes("// fine\n// café".encode("latin-1"))
    cases = {
        "cannot read": [tmp_path / "absent.exa1"],
        "old.exa1:2:7: error: this is not UTF-8": [tmp_path / "old.exa1"],
        "one `.mlir` file": [__file__],
        "its folder does not exist": [demo, "-o", tmp_path / "absent" / "out.npz"],
    }
    for message, arguments in cases.items():
        assert command.main(list(map(str, arguments))) == 1
        printed = capsys.readouterr()
        assert message in printed.err and printed.out == ""


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (run, ["--threads", "0"]),
        (run, ["--set", "maxLevel"]),
        (run, ["-o", "out.txt"]),
        (opt, ["--stop-at", "lop"]),
        (opt, ["--stop-at", "loop", "-t", "asm"]),
    ],
)
def test_a_wrong_command_line_gives_status_2(demo, command, arguments):
    with pytest.raises(SystemExit) as caught:
        command.main([str(demo), *arguments])
    assert caught.value.code == 2


def test_deep_nesting_is_refused(write):
    text = "func.func @main() {\n%t = arith.constant true\n" + "scf.if %t {\n" * 5000
    with pytest.raises(so.Error, match="nested too deeply"):
        so.parse(write("deep.mlir", text))


def test_a_failed_write_keeps_the_old_file_and_a_good_one_its_privacy(write):
    path = write("out", "old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [entry.read_text() for entry in path.parent.iterdir()] == ["old"]
    with replacing(path) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.fixture
def endless(demo, start, tmp_path):
    settings = ["--set", "solver_targetResReduction=0", "--set", f"solver_maxNumIts={10**9}"]
    with start("stencil-run", demo, *settings, "-o", tmp_path / "out.npz") as process:
        try:
            assert process.stdout.readline().startswith("Starting residual")
            yield process
        finally:
            process.kill()


def test_ctrl_c(endless, tmp_path):
    endless.send_signal(signal.SIGINT)
    _, errors = endless.communicate(timeout=60)
    assert (endless.returncode, errors) == (130, "interrupted\n")
    assert list(tmp_path.iterdir()) == []


def test_a_reader_that_leaves_ends_the_run_quietly(endless):
    endless.stdout.close()
    assert (endless.wait(60), endless.stderr.read()) == (141, "")
