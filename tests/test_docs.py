"""The programs in the manual run, and its list of passes is whole."""

import re
from pathlib import Path

import pytest

import stencil_opt as so
from stencil_opt.pipeline.universe import UNIVERSE

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("page", "language", "name", "expected"),
    [
        ("README.md", "", "first.exa1", "after 1 iterations is 25710.3 "),
        ("docs/exaslang.md", "", "first.exa1", "after 1 iterations"),
        ("docs/dialects.md", "mlir", "first.mlir", "5050\n"),
    ],
)
def test_the_first_program_on_a_page_runs(page, language, name, expected, write, capsys):
    program = re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    so.compile(write(name, program)).run()
    assert expected in capsys.readouterr().out


def test_every_pass_is_described():
    page = (ROOT / "docs/architecture.md").read_text()
    assert [name for name in UNIVERSE.all_passes if f"`{name}`" not in page] == []
