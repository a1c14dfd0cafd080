"""From the text of a pipeline to the passes that run on one module."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE
from xdsl.utils.arg_spec import ArgSpec, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError

from stencil_opt.contracts import Contract, Fact, Survey
from stencil_opt.errors import Error, suggestion
from stencil_opt.passes import facts
from stencil_opt.pipeline.solver import Solver
from stencil_opt.pipeline.universe import UNIVERSE

NATIVE = Contract(
    requires={facts.CLEAN},
    forbids={facts.CONTINUOUS, facts.DISCRETE, facts.LOOP, facts.PARALLEL, facts.SOLVER},
)
"""The window of the back ends, and so the goal of `auto`."""


class Planned(NamedTuple):
    pass_: ModulePass
    reason: str


def our_contracts() -> dict[str, Contract]:
    return {name: vars(load())["contract"] for name, load in UNIVERSE.all_passes.items()}


def observe(module: ModuleOp, contracts: Iterable[Contract]) -> frozenset[Fact]:
    """Which of the facts that these contracts speak of hold."""
    survey = Survey(module, {op.name for op in module.walk()})
    spoken = {f for c in contracts for f in (*c.requires, *c.forbids, *c.provides, *c.removes)}
    return frozenset(fact for fact in spoken if fact.holds(survey))


def is_native(module: ModuleOp) -> bool:
    return not observe(module, [Contract(forbids=NATIVE.forbids)])


def plan(module: ModuleOp, pipeline: str, stop_at: str | None = None) -> list[Planned]:
    """`auto`, `auto{with=a,b without=c}`, or a list of passes, which is checked."""
    try:
        specs = list(parse_pipeline(pipeline))
    except ArgSpecParseError as error:
        reason = str(error).strip().splitlines()[-1].strip()
        raise Error(f"cannot read the pipeline `{pipeline}`: {reason}") from None
    contracts = our_contracts()
    present = observe(module, contracts.values())
    if len(specs) == 1 and specs[0].name == "auto":
        return _solve(specs[0], contracts, present, stop_at)
    if stop_at is not None or any(spec.name == "auto" for spec in specs):
        raise Error(
            "a list of passes is run as given, without `auto` or a layer to stop at; "
            "to change the solved pipeline, write `auto{with=PASS without=PASS}`"
        )
    passes = [Planned(_instantiate(spec), "asked for") for spec in specs]
    Solver(contracts, present).check([spec.name for spec in specs])
    return passes


def _solve(
    spec: ArgSpec, contracts: Mapping[str, Contract], present: frozenset[Fact], stop_at: str | None
) -> list[Planned]:
    wishes = {key: [str(value) for value in values] for key, values in spec.parameters.items()}
    for key, names in wishes.items():
        _require_known(key, ("with", "without"), "wish")
        for name in names:
            _require_known(name, contracts, "pass with a contract")
    unwanted = wishes.get("without", [])
    if both := set(wishes.get("with", [])) & set(unwanted):
        raise Error(f"{min(both)} is both asked for and left out; keep one wish")
    kept: set[Fact] = set()
    if stop_at is not None:
        _require_known(stop_at, facts.LAYERS, "layer")
        layers = list(facts.LAYERS)
        kept.update(*(facts.LAYERS[layer] for layer in layers[layers.index(stop_at) :]))
    usable = {name: contract for name, contract in contracts.items() if name not in unwanted}
    try:
        steps = Solver(usable, present).solve(NATIVE, wishes.get("with", []), kept)
    except Error as error:
        left_out = f" once {' and '.join(unwanted)} is left out" if unwanted else ""
        raise Error(error.message + left_out) from None
    return [Planned(UNIVERSE.all_passes[name]()(), reason) for name, reason in steps]


def _instantiate(spec: ArgSpec) -> ModulePass:
    known = XDSL_UNIVERSE.all_passes | UNIVERSE.all_passes
    _require_known(spec.name, known, "pass")
    try:
        return known[spec.name]().from_spec(spec)
    except ValueError as error:
        raise Error(f"wrong options for {spec.name}: {error}") from None


def _require_known(name: str, known: Collection[str], noun: str) -> None:
    if name not in known:
        raise Error(f"unknown {noun} `{name}`; {suggestion(name, known)}")
