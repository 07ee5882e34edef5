"""Every game's odds, against icepool and against resolving every throw."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens import (
    AbilityCheck,
    ActionRoll,
    BaneRoll,
    Cast,
    DicelensError,
    DoAnything,
    Recovery,
    Storyteller,
    odds,
)
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.elements import ELEMENTS
from dicelens.table.table import Table


@pytest.mark.parametrize(
    "game",
    [
        BaneRoll(),
        ActionRoll(pool=1),
        ActionRoll(pool=3),
        Storyteller(pool=2, assist_pool=1),
        Storyteller(pool=1, position="desperate", position_dice=True),
        Recovery(pool=2),
        DoAnything(level=1),
        DoAnything(pool=11, trade=1, difficulty=3, modifier=1),
        DoAnything(pool=2, difficulty=2, boons=1, modifier=-1),
        DoAnything(pool=8, trade=1),
        AbilityCheck(raises=4, unskilled=True, modifier=-2, chain="extended"),
        Cast("red=3,blue=2", magic=3, scarce=["blue=2"]),
    ],
    ids=repr,
)
def test_odds_are_the_share_of_all_throws(game):
    setup = Table().prepare(game)
    sides = [need.sides for need in setup.plan.needs for _ in range(need.count)]
    throws = list(product(*(range(1, each + 1) for each in sides)))
    names = Counter(game.resolve([*map(RolledDie, faces)], setup.at).name for faces in throws)
    chances = odds(game).chances
    assert sum(chances.values()) == 1
    assert chances == {name: Fraction(names[name], len(throws)) for name in chances}


@given(st.integers(1, 100), st.integers(1, 30), st.integers(-2, 6))
def test_challenges_agree_with_icepool(pool, difficulty, modifier):
    boons = pool @ (icepool.d6 + modifier >= 6)
    found = odds(DoAnything(pool=pool, difficulty=difficulty, modifier=modifier))
    assert found.chances["success"] == boons.probability(">=", difficulty)


@given(
    st.dictionaries(st.sampled_from(list(ELEMENTS)), st.integers(1, 6), min_size=1),
    st.integers(0, 20),
    st.integers(0, 5),
)
def test_spells_agree_with_icepool(recipe, magic, penalty):
    cost = sum(abs(icepool.d6 - penalty * (c == "red") - wanted) for c, wanted in recipe.items())
    typed = ",".join(f"{colour}={wanted}" for colour, wanted in recipe.items())
    found = odds(Cast(typed, magic=magic, scarce=[f"red={penalty}"]))
    assert found.details["success"] == cost.probability("<=", magic)


@pytest.mark.parametrize("pool", [1, 6, 100])
def test_highest_die_agrees_with_icepool(pool):
    highest = icepool.d6.highest(pool)
    chances = odds(Storyteller(pool=pool)).chances
    assert chances["full"] == highest.probability(6)
    assert chances["failure"] == highest.probability("<=", 3)


def test_trading_is_priced_both_ways(cli):
    compare = cli("odds", "dad6", "--pool", 10, "--difficulty", 2, "--json").json["compare"]
    assert [way["percent"] for way in compare] == [51.55, 30.56]
    chart = cli("odds", "dad6", "--pool", 10, "--difficulty", 2).out
    assert "trade 1, roll 2" in chart
    assert "11/36" in chart
    assert "\N{FULL BLOCK}" * 12 in chart


@pytest.mark.parametrize(("time", "pool"), [(1, 3), (1.9, 3), (2, 4), (7.9, 5), (8, 6)])
def test_doublings_of_time_round_down(time, pool):
    assert odds(DoAnything(time=time)).details["pool"] == pool


def test_a_near_certainty_is_not_shown_as_one(cli):
    assert ">99.9%" in cli("odds", "dad6", "--pool", 100).out


def test_odds_need_a_pool():
    with pytest.raises(DicelensError, match="Give the pool"):
        odds(Storyteller())
