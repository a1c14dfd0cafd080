"""Which levels a specifier such as `@(all but finest)` stands for."""

from stencil_opt.errors import suggestion
from stencil_opt.frontends.exaslang.syntax import (
    LevelDifference,
    LevelList,
    LevelRange,
    LevelShift,
    Name,
    Node,
    Number,
)


def select(specifier: Node | None, levels: range) -> set[int]:
    """Those of `levels` that it names; no specifier names all."""
    match specifier:
        case None | Name(text="all"):
            return set(levels)
        case LevelDifference(kept=kept, dropped=dropped):
            return select(kept, levels) - select(dropped, levels)
        case LevelList(parts=parts):
            return {level for part in parts for level in select(part, levels)}
        case LevelRange(first=first, last=last):
            low, high = _single(first, levels), _single(last, levels)
            return {level for level in levels if low <= level <= high}
        case _:
            return {_single(specifier, levels)} & set(levels)


def _single(specifier: Node, levels: range) -> int:
    match specifier:
        case Name(text="coarsest"):
            return levels[0]
        case Name(text="finest"):
            return levels[-1]
        case Number(value=int(level)):
            return level
        case LevelShift(level=level, offset=int(offset)):
            return _single(level, levels) + offset
        case Name(text=name) if name != "all":
            hint = suggestion(name, ("all", "coarsest", "finest"))
            raise specifier.error(f"unknown level `{name}`; {hint}")
        case _:
            raise specifier.error("expected one level, such as `3`, `coarsest` or `finest - 1`")
