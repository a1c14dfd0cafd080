"""From the domain and the knowledge keys to the mesh."""

import math
from dataclasses import replace

from stencil_opt.dialects.geometry import AXES, Mesh
from stencil_opt.errors import Error, Location
from stencil_opt.frontends.exaslang.knowledge import Knowledge
from stencil_opt.frontends.exaslang.meanings import Meanings
from stencil_opt.frontends.exaslang.syntax import Domain, Node

_DEFAULT_MAX_LEVEL = 6


def single_domain(domains: list[Domain], start: Location) -> Domain:
    if not domains:
        raise Error("the program has no domain; declare one, such as `Ω = (0, 1) × (0, 1)`", start)
    if len(domains) > 1:
        raise domains[1].error(
            f"a second domain is not supported; keep this one or the one at {domains[0].location}"
        )
    return domains[0]


def unit_mesh(domain: Domain, knowledge: Knowledge) -> Mesh:
    """The cells and levels. The bounds come later, as they may use names, which have levels."""
    rank = len(domain.intervals)
    if rank > len(AXES):
        raise domain.error(f"a domain has 1 to {len(AXES)} intervals, but this one has {rank}")
    if knowledge.get("dimensionality", rank) != rank:
        raise knowledge.error(
            "dimensionality", f"the domain `{domain.name}` is {rank}D; set it to {rank}, or drop it"
        )
    knowledge.refuse_unsupported(rank)
    mesh = Mesh((0.0,) * rank, (1.0,) * rank, (1,) * rank, max_level=_DEFAULT_MAX_LEVEL)
    mesh = knowledge.configure(mesh, max_level="maxLevel", min_level="minLevel")
    cells = list(mesh.cells)
    for axis in range(rank):
        key = f"domain_fragmentLength_{AXES[axis]}"
        cells[axis] = knowledge.get(key, 1)
        with knowledge.blaming(key):
            mesh = replace(mesh, cells=tuple(cells))
    return mesh


def with_bounds(mesh: Mesh, domain: Domain, meanings: Meanings) -> Mesh:
    def bound(node: Node) -> float:
        if (number := meanings.of(node).constant) is None:
            raise node.error("a bound of the domain must be a constant, such as `1` or `2 * π`")
        return number

    lower = tuple(bound(interval.lower) for interval in domain.intervals)
    upper = tuple(bound(interval.upper) for interval in domain.intervals)
    for interval, low, high in zip(domain.intervals, lower, upper, strict=True):
        if not 0 < high - low < math.inf:
            raise interval.lower.error(
                f"the interval from {low:g} to {high:g} needs a positive, finite length; "
                "put the lower bound first"
            )
    return replace(mesh, lower=lower, upper=upper)
