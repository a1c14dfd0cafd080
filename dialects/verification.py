"""xDSL's verifiers and a dominance check, with errors that point at the user's line."""

from xdsl.dialects.builtin import IntegerAttr, ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.traits import IsolatedFromAbove, NoTerminator
from xdsl.utils.exceptions import VerifyException

from stencil_opt.dialects.locations import error_at
from stencil_opt.dialects.symbols import name_of


def verify(module: ModuleOp) -> None:
    """Raise an `Error` for the first op that breaks a rule."""
    names: set[str] = set()
    for op in module.ops:
        if (name := name_of(op)) in names:
            raise error_at(op, f"@{name} is declared twice; rename one")
        names |= {name} - {""}
    _check_structure(module, set())
    # Ops look into the declarations that they name, so those are checked first.
    for top in sorted(module.ops, key=lambda op: (bool(op.regions), op.name == "func.func")):
        for op in top.walk():
            try:
                op.verify(verify_nested_ops=False)
            except VerifyException as error:
                raise error_at(op, str(error)) from None


def _check_structure(op: Operation, visible: set[SSAValue]) -> None:
    """Every op has the parts that its definition lists, and uses only values from above it."""
    if not visible.issuperset(op.operands):
        raise error_at(op, "an operand is not defined above this use; move its definition up")
    for value in op.properties.values():
        if isinstance(value, IntegerAttr) and not -(2**63) <= value.value.data < 2**63:
            raise error_at(op, "this number does not fit in 64 bits")
    if any(not region.blocks for region in op.regions) and not op.name.startswith(("func", "scf")):
        raise error_at(op, "this region is empty; it needs at least its terminator")
    try:
        if isinstance(op, IRDLOperation):
            op.get_irdl_definition().verify(op)
    except VerifyException as error:
        raise error_at(op, str(error)) from None
    for region in op.regions:
        inside = set() if op.has_trait(IsolatedFromAbove) else set(visible)
        if len(region.blocks) > 1:
            raise error_at(op, "a region holds one block; use `scf` ops for control flow")
        for block in region.blocks:
            if block.is_empty and not op.has_trait(NoTerminator):
                raise error_at(op, "this region is empty; it needs at least its terminator")
            inside.update(block.args)
            for inner in block.ops:
                if isinstance(inner, ModuleOp):
                    raise error_at(inner, "modules do not nest; move its contents out")
                _check_structure(inner, inside)
                inside.update(inner.results)
