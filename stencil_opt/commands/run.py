"""Compile a program and run it. Standard output is the program's own."""

import argparse
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from stencil_opt.commands.common import exit_status, new_parser, require_writable, writing
from stencil_opt.errors import ConvergenceError, Error
from stencil_opt.files import Sources

if TYPE_CHECKING:
    import numpy as np


def main(arguments: Sequence[str] | None = None) -> int:
    parser = new_parser("stencil-run", __doc__, files="+")
    parser.add_argument("--threads", type=_threads, metavar="N", help="default: all usable cores")
    parser.add_argument("-o", "--output", type=_npz, metavar="OUT.npz", help="save the fields")
    return exit_status(partial(_run, parser.parse_intermixed_args(arguments)))


def _threads(text: str) -> int:
    from stencil_opt.runtime.machine import thread_count

    try:
        return thread_count(text)
    except Error as error:
        raise argparse.ArgumentTypeError(error.message) from None


def _npz(path: str) -> str:
    if not path.lower().endswith(".npz"):
        raise argparse.ArgumentTypeError(f"the file name must end in .npz, not `{path}`")
    return path


def _run(options: argparse.Namespace, sources: Sources) -> None:
    from stencil_opt.program import Program, build_files
    from stencil_opt.runtime.machine import thread_count

    if options.output:
        require_writable(options.output)
    threads = thread_count(options.threads)
    program = Program(build_files(options.files, sources, dict(options.set)), threads)
    try:
        _save(options.output, program.run().fields)
    except ConvergenceError as error:
        _save(options.output, error.fields)
        raise


def _save(path: str | None, fields: Mapping[str, "np.ndarray"]) -> None:
    if path is None:
        return
    from zipfile import ZipFile

    from numpy.lib.format import write_array

    # Not `np.savez`, whose own keywords would clash with a field called `file`.
    with writing(path) as file, ZipFile(file, "w") as archive:
        for name, field in fields.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_array(member, field)
