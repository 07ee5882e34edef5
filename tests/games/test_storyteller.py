"""D6 Storyteller: pools, conditions, assists, clocks and recovery."""

import pytest

from dicelens import DicelensError, Recovery, Storyteller, resolve
from tests.games.playing import APPROACHES, keep, table_with


@pytest.fixture
def table():
    return table_with("Ada", "Bo", **APPROACHES)


def hurt(table, name, level, approach=None, who="Ada"):
    terms = {"character": who, "name": name, "level": level, "approach": approach}
    table.edit("set-condition", terms)


def pool(table, **terms):
    return table.prepare(Storyteller(**terms), actor="Ada").plan.count


@pytest.mark.parametrize(
    ("dice", "terms", "name", "effect", "ticks"),
    [
        ([6, 2], {}, "full", "standard", 0),
        ([6, 6], {}, "full", "great", 0),
        ([6, 6], {"effect": "limited"}, "full", "limited", 0),
        ([6, 6], {"effect": "limited", "lift_limited": True}, "full", "great", 0),
        ([5, 1], {}, "partial", "standard", 0),
        ([4], {"position": "desperate"}, "partial", "standard", 1),
        ([3, 1], {"position": "controlled", "effect": "great"}, "failure", None, 1),
        ([3, 1], {"position": "desperate"}, "failure", None, 1),
    ],
)
def test_results(dice, terms, name, effect, ticks):
    outcome = resolve(Storyteller(**terms), dice)
    assert outcome.name == name
    assert (outcome.details["effect"], outcome.details["clock_ticks"]) == (effect, ticks)


def test_approaches_need_not_total_eight_but_it_is_noted(table):
    assert (
        "total 9, not the usual 8"
        in table.edit("set-character", {"name": "Ada", "force": 4}).summary
    )
    assert pool(table, approach="force") == 4
    assert "usual" not in table.edit("set-character", {"name": "Ada", "force": 3}).summary


@pytest.mark.parametrize(
    ("more", "dice"),
    [
        ("", 3 + 3 + 3),
        ("--assist-approach presence", 3 + 1 + 1),
        ("--assist-approach mind --assist-approach presence", 3 + 2 + 1),
        ("--assist-pool 2", 3 + 2 + 2),
        ("--assist-pool 1 --assist-pool 4", 3 + 1 + 4),
    ],
)
def test_every_helper_adds_their_dice(table, cli, more, dice):
    table.edit("add-character", {"name": "Cy", **APPROACHES})
    line = f"roll storyteller --as Ada --approach force --assist Bo --assist Cy --json {more}"
    result = cli(*line.split(), "--dice", "4," * dice).json
    assert result["steps"][-1] == "For assisting, Bo and Cy share the consequence."
    assert (result["terms"]["assist"], result["terms"]["assists"]) == ("Bo", ["Bo", "Cy"])
    assert Storyteller.from_json(result["terms"]).to_json() == result["terms"]


def test_python_has_the_first_name_beside_the_list():
    assert Storyteller(assist="Bo, the Bold").assists == ("Bo, the Bold",)
    assert Storyteller(clocks=["Dawn", "Dusk"]).clock == "Dawn"


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"assist": ["Bo", "bo"]}, "twice"),
        ({"assist": "Bo", "assist_pool": [1, 2]}, "2 pools for 1"),
    ],
)
def test_helpers_that_do_not_pair_up_are_refused(table, terms, words):
    with pytest.raises(DicelensError, match=words):
        pool(table, **terms)


def test_a_failure_moves_each_named_or_linked_clock_once(table):
    for name in ("Dawn", "Dusk", "Idle", "Tide"):
        table.edit("set-clock", {"name": name, "linked": name in ("Dusk", "Tide")})
    keep(table, "storyteller", "1", clock=["dawn", "Dusk"])
    keep(table, "storyteller", "6")
    assert [clock.left for clock in table.state().clocks.values()] == [3, 3, 4, 3]


