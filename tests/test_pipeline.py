"""The pipeline follows from the contracts."""

import random

import pytest
from xdsl.dialects import arith, func
from xdsl.dialects.builtin import IndexType, ModuleOp

import stencil_opt as so
from stencil_opt.contracts import Contract, Fact
from stencil_opt.pipeline.plans import NATIVE, observe, our_contracts, plan
from stencil_opt.pipeline.solver import Solver

HIGH, MIDDLE, LOW, TUNED = map(Fact, ("high", "middle", "low", "tuned"))
TIDY = Fact("tidy", fleeting=True)
GOAL = Contract(requires={TIDY}, forbids={HIGH, MIDDLE})
CONTRACTS = {
    "z-first": Contract(requires={HIGH}, provides={MIDDLE}, removes={HIGH}),
    "y-tune": Contract(requires={MIDDLE, TIDY}, provides={TUNED}),
    "x-last": Contract(requires={MIDDLE, TUNED}, provides={LOW}, removes={MIDDLE}),
    "w-early": Contract(requires={MIDDLE}, forbids={TUNED}, by_default=True),
    "v-unasked": Contract(requires={LOW}),
    "tidy-up": Contract(provides={TIDY}),
}


def names(facts, contracts=CONTRACTS, **options):
    return [step.name for step in Solver(contracts, facts).solve(GOAL, **options)]


def test_chains_back_from_the_goal_and_reinserts_clean_ups():
    assert names({HIGH}) == ["z-first", "w-early", "tidy-up", "y-tune", "x-last", "tidy-up"]


def test_a_default_pass_whose_window_has_closed_is_left_out():
    assert names({MIDDLE, TUNED}) == ["x-last", "tidy-up"]
    assert names({LOW, TIDY}) == []


def test_a_wanted_pass_finds_its_place():
    assert names({MIDDLE, TUNED}, wanted=["v-unasked"]) == ["x-last", "v-unasked", "tidy-up"]


def test_stops_before_a_kept_fact_goes():
    assert names({HIGH}, kept={MIDDLE}) == ["z-first", "w-early", "tidy-up", "y-tune", "tidy-up"]


def test_a_failure_names_the_missing_fact():
    without = {name: contract for name, contract in CONTRACTS.items() if name != "y-tune"}
    with pytest.raises(so.Error, match="x-last requires `tuned`.*no pass provides it"):
        names({HIGH}, without)


def test_a_failure_names_the_cycle():
    knot = {"knot": Contract(requires={MIDDLE, LOW})}
    with pytest.raises(so.Error) as caught:
        names({HIGH}, CONTRACTS | knot, wanted=["knot"])
    assert "x-last must precede knot for `low`" in caught.value.message
    assert "knot must precede x-last for `middle`" in caught.value.message


def test_the_order_of_registration_plays_no_part(demo):
    contracts = our_contracts()
    facts = observe(so.parse(demo), contracts.values())
    expected = Solver(contracts, facts).solve(NATIVE)
    for seed in range(5):
        shuffled = random.Random(seed).sample(list(contracts.items()), len(contracts))
        assert Solver(dict(shuffled), facts).solve(NATIVE) == expected
    assert len(expected) > 15


def test_the_solved_pipeline_runs_as_an_explicit_one(demo):
    module = so.parse(demo, set={"maxLevel": 3})
    before = str(module)
    listed = ",".join(pass_.name for pass_, _ in plan(module, "auto"))
    assert str(so.lower(module, listed)) == str(so.lower(module)) != before
    assert str(module) == before


def test_a_module_that_was_built_by_hand_is_verified():
    late = arith.ConstantOp.from_int_and_width(1, IndexType())
    main = func.FuncOp("main", ([], []))
    main.body.block.add_ops([arith.AddiOp(late, late), late, func.ReturnOp()])
    with pytest.raises(so.Error, match="not defined above this use"):
        so.lower(ModuleOp([main]))
