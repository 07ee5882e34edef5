"""What a game tells the table, so that no face need know it by name."""

from dataclasses import fields

import pytest

import dicelens
from dicelens.rules.core.state import Character, State
from dicelens.rules.games.registry import GAMES


def test_only_a_failure_left_to_the_die_leads_to_the_bane():
    failed = dicelens.resolve(dicelens.DoAnything(), [1, 2, 3])
    assert failed.leads_to is None
    assert failed.choose("roll").leads_to.game == "bane"
    assert failed.choose("Injury").leads_to is None


@pytest.mark.parametrize(
    ("game", "terms", "next_roll", "next_roller"),
    [
        ("cast", "spell magic supply scarce", "spell magic scarce", "spell scarce"),
        ("dad6", "difficulty Level trade boons", "difficulty Level", "difficulty"),
        ("storyteller", "effect pool assist-pool", "effect pool assist-pool", "effect"),
    ],
)
def test_terms_last_as_long_as_their_game_says(game, terms, next_roll, next_roller):
    typed = dict.fromkeys(terms.split(), "1")
    assert list(GAMES[game].terms_for_next_roll(typed)) == next_roll.split()
    assert list(GAMES[game].terms_for_next_roller(typed)) == next_roller.split()


def test_games_use_only_what_a_campaign_keeps():
    kept = {field.name for field in (*fields(Character), *fields(State))}
    assert {name for game in GAMES.values() for name in game.uses} <= kept