def test_a_running_clock_is_not_started_again_in_silence(table):
    table.edit("set-clock", {"name": "Dawn", "left": 2})
    with pytest.raises(DicelensError, match="already running, with 2 of 4 left"):
        table.edit("set-clock", {"name": "dawn", "size": 6})
    table.edit("set-clock", {"name": "Dawn", "linked": True})
    assert table.state().to_json()["clocks"]["Dawn"] == {"left": 2, "size": 4, "linked": True}
    table.edit("set-clock", {"name": "Dawn", "left": 0})
    assert "starts again" in table.edit("set-clock", {"name": "Dawn"}).summary


def test_position_moves_the_pool_only_by_the_setting(table):
    assert pool(table, approach="force", position="controlled") == 3
    table.edit("settings", {"position_dice": "on"})
    assert pool(table, approach="force", position="controlled") == 4
    assert pool(table, approach="force", position="desperate") == 2
    assert pool(table, approach="presence", position="desperate") == 1


def test_moderate_conditions_stack_down_to_one_die(table):
    hurt(table, "Scratch", "minor", "force")
    counts = []
    for name in ("Arm", "Leg", "Back"):
        hurt(table, name, "moderate", "force")
        counts.append(pool(table, approach="force"))
    assert counts == [2, 1, 1]
    assert pool(table, approach="mind") == 2


def test_a_severe_condition_worsens_position_and_costs_no_die(table):
    hurt(table, "Ribs", "severe", "force")
    result = keep(table, "storyteller", "4,1,1", approach="force")
    assert (result["position"], result["clock_ticks"]) == ("desperate", 1)
    result = keep(table, "storyteller", "4,1,1", approach="force", position="desperate")
    assert result["position"] == "desperate"
    assert keep(table, "storyteller", "4,1", approach="mind")["position"] == "risky"


def test_a_helper_adds_their_own_approach_and_shares_the_consequence(table):
    terms = {"approach": "force", "assist": "bo", "assist_approach": "mind"}
    shared = "For assisting, Bo shares the consequence."
    assert shared in keep(table, "storyteller", "5,1,1,2,2", **terms)["steps"]
    assert shared not in keep(table, "storyteller", "6,1,1,2,2", **terms)["steps"]


def test_someone_out_cannot_act_help_or_recover_alone(table):
    hurt(table, "Fever", "out", who="Bo")
    for game, actor, message in [
        (Storyteller(), "Bo", "cannot act"),
        (Storyteller(assist="Bo"), "Ada", "cannot help"),
        (Recovery(), "Bo", "cannot recover alone"),
    ]:
        with pytest.raises(DicelensError, match=message):
            table.prepare(game, actor=actor)
    assert keep(table, "recovery", "2", actor="Bo", helper="Ada")["outcome"] == "worsened"
    assert table.state().characters["Bo"].conditions["Fever"].level == "out"
    assert keep(table, "recovery", "4", actor="Bo", helper="Ada")["outcome"] == "cleared-at-a-cost"
    assert not table.state().characters["Bo"].conditions


def test_recovery_treats_the_one_condition_chosen(table):
    hurt(table, "Cut", "minor", "force")
    hurt(table, "Burn", "minor", "force")
    with pytest.raises(DicelensError, match="Name Cut or Burn"):
        table.prepare(Recovery(), actor="Ada")
    keep(table, "recovery", "3,1", condition="cut")
    keep(table, "recovery", "6,1", condition="burn")
    conditions = table.state().characters["Ada"].conditions
    assert {name: each.level for name, each in conditions.items()} == {"Cut": "moderate"}


def test_only_the_linked_clock_moves_and_it_fires_once(table):
    for name in ("Guards", "Dawn"):
        table.edit("set-clock", {"name": name, "size": 3})
    table.edit("tick-clock", {"name": "guards"})
    rolls = [keep(table, "storyteller", "1", clock="guards", position="desperate") for _ in "abc"]
    assert [roll["fired"] for roll in rolls] == [False, True, False]
    assert [clock.left for clock in table.state().clocks.values()] == [0, 3]
    with pytest.raises(DicelensError, match="already run out"):
        table.edit("tick-clock", {"name": "guards"})
