"""ExaSlang, the language of ExaStencils. Layer 1 becomes `continuous` IR and `solver.solve`."""

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import ModuleOp

from stencil_opt.errors import Location
from stencil_opt.files import Sources
from stencil_opt.frontends.exaslang.imports import read_statements
from stencil_opt.frontends.exaslang.knowledge import Knowledge
from stencil_opt.frontends.exaslang.lowering import lower
from stencil_opt.frontends.exaslang.problem import Problem
from stencil_opt.frontends.exaslang.syntax import Setting, only

__all__ = ["parse_exaslang"]


def parse_exaslang(
    paths: Sequence[str], sources: Sources, overrides: Mapping[str, object]
) -> ModuleOp:
    """One module from all the files. `overrides` are knowledge keys that beat those in them."""
    statements = read_statements(paths, sources)
    knowledge = Knowledge(only(Setting, statements), overrides, sources.notes)
    start = Location(paths[0], 1, 1)
    problem = Problem(statements, knowledge, start)
    if not problem.solves:
        sources.notes.append(
            f"{start}: note: nothing is solved; add `Solve {{ generate solver for u in e }}`"
        )
    return lower(problem)
