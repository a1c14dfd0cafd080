"""Finding and naming the declarations of a module."""

from collections.abc import Container
from itertools import chain, count
from typing import TypeVar

from xdsl.dialects import func
from xdsl.dialects.builtin import LocationAttr, ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Operation
from xdsl.utils.exceptions import VerifyException

from stencil_opt.errors import Error, suggestion

Op = TypeVar("Op", bound=Operation)


def module_of(op: Operation) -> ModuleOp:
    while (parent := op.parent_op()) is not None:
        op = parent
    assert isinstance(op, ModuleOp)
    return op


def declared(near: Operation, kind: type[Op]) -> list[Op]:
    """The top-level ops of one kind, in the module that holds `near`."""
    return [op for op in module_of(near).ops if isinstance(op, kind)]


def nested(root: Operation, kind: type[Op]) -> list[Op]:
    """The ops of one kind at any depth under `root`; a list, so that they can be replaced."""
    return [op for op in root.walk() if isinstance(op, kind)]


def name_of(op: Operation) -> str:
    name = op.properties.get("sym_name")
    return name.data if isinstance(name, StringAttr) else ""


def reference(op: Operation) -> SymbolRefAttr:
    return SymbolRefAttr(name_of(op))


def resolve(near: Operation, symbol: SymbolRefAttr, kind: type[Op]) -> Op:
    """The declaration that `symbol` names."""
    name = symbol.string_value()
    candidates = {name_of(op): op for op in declared(near, kind)}
    if name not in candidates:
        noun = getattr(kind, "NOUN", None) or kind.name
        for other in module_of(near).ops:
            if name_of(other) == name:
                raise VerifyException(f"@{name} is a `{other.name}`, not the {noun} needed here")
        hint = suggestion(f"@{name}", (f"@{known}" for known in candidates))
        raise VerifyException(f"no {noun} is named @{name}; {hint}")
    return candidates[name]


def unused_name(wanted: str, taken: Container[str]) -> str:
    candidates = chain([wanted], (f"{wanted}_{number}" for number in count(1)))
    return next(name for name in candidates if name not in taken)


def declare(beside: Operation, declaration: Op, location: LocationAttr | None = None) -> Op:
    """Add a declaration above the top-level op that holds `beside`, renamed if need be."""
    module = module_of(beside)
    if wanted := name_of(declaration):
        name = unused_name(wanted, {name_of(op) for op in module.ops})
        declaration.properties["sym_name"] = StringAttr(name)
    anchor = module.body.block.find_ancestor_op_in_block(beside)
    assert anchor is not None
    module.body.block.insert_op_before(declaration, anchor)
    declaration.location = location or beside.location
    return declaration


def entry_point(module: ModuleOp) -> func.FuncOp:
    """The function that a run calls: the only public one, or else `@main`."""
    private = StringAttr("private")
    public = [op for op in declared(module, func.FuncOp) if op.sym_visibility != private]
    for function in public:
        takes_nothing = not (function.function_type.inputs or function.function_type.outputs)
        if takes_nothing and function.body.blocks:
            if len(public) == 1 or name_of(function) == "main":
                return function
    raise Error("the program has nothing to run; add `func.func @main() { ... }`")
