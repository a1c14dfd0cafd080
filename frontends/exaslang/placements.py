"""Puts each field on nodes or on cells. Fields that meet in a formula must agree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from stencil_opt.dialects.geometry import Placement
from stencil_opt.frontends.exaslang.syntax import Node


class Meeting(NamedTuple):
    formula: Node
    fields: Collection[str]


def place(
    fields: Sequence[str], hinted: Mapping[str, Placement], meetings: Iterable[Meeting]
) -> dict[str, Placement]:
    """A field without a hint follows those it meets, or else the first of `fields`."""
    meetings_of: defaultdict[str, list[Meeting]] = defaultdict(list)
    for meeting in meetings:
        for field in meeting.fields:
            meetings_of[field].append(meeting)
    placements = dict(hinted)

    def spread(source: str) -> None:
        reached = [source]
        for field in reached:
            for meeting in meetings_of.pop(field, ()):
                for other in sorted(meeting.fields):
                    if other not in placements:
                        placements[other] = placements[source]
                        reached.append(other)
                    elif placements[other] is not placements[source]:
                        raise meeting.formula.error(
                            f"`{source}` is on {placements[source]}s but `{other}` is on "
                            f"{placements[other]}s; mixing them is not supported, so give both "
                            "the same hint"
                        )

    for field in hinted:
        spread(field)
    for field in fields:
        placements.setdefault(field, placements.get(fields[0], Placement.NODE))
    return placements
