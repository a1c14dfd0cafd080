"""What the commands share: `--set`, output files, and how they end."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from stencil_opt.errors import ConvergenceError, Error
from stencil_opt.files import STDIN, Sources, replacing

WRONG_INPUT = 1
NOT_CONVERGED = 3


def new_parser(name: str, description: str | None, files: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(name, description=description, allow_abbrev=False)
    parser.add_argument(
        "files",
        nargs=files,
        type=lambda path: STDIN if path == "-" else path,
        metavar="FILE",
        help="one .mlir file (- is standard input), or the .exa1 files of one program",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="override a knowledge key or a program parameter",
    )
    return parser


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, such as maxLevel=10, not `{text}`")
    return key.strip(), value.strip()


def require_writable(path: str) -> None:
    """Refuse a bad output path before the work, not after it."""
    target = Path(path)
    if target.is_dir():
        raise Error(f"cannot write {path}: it is a folder; name a file in it")
    if not target.resolve().parent.is_dir():
        raise Error(f"cannot write {path}: its folder does not exist; create that first")
    if not os.access(target if target.exists() else target.resolve().parent, os.W_OK):
        raise Error(f"cannot write {path}: permission denied; choose another place")


@contextmanager
def writing(path: str) -> Iterator[IO[bytes]]:
    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def exit_status(command: Callable[[Sources], None]) -> int:
    """Run a command, and turn whatever the user caused into a message and a status."""
    sources = Sources()
    sys.stdout = sys.stdout or open(os.devnull, "w")  # It is `None` if the caller closed it.
    try:
        command(sources)
        sys.stdout.flush()
    except Error as error:
        print(error.render(sources.texts), file=sys.stderr)
        return NOT_CONVERGED if isinstance(error, ConvergenceError) else WRONG_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except OSError as error:
        # Standard output is gone or full. Python would try it once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        print(f"error: {error}", file=sys.stderr)
        return WRONG_INPUT
    return 0
