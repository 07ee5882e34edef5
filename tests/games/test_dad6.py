"""Do Anything D6: boons and banes, before and after the dice."""

import pytest

from dicelens import BaneRoll, DicelensError, DoAnything, resolve
from tests.games.playing import keep, keys, kinds, table_with, turn_of


@pytest.mark.parametrize(
    ("dice", "terms", "boons", "excess", "margin", "verdict"),
    [
        ([], {"pool": 8, "trade": 1}, 1, 0, None, None),
        ([], {"pool": 8, "trade": 1, "difficulty": 2}, 1, 0, 1, "Almost!"),
        ([6, 6, 6, 1], {}, 3, 2, None, None),
        ([5, 5, 2], {"difficulty": 2, "modifier": 1}, 2, 0, None, None),
        ([2, 3], {"boons": 1}, 1, 0, None, None),
        ([6], {"difficulty": 2}, 1, 0, 1, "Almost!"),
        ([6, 4, 2], {"difficulty": 2}, 1, 0, 2, "Close!"),
        ([3, 1], {}, 0, 0, 3, "A miss!"),
        ([2], {}, 0, 0, 4, "Lookout!"),
        ([1], {"modifier": -2}, 0, 0, 7, "DUCK!"),
    ],
)
def test_results(dice, terms, boons, excess, margin, verdict):
    outcome = resolve(DoAnything(**terms), dice)
    assert outcome.name == ("failure" if margin else "success")
    wanted = {"boons": boons, "excess": excess, "margin": margin, "verdict": verdict}
    assert wanted.items() <= outcome.details.items()


def test_a_bane_is_printed_with_its_meaning():
    outcome = resolve(BaneRoll(), [5])
    assert outcome.steps[-1] == "The horizon darkens: later tasks get harder."


def test_the_pool_is_built_from_the_sheet_and_its_sources():
    table = table_with("Ada", level=2)
    plan = table.prepare(DoAnything(tools=1, helpers=2, time=4, extra=1), actor="Ada").plan
    assert plan.pick_up == (
        "Pick up 10 dice: 4 for level, 1 for tools, 2 for helpers, 2 for time and 1 for extra."
    )
    assert kinds(turn_of(table, "dad6", "6,1", actor="Ada")) == ["too-few"]
    assert turn_of(table, "dad6", "6,1").outcome.name == "success"


@pytest.mark.parametrize(
    ("terms", "message"),
    [({"pool": 7, "trade": 1}, "at most 0"), ({"pool": 4, "tools": 1}, "Keep one")],
)
def test_impossible_pools(terms, message):
    with pytest.raises(DicelensError, match=message):
        resolve(DoAnything(**terms), [6])


def test_excess_boons_are_spent_one_by_one():
    table = table_with("Ada")
    table.edit("set-bane", {"name": "1", "steps": 2})
    result = keep(table, "dad6", "6,6,6,6,6", "time", "enemies close in", "carry", time=4)
    assert result["time"] == 2
    assert table.state().banes == {"Enemies close in": 1}
    assert table.state().characters["Ada"].boons == 2


def test_time_is_never_cut_below_the_minimum():
    outcome = resolve(DoAnything(pool=4, time=3, min_time=2), [6, 6, 6, 6]).choose("time")
    assert outcome.details["time"] == 2
    with pytest.raises(DicelensError, match="already the task's minimum"):
        outcome.choose("time")


@pytest.mark.parametrize(
    ("dice", "difficulty", "choice", "kept"),
    [("1", 1, "carry", 0), ("6", 1, "carry", 1), ("1", 4, "roll", 0)],
)
def test_carried_boons_last_one_challenge(dice, difficulty, choice, kept):
    table = table_with("Ada", boons=3)
    keep(table, "dad6", dice, choice, difficulty=difficulty)
    assert table.state().characters["Ada"].boons == kept


def test_bought_boons_start_a_bane_then_advance_it_and_bring_no_other():
    table = table_with("Ada")
    turn = turn_of(table, "dad6", "6,2", "buy", "injury", actor="Ada", difficulty=3)
    assert keys(turn) == ["Injury"]
    result = keep(table, "dad6", "6,2", "buy", "injury", "injury", difficulty=3, prize="the key")
    assert (result["outcome"], result["boons"], result["verdict"]) == ("success", 3, None)
    assert "The prize is won: the key" in result["steps"]
    assert table.state().banes == {"Injury": 2}


def test_a_failure_brings_one_bane_chosen_or_rolled():
    table = table_with("Ada")
    turn = turn_of(table, "dad6", "1", all_or_nothing=True, bane=["6", "Injury"])
    assert keys(turn) == ["Injury", "What is this new devilry?"]
    keep(table, "dad6", "1", "what is this new devilry")
    keep(table, "dad6", "1", "roll")
    table.edit("add-item", {"character": "Ada", "item": "rope"})
    assert "1 rope" in keep(table, "bane", "4")["steps"][-1]
    assert table.state().banes == {"What is this new devilry?": 1, "Something breaks": 1}


def test_the_result_says_whose_die_earned_the_boon():
    game = DoAnything(level=1, helpers=1)
    outcome = resolve(game, "blue=2,blue=3,blue=1,green=6", bind={"green": "helper"})
    assert outcome.details["earned_by"] == ["helpers"]


def test_a_bane_of_the_tables_own_acts_as_its_kind():
    table = table_with("Ada")
    table.edit("set-bane", {"name": "The dog wakes", "kind": "1", "steps": 0})
    assert keys(turn_of(table, "dad6", "1"))[:2] == ["Enemies close in", "The dog wakes"]
    taken = keep(table, "dad6", "1", "1", bane="the dog wakes")
    assert taken["steps"][-1].startswith("The dog wakes: a threat gets nearer")
    assert turn_of(table, "bane", "1").outcome.default == "The dog wakes"
    paid = keep(table, "dad6", "6,6", "the dog")
    assert "the enemies fall back, and it leaves play" in paid["steps"][-1]
    table.edit("forget-bane", {"name": "The dog wakes"})
    assert turn_of(table, "bane", "1").settled


def test_boons_that_no_sheet_holds_are_handed_on_as_a_term():
    assert resolve(DoAnything(), [6, 6, 6]).choose("carry").carries == {"boons": 2}
    assert not turn_of(table_with("Ada"), "dad6", "6,6", "carry", actor="Ada").outcome.carries
