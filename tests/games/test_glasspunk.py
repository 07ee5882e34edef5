"""Spells: matching, tilting, surging and cancelling, and where elements come from."""

from fractions import Fraction
from itertools import combinations

import pytest

from dicelens import ActionRoll, Cast, DicelensError, resolve
from dicelens.rules.core.elements import ELEMENTS
from dicelens.table.table import Table
from tests.games.playing import keep, keys, table_with, turn_of

BLAST = {"spell": "Blast of flame"}


@pytest.mark.parametrize(
    ("spell", "dice", "terms", "outcome", "cost", "cancel_cost"),
    [
        ("Blast of flame", "red=4,white=4", {"magic": 0}, "exact", 0, 2),
        ("red=3,white=4,blue=3", "red=1,white=6,blue=2", {"magic": 5}, "tiltable", 5, 1),
        ("red=3,white=4,blue=3", "red=1,white=6,blue=2", {"magic": 4}, "out-of-reach", 5, 1),
        ("red=2,white=5", "white=2,red=5", {}, "tiltable", 6, 1),
        ("blue=2,green=4", "blue=5,green=4", {"scarce": ["blue"]}, "exact", 0, 1),
        ("blue=2", "1", {"scarce": ["aqueous"]}, "tiltable", 4, 0),
        ("blue=2", "blue=5", {"scarce": ["blue=1"]}, "tiltable", 2, 1),
        ("blue=2", "blue=4", {"scarce": ["blue"], "supply": ["blue"]}, "tiltable", 2, 1),
    ],
)
def test_costs(spell, dice, terms, outcome, cost, cancel_cost):
    result = resolve(Cast(spell, **terms), dice)
    assert result.name == outcome
    assert (result.details["cost"], result.details["cancel_cost"]) == (cost, cancel_cost)


@pytest.mark.parametrize(
    ("dice", "outcome"),
    [([3, 1], "bad"), ([2, 4], "mixed"), ([5], "mixed"), ([6, 5], "good"), ([6, 1, 6], "critical")],
)
def test_action_roll(dice, outcome):
    assert resolve(ActionRoll(), dice).name == outcome


def test_the_default_magic_is_declared():
    assert "Magic in hand: 6, the default." in resolve(Cast("red=1"), [2]).steps


def test_only_what_can_be_paid_is_offered():
    table = Table()
    assert keys(turn_of(table, "cast", "red=6,white=6", magic=1, **BLAST)) == ["surge"]
    assert keys(turn_of(table, "cast", "red=6,white=6", magic=2, **BLAST)) == ["surge", "cancel"]
    assert keys(turn_of(table, "cast", "red=3,white=3", magic=2, **BLAST)) == [
        *("tilt", "Heat shimmer", "surge", "cancel")
    ]
    with pytest.raises(DicelensError, match="costs 4 Magic, and there is only 1"):
        turn_of(table, "cast", "red=6,white=6", "tilt", magic=1, **BLAST)


def test_casting_what_was_rolled_is_a_spell_where_one_matches():
    table = table_with("Ada")
    assert "surge" not in keys(turn_of(table, "cast", "red=3,white=2", **BLAST))
    assert keep(table, "cast", "red=3,white=2", "surge", **BLAST)["cast"] == "Heat shimmer"
    assert keep(table, "cast", "red=4,white=4", "surge", **BLAST)["cast"] == "Blast of flame"
    assert table.state().characters["Ada"].magic == 6


def test_subsets_are_offered_only_by_the_setting():
    table, dice = Table(), "red=4,white=4,blue=1"
    assert "Blast of flame" not in keys(turn_of(table, "cast", dice, spell="Thunderhead"))
    table.edit("settings", {"subsets": True})
    turn = turn_of(table, "cast", dice, spell="Thunderhead")
    assert {option.key: option.cost for option in turn.outcome.options}["Blast of flame"] == 0
    assert "surge" in keys(turn)
    assert "Blast of flame" not in keys(
        turn_of(table, "cast", dice, spell="Thunderhead", subsets=False)
    )


