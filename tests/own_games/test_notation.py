"""Dice notation and the plain roll."""

import random
from contextlib import suppress

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dicelens
from dicelens import Notation, PlainRoll
from tests.games.playing import seen


@pytest.mark.parametrize(
    ("notation", "dice", "total"),
    [
        ("2d6+1", "3,4", 8),
        (" 2 D20 KH1 + 5", "18,12", 23),
        ("2d20kl1", "d20=18,d20=12", 12),
        ("4d6dl1", "2,5,1,6", 13),
        ("d20 + -1", "7", 6),
        ("d8+d6-d4-1", "7,5,3", 8),
        ("d8+d6-d4-1", "d4=3,5,red d8=7", 8),
        ("4d10>=7", "7,0,6,1", 2),
        ("d%", "d100=0,d10=2", 2),
        ("d100", "d10=0,d100=10", 10),
        ("D%", "00,0", 100),
    ],
)
def test_totals(notation, dice, total):
    outcome = dicelens.resolve(Notation(notation), dice)
    assert (outcome.name, outcome.details["total"]) == ("rolled", total)


@pytest.mark.parametrize(
    ("notation", "words"),
    [
        ("d6!", "exploding dice"),
        ("2d6p", "exploding dice"),
        ("4dF", "Fate dice"),
        ("d66", "d6 as digits"),
        ("4d6d1", "dropping is 4d6dl1"),
        ("5d6 d4", r"adding 2d6\+d8"),
        ("4d6r1", "rerolls"),
        ("2d6*10", "multiplying"),
        ("d20 adv", "2d20kh1"),
        ("2d6 1", "two numbers side by side"),
        ("2d6kh3", "keeps 3 of 2"),
        ("1001d6", "at most 1000 dice"),
        ("7", "names no dice"),
        ("2d6+", "not understood"),
    ],
)
def test_other_notation_is_refused_by_name(notation, words):
    with pytest.raises(dicelens.DicelensError, match=words):
        dicelens.odds(Notation(notation))


def test_a_test_that_no_die_can_pass_is_pointed_out():
    outcome = dicelens.resolve(Notation("2d6>=7"), "6,5")
    assert outcome.details["total"] == 0
    assert "tests each die and not their total" in outcome.steps[0]
    assert len(dicelens.resolve(Notation("2d6>=6"), "6,5").steps) == 1


def test_a_percentile_typed_as_one_number_is_told_how():
    with pytest.raises(dicelens.RollHeld, match="37 is 30,7"):
        dicelens.resolve(Notation("d%"), "37")


def _group(rng):
    count, sides = rng.randint(2, 7), rng.choice([4, 6, 8, 10, 20])
    die, n = icepool.d(sides), rng.randint(1, count - 1)
    rule, expected = rng.choice(
        [
            ("", count @ die),
            (f"kh{n}", die.highest(count, n)),
            (f"kl{n}", die.lowest(count, n)),
            (f"dl{n}", die.highest(count, count - n)),
            (f">={n}", count @ die.map(lambda face: int(face >= n))),
        ]
    )
    return f"{count}d{sides}{rule}", expected


def _cases():
    yield "20d6kh10", icepool.d6.highest(20, 10)
    yield "d%+1", icepool.d100 + 1
    for rng in map(random.Random, range(15)):
        (first, added), (second, taken) = _group(rng), _group(rng)
        yield f"{first}-{second}+3", added - taken + 3


def test_odds_agree_with_icepool():
    for notation, die in _cases():
        expected = {str(n): die.probability(n) for n in die.outcomes() if die.quantity(n)}
        assert dicelens.odds(Notation(notation)).chances == expected, notation


def test_dice_that_are_too_many_to_price_can_be_rolled(cli):
    assert "can still be rolled" in cli("odds", "dice", "1000d1000").err
    run = cli("roll", "dice", "1000d1000", "--dice", ",".join("2" * 1000), "--json")
    assert run.json["total"] == 2000


_SOUP = st.lists(st.sampled_from([*"d+-%!>=<kf (0126²٣", "kh", "dl", "d6", "d20", "9" * 12]))


@settings(max_examples=400)
@given(st.one_of(st.text(), _SOUP.map("".join)))
def test_any_text_gives_a_total_or_our_error(text):
    with suppress(dicelens.DicelensError):
        assert type(dicelens.resolve(Notation(text), "1,1").details["total"]) is int


def test_a_picture_cannot_say_which_die_is_taken_away():
    with pytest.raises(dicelens.RollHeld, match="taken as numbered"):
        dicelens.resolve(Notation("d6-d6"), seen("red 5", "red 2"))
    assert dicelens.resolve(Notation("d6+d6"), seen("red 5", "red 2")).details["total"] == 7


def test_a_plain_roll_sums_each_colour():
    details = dicelens.resolve(PlainRoll(), "red=4,red d8=7,blue=1,d20=15").details
    assert details == {"total": 27, "by_colour": {"red": 11, "blue": 1}}


def test_a_colour_that_looks_misspelt_counts_once_it_is_bound():
    with pytest.raises(dicelens.DicelensError, match=r'"brown"\? .* taught or bound'):
        dicelens.resolve(PlainRoll(), "bone=3")
    outcome = dicelens.resolve(PlainRoll(), "bone=3", bind={"bone": "white"})
    assert outcome.details["by_colour"] == {"bone": 3}
