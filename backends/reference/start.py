"""Gives the fields the values with which a program starts."""

from collections.abc import Collection, Mapping
from graphlib import CycleError, TopologicalSorter

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Region

from stencil_opt.backends.reference.boundaries import apply_conditions
from stencil_opt.backends.reference.differences import footprint
from stencil_opt.backends.reference.fields import Field
from stencil_opt.backends.reference.pointwise import Fields, Place
from stencil_opt.dialects.declarations import InitialDeclaration, Read, results_of
from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import declared


def initialise(module: ModuleOp, fields: Fields, given: Collection[str]) -> None:
    """The fields named in `given` hold the caller's arrays already."""
    initial = {op.target.string_value(): op.body for op in declared(module, InitialDeclaration)}
    sources = {name: reads(field, initial.get(name)) for name, field in fields.items()}
    for name in in_dependency_order(fields, sources):
        field = fields[name]
        if name in initial and name not in given:
            place = Place(fields, field, field.finest, field.all_points(field.finest))
            field.write(field.finest, 0, place.index, place.evaluate(initial[name]))
        if name in initial or field.live_out:
            apply_conditions(fields, field, field.finest)


def reads(field: Field, formula: Region | None = None) -> set[str]:
    """The other fields that a field's conditions read, and a formula on its grid."""
    return {
        read.source.string_value()
        for region in (formula, *(wall.value for wall in field.walls.values()))
        if region is not None
        for read, _ in footprint(results_of(region), field.mesh.rank)
        if isinstance(read, Read)
    } - {field.name}


def in_dependency_order(fields: Fields, sources: Mapping[str, Collection[str]]) -> list[str]:
    try:
        return list(TopologicalSorter(sources).static_order())
    except CycleError as error:
        first, *others = error.args[1]
        message = f"@{first} and @{others[0]} are each defined by the other; break the cycle"
        raise error_at(fields[first].declaration, message) from None
