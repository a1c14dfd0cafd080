import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STENCIL_OPT_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in ("STENCIL_OPT_THREADS", "OMP_NUM_THREADS"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def demo():
    return ROOT / "examples" / "poisson.exa1"


@pytest.fixture(scope="session")
def heat():
    return ROOT / "examples" / "heat.mlir"


@pytest.fixture
def write(tmp_path):
    """Save a text under a name, and return its path."""

    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def start():
    """Start one of our commands as a process of its own."""

    def launch(name, *arguments, **options):
        line = [Path(sysconfig.get_path("scripts"), name), *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(line, text=True, **pipes | options)

    return launch