def test_an_absent_element_needs_a_slot_which_a_cancel_does_not_refund():
    table = table_with("Ada")
    table.edit("set-scene", {"absent": "water"})
    with pytest.raises(DicelensError, match="carries nothing that holds blue"):
        table.prepare(Cast("Mire", supply=["blue"]), actor="Ada")
    for _ in range(2):
        table.edit("add-item", {"character": "Ada", "item": "canteen", "element": "aqueous"})
    with pytest.raises(DicelensError, match="absent, but canteen could supply it"):
        table.prepare(Cast("Mire"), actor="Ada")
    keep(table, "cast", "red=4,white=4", "tilt", supply="canteen", **BLAST)
    assert len(table.state().characters["Ada"].inventory) == 2
    keep(table, "cast", "blue=5,black=1", "cancel", spell="Mire", supply="Canteen")
    sheet = table.state().characters["Ada"]
    assert (len(sheet.inventory), sheet.magic) == (1, 5)


def test_a_surge_is_free_and_can_be_saved_even_below_one():
    table = table_with("Ada")
    keep(table, "cast", "red=1,white=6", "surge", scarce="red", **BLAST)
    table.edit("save-spell", {"name": "Cold spark"})
    result = keep(table, "cast", "red=1,white=6", "tilt", scarce="red", spell="cold SPARK")
    assert (result["outcome"], result["recipe"]) == ("exact", {"red": -2, "white": 6})
    assert table.state().characters["Ada"].magic == 6


def test_stated_magic_caps_a_characters_spending_and_a_rest_refills_it():
    table = table_with("Ada", magic=8)
    assert "tilt" not in keys(
        turn_of(table, "cast", "red=1,white=4", actor="Ada", magic=2, **BLAST)
    )
    keep(table, "cast", "red=2,white=4", "tilt", magic=2, **BLAST)
    assert table.state().characters["Ada"].magic == 6
    with pytest.raises(DicelensError, match="has only 6 Magic"):
        table.prepare(Cast("Mire", magic=7), actor="Ada")
    table.edit("rest")
    assert table.state().characters["Ada"].magic == 8


def test_the_scene_decides_which_spells_there_are_and_their_chances():
    table = table_with("Ada", magic=0)
    table.edit("set-scene", {"absent": "green", "scarce": "blue"})
    chances = {each.spell.name: each.success for each in table.spells(actor="Ada")}
    assert chances["Blast of flame"] == Fraction(1, 36)
    assert chances["Mire"] == 0
    assert chances["Grasping roots"] is None


def test_the_starter_book_has_every_pair_and_some_longer_recipes():
    recipes = [frozenset(each.spell.recipe) for each in Table().spells()]
    assert {frozenset(pair) for pair in combinations(ELEMENTS, 2)} <= set(recipes)
    assert sum(len(recipe) >= 3 for recipe in recipes) >= 3


def test_a_campaign_can_leave_out_the_starter_book():
    table = table_with("Ada")
    table.edit("save-spell", {"name": "Spark", "recipe": "red=1,white=1"})
    table.edit("settings", {"starter_book": False})
    assert [each.spell.name for each in table.spells()] == ["Spark"]
    assert keys(turn_of(table, "cast", "red=4,white=4", spell="sp")) == ["tilt", "surge", "cancel"]


def test_a_character_with_known_spells_is_offered_only_those():
    table = table_with("Ada", "Bo")
    for spell in ("blast", "smoke"):
        table.edit("learn-spell", {"character": "Ada", "spell": spell})
    dice = "red=3,white=2"  # Heat shimmer, to anyone who knows it
    offered = keys(turn_of(table, "cast", dice, actor="Ada", spell="Blast"))
    assert offered == ["tilt", "Smoke screen", "surge", "cancel"]
    assert "Heat shimmer" in keys(turn_of(table, "cast", dice, actor="Bo", spell="Blast"))
    table.edit("unlearn-spell", {"character": "Ada", "spell": "smoke"})
    with pytest.raises(DicelensError, match="Ada does not know Smoke screen"):
        table.prepare("cast", {"spell": "smoke screen"}, actor="Ada")


def test_the_start_of_a_name_is_enough_only_where_one_spell_has_it():
    outcome = resolve(Cast("bla"), "red=3,white=3")
    assert outcome.choose("heat").details["cast"] == "Heat shimmer"
    with pytest.raises(DicelensError, match=r"could be Smoke screen.*Type more"):
        resolve(Cast("s"), "red=3,white=3")
