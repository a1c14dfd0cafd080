"""What the right side of `u ∈ ∂Ω = ...` means."""

from typing import NamedTuple

from stencil_opt.dialects.geometry import MAX_ORDER, Closure, Condition
from stencil_opt.frontends.exaslang.knowledge import Knowledge
from stencil_opt.frontends.exaslang.syntax import Boundary, Call, Name, Node, Number


class Wall(NamedTuple):
    """One condition for all sides. No value means zero."""

    closure: Closure
    value: Node | None


def wall(boundary: Boundary, knowledge: Knowledge) -> Wall | None:
    match boundary.condition:
        case Name(text="None"):
            return None
        case Name(text="Neumann"):
            closure = Closure(Condition.NEUMANN)
            return Wall(knowledge.configure(closure, order="discr_defaultNeumannOrder"), None)
        case Call(function="Neumann", arguments=[Number(value=int(order))]) if (
            1 <= order <= MAX_ORDER
        ):
            return Wall(Closure(Condition.NEUMANN, order), None)
        case Call(function="Neumann") as call:
            raise call.error(
                f"`Neumann` takes its order of accuracy, 1 to {MAX_ORDER}, and always means "
                "zero slope; write `Neumann` or `Neumann(2)`"
            )
        case value:
            return dirichlet(value, knowledge)


def dirichlet(value: Node | None, knowledge: Knowledge) -> Wall:
    closure = Closure(Condition.DIRICHLET)
    return Wall(knowledge.configure(closure, order="discr_defaultDirichletOrder"), value)
