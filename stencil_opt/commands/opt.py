"""Read a program, run passes on it, and print its IR or its machine code."""

import argparse
import io
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial

from xdsl.printer import Printer

from stencil_opt import compiler
from stencil_opt.commands.common import exit_status, new_parser, require_writable, writing
from stencil_opt.dialects.verification import verify
from stencil_opt.errors import Error
from stencil_opt.files import STDIN, Sources
from stencil_opt.passes.facts import LAYERS
from stencil_opt.pipeline.plans import plan

SPLIT = "// -----"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = new_parser("stencil-opt", __doc__, files="*")
    add = parser.add_argument
    add("-o", "--output-file", metavar="OUT", help="default: standard output")
    add(
        "-p",
        "--pass-pipeline",
        "--passes",
        metavar="PIPELINE",
        help="`auto`, `auto{with=PASS without=PASS}`, or a comma list of passes",
    )
    add("--stop-at", choices=list(LAYERS), help="lower no further than this layer")
    add("-t", "--target", choices=["mlir", "llvm", "asm"], default="mlir", help="what to print")
    for flag, meaning in {
        "--print-pipeline": "print the passes and the reason for each, instead of the IR",
        "--print-debuginfo": "print each op's source location",
        "--print-op-generic": "print ops in MLIR's generic syntax",
        "--split-input-file": f"treat the parts between `{SPLIT}` lines as separate programs",
        "--verify-diagnostics": "print errors to standard output, and go on",
    }.items():
        add(flag, action="store_true", help=meaning)

    options = parser.parse_intermixed_args(arguments)
    options.files = options.files or [STDIN]
    if options.stop_at and options.target != "mlir":
        parser.error(f"-t {options.target} needs the whole pipeline; leave out --stop-at")
    if options.split_input_file and len(options.files) > 1:
        parser.error("--split-input-file takes one file")
    if options.pass_pipeline is None:
        implied = options.stop_at or options.print_pipeline or options.target != "mlir"
        options.pass_pipeline = "auto" if implied else ""
    return exit_status(partial(_optimise, options))


def _optimise(options: argparse.Namespace, sources: Sources) -> None:
    path = None if options.output_file == "-" else options.output_file
    if path:
        require_writable(path)
    outputs: list[str] = []
    for part in _parts(options, sources):
        try:
            with compiler.nesting_limit():
                outputs.append(_translate(options, part))
        except Error as error:
            if not options.verify_diagnostics:
                raise
            outputs.append(error.render(part.texts) + "\n")
    text = f"{SPLIT}\n".join(outputs)
    if path:
        with writing(path) as file:
            file.write(text.encode())
    else:
        sys.stdout.write(text)


def _parts(options: argparse.Namespace, sources: Sources) -> Iterator[Sources]:
    if not options.split_input_file:
        yield sources
        return
    (path,), lines_before = options.files, 0
    for part in re.split(f"(?m)^{SPLIT}$", sources.read(path)):
        yield Sources({path: "\n" * lines_before + part})  # Messages keep the file's line numbers.
        lines_before += part.count("\n")


def _translate(options: argparse.Namespace, sources: Sources) -> str:
    module = compiler.read(options.files, sources, dict(options.set))
    sources.show_notes()
    passes = plan(module, options.pass_pipeline, options.stop_at)
    if options.print_pipeline:
        width = max((len(pass_.name) for pass_, _ in passes), default=0)
        return "".join(f"{pass_.name:{width}}  {reason}\n" for pass_, reason in passes)
    if passes:
        compiler.run(passes, module)
        verify(module)
    if options.target != "mlir":
        code = compiler.generate(module)
        return code.llvm_ir() if options.target == "llvm" else code.assembly()
    text = io.StringIO()
    printer = Printer(
        text, print_generic_format=options.print_op_generic, print_debuginfo=options.print_debuginfo
    )
    printer.print_op(module)
    return text.getvalue() + "\n"
