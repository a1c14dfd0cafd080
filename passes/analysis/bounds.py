"""Whether the accesses of a nest stay inside their arrays."""

import islpy as isl
from xdsl.ir import SSAValue

from stencil_opt.dialects import loop
from stencil_opt.dialects.builder import constant_of
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import name_of
from stencil_opt.passes.analysis.accesses import (
    Polyhedra,
    accesses_by_array,
    tuple_of,
    variables,
    witness,
)


def unsafe_parameters(nest: Polyhedra) -> isl.Set:
    """The values of the parameters at which an access leaves its array.

    If no choice of them is safe, that is an error now. The sizes that come from tables do not
    occur in the result, since the level decides them.
    """
    context, looked_up = _with_tables(nest)
    unsafe = nest.set("{ : false }")
    for array, accesses in accesses_by_array(nest.nest).items():
        elements = _elements_of(array)
        reached = nest.elements(accesses, wrap_time=False).intersect_params(context).range()
        if (outside := reached.subtract(elements)).is_empty():
            continue
        if context.is_subset(outside.params()):
            _refuse(nest, accesses, elements, context)
        unsafe = unsafe.union(outside.params())
    for name in looked_up:
        position = unsafe.find_dim_by_name(isl.dim_type.param, name)
        unsafe = unsafe.eliminate(isl.dim_type.param, position, 1)
    return unsafe.coalesce()


def _with_tables(nest: Polyhedra) -> tuple[isl.Set, list[str]]:
    """What is known of the parameters, and those among them that another one decides."""
    by_position: dict[SSAValue, dict[str, tuple[int, ...]]] = {}
    for name, value in nest.nest.parameters.items():
        if isinstance(table := value.owner, loop.TableOp):
            by_position.setdefault(table.position, {})[name] = table.values
    context, looked_up = nest.context, list[str]()
    for value, tables in by_position.items():
        position = nest.names.get(value, constant_of(value))
        last = max(map(len, tables.values())) - 1
        rows: list[str] = []
        for row in range(last + 1):
            facts = [
                f"{name} = {entries[min(row, len(entries) - 1)]}"
                for name, entries in tables.items()
            ]
            if position is not None and row > 0:
                facts.append(f"{position} >= {row}")
            if position is not None and row < last:
                facts.append(f"{position} <= {row}")
            rows.append(f"({' and '.join(facts)})")
        context = context.intersect(nest.set(f"{{ : {' or '.join(rows)} }}"))
        looked_up += tables if position is not None else []
    return context, looked_up


def _elements_of(array: loop.ArrayOp) -> isl.UnionSet:
    extent = array.extent.data
    point = variables("x", extent.rank)
    boxes: list[str] = []
    for level, shape in zip(extent.levels, extent.shapes, strict=True):
        indices = [level] * extent.has_level_index + ["__t"] * extent.has_time_index + point
        sides = zip(point, shape, extent.margins, strict=True)
        bounds = " and ".join(f"{-margin} <= {x} < {size + margin}" for x, size, margin in sides)
        boxes.append(f"{tuple_of(indices)} : {bounds}")
    return isl.UnionSet(f"{{ {'; '.join(boxes)} }}")


def _refuse(
    nest: Polyhedra, accesses: list[loop.Access], elements: isl.UnionSet, context: isl.Set
) -> None:
    for access in accesses:
        reached = nest.elements([access], wrap_time=False).intersect_params(context)
        if not (strays := reached.subtract_range(elements)).is_empty():
            stray = witness(strays)
            raise error_at(
                access,
                f"{stray.source_label}{stray.source}{stray.parameters} reaches "
                f"@{name_of(access.array)}{stray.target}, which is outside the array; "
                "narrow the statement's set, or give the array more room or `ghosts`",
            )
