"""Numeral dice in each game: their shapes, their doubts, and dice typed beside them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens import Answers, DicelensError
from dicelens.rules.core.dice import parse_dice
from dicelens.table.table import BareTable, Table
from tests.games.playing import kinds, seen, turn_of

BLAST = "cast", {"spell": "Blast of flame"}
STORY, PLAIN = ("storyteller", {}), ("plain", {})
POOL_OF_3 = "storyteller", {"pool": 3}
D4_D8, D6_D8 = ("dcc", {"raises": 1, "lowers": 1}), ("dcc", {"raises": 1})
D2_D6, D6_D10 = ("dcc", {"lowers": 2}), ("dcc", {"raises": 2})
FULL_SET = "red d20 17,red d100 30,red d8 7,red d12 11,red d6 5,red d10 10,red d4 2"


def played(roll, dice, typed="", answers=None, others=0):
    answers = answers or Answers()
    reading = seen(*filter(None, dice.split(",")), others=others)
    answers = answers.add(typed) if typed else answers
    return turn_of(Table(), roll[0], reading, answers=answers, **roll[1])


def counted(turn):
    """The dice of the result, or else what is asked."""
    return kinds(turn) or ",".join(map(str, turn.dice))


@given(
    st.sampled_from(
        [BLAST, STORY, PLAIN, ("dad6", {}), ("dcc", {}), ("dice", {"notation": "2d6"})]
    ),
    st.lists(st.tuples(st.sampled_from(["red", "white"]), st.integers(1, 6)), max_size=4),
    st.sampled_from(["", " value", " colour", " cocked"]),
)
def test_a_numeral_d6_counts_wherever_a_pip_d6_does(roll, dice, doubt):
    def result(shape):
        reading = seen(*(f"{colour} {shape}{value}{doubt}" for colour, value in dice))
        report = turn_of(BareTable(None, ()), roll[0], reading, **roll[1]).to_json()
        for die in report["dice"] + report["set_aside"]:
            assert die.pop("marks") == ("numerals" if shape else "pips")
        return report

    assert result("d6 ") == result("")


@pytest.mark.parametrize(
    ("roll", "dice", "result"),
    [
        (D4_D8, "red d8 7,blue d4 2", "blue d4 2,red d8 7"),
        (D4_D8, FULL_SET, "red d4 2,red d8 7"),
        (("dcc", {"raises": 4}), "red 3,red d20 20", "red 3,red d20 20"),
        (D4_D8, "red d8 7,blue d8 2", ["too-many"]),
        (STORY, "red 4,red d6 5,red d8 6", "red 4,red 5"),
        (STORY, "red d20 6", ["too-few"]),
        (BLAST, "red d6 4,white d6 4,red d8 1", "red 4,white 4"),
        # The stated dice settle a shape.
        (D4_D8, "red d10 7 or d8 1,blue d4 2", "blue d4 2,red d8 1"),
        (D4_D8, "red d8 7 or d10 1,blue d4 2", "blue d4 2,red d8 7"),
        (D4_D8, "red d8 7,blue d4 2,red d10 3 or d8 3", "blue d4 2,red d8 7"),
        (POOL_OF_3, "red 1,red 2,red d8 6 or d6 6", "red 1,red 2,red 6"),
        (D4_D8, "red d8 3 or d4 1,blue d4 2 or d8 7", ["sides", "sides"]),
        (D6_D10, "red 1,red d8 6 or d10 9 value", ["value"]),
        (D6_D10, "red 1,red d8 6 sides", ["value"]),
        # With none stated, it is asked if it matters.
        (STORY, "red 1,red d8 6 or d6 6", ["sides"]),
        (STORY, "red 5,red d8 2 or d6 2", "red 5"),
        (STORY, "red 5,red d8 2 or d6 2 value", ["sides"]),
        (STORY, "red 1,red d20 6 value or d12 9", "red 1"),
        (PLAIN, "red d10 6 value or d8 5", ["sides", "value"]),
    ],
)
def test_dice_are_matched_by_shape(roll, dice, result):
    assert counted(played(roll, dice)) == result


def test_the_result_says_what_was_set_aside_and_what_was_taken_for_another_shape():
    turn = played(D4_D8, "red d10 7 or d8 1,blue d4 2,green d100 0")
    assert turn.outcome.steps[:2] == (
        "Set aside, as no part of this roll: die 3 (green d% 00).",
        "Die 1 is taken for the d8 of this roll.",
    )
    assert (turn.source, [die.doubted for die in turn.dice]) == ("photo", [False, False])


@pytest.mark.parametrize(
    ("roll", "dice", "typed", "result"),
    [
        (STORY, "red 4,blue d6 5", "5", "red 4,blue 5"),
        (STORY, "red 4,blue d6 5", "2", "red 4,blue 2"),
        (STORY, "red 4,blue d6 5", "5,2", "red 4,blue 5,2"),
        (STORY, "red 4,blue d6 5", "missed 5", "red 4,blue 5,5"),
        (STORY, "red 4,blue d8 5", "5", "red 4,5"),
        (STORY, "red d6 4,blue d6 4", "4,red=4", "red 4,blue 4"),
        (STORY, "red d6 4,blue d6 5", "1,4", "red 4,blue 1"),
        (STORY, "red d6 4,blue d6 5 value", "1", "red 4,blue 1"),
        (STORY, "red d6 4,blue d6 5", "1", ["typed"]),
        (STORY, "orange d6 4", "red=4", ["typed"]),
        (STORY, "orange d6 4 colour", "red=4", "red 4"),
        (POOL_OF_3, "red 4,blue d6 5", "2", ["too-few"]),
        (POOL_OF_3, "red 4,blue d6 5", "missed blue=2", "red 4,blue 5,blue 2"),
        (BLAST, "red d6 4,white d6 4", "red=1", "red 1,white 4"),
        (BLAST, "white d6 4 colour", "red=1", ["colour"]),
        (BLAST, "white d6 4", "red=4", "red 4,white 4"),
        (D6_D8, "red 4,blue d8 7", "7", "red 4,blue d8 7"),
        (D6_D8, "red 4,blue d8 7", "d8=1", "red 4,blue d8 1"),
        (D6_D8, "red 4,blue d10 7 or d8 7", "1", "red 4,blue d8 1"),
        (D6_D10, "red 4,blue d10 10", "0", "red 4,blue d10 10"),
        (D4_D8, "red d4 2,blue d8 3", "3,2", "red d4 2,blue d8 3"),
        (D4_D8, "red d4 2,blue d8 3", "1,4", "red d4 1,blue d8 4"),
        (D2_D6, "red d6 2", "2", "d2 2,red 2"),
        (D2_D6, "red d6 2", "1,2", "d2 1,red 2"),
    ],
)
def test_a_typed_die_stands_for_a_numeral_die_that_it_fits(roll, dice, typed, result):
    assert counted(played(roll, dice, typed)) == result


def test_a_typed_value_that_differs_counts_and_the_result_says_so():
    agreed, differing = (played(D6_D8, "red 4,blue d8 7", typed) for typed in "71")
    assert (agreed.source, differing.source) == ("photo", "corrected")
    assert differing.outcome.steps[0] == "Die 2 was read as blue d8 7. The typed 1 counts."


def test_a_typed_die_is_one_more_only_if_the_player_says_so_by_name():
    dice, (asked,) = "red d6 4,blue d6 5", played(STORY, "red d6 4,blue d6 5", "1").questions
    assert 'type it as "missed 1"' in asked.text
    assert counted(played(STORY, dice, "1", Answers().accept())) == ["typed"]
    assert counted(played(STORY, dice, "1", Answers().accept(asked.id))) == "red 4,blue 5,1"
    assert counted(played(STORY, dice, "1", Answers().fix(2, 1))) == "red 4,blue 1"
    assert '"missed 5"' in played(POOL_OF_3, dice, "5").questions[0].text


@pytest.mark.parametrize("typed", ["missed 4", "Missed red=4", "missed red d8 4", "missed d%=40"])
def test_a_missed_die_is_typed_back_as_one(typed):
    (die,) = parse_dice(typed)
    (again,) = parse_dice(die.typed)
    assert (again, again.missed) == (die, True)
    assert die.colour in (None, "red")


def test_a_typed_die_is_first_taken_for_one_that_was_not_read():
    assert counted(played(STORY, "blue d6 5", "2", others=1)) == "blue 5,2"


@pytest.mark.parametrize(
    ("dice", "fixes", "result"),
    [
        ("red d10 7", ["1=d8"], "red d8 7"),
        ("red d10 7 or d8 1", ["1=d8"], "red d8 1"),
        ("red d8 7 or d10 1", ["1=9", "1=d10"], "red d10 9"),
        ("red d20 17", ["1=d8"], ["value", "no-dice"]),
        ("red d20 17", ["1=19", "1=d8", "1=3"], "red d8 3"),
        ("red d10 3", ["1=blue d% 00"], "blue d% 00"),
        ("red d10 3", ["1=0"], "red d10 10"),
    ],
)
def test_a_fix_corrects_a_shape(dice, fixes, result):
    assert counted(played(PLAIN, dice, answers=Answers().correct(fixes))) == result


def test_a_value_that_the_shape_cannot_show_says_how_to_give_the_shape():
    with pytest.raises(DicelensError, match=r'd8 has no face 12.*"1=d20 17"'):
        played(PLAIN, "red d8 7", answers=Answers().fix(1, 12))


def test_a_die_that_was_not_read_counts_as_corrected_once_it_is_given_a_value():
    turn = played(D6_D8, "red 4", answers=Answers().fix(2, 8), others=1)
    assert (counted(turn), turn.source) == ("red 4,d8 8", "corrected")


@pytest.mark.parametrize("roll", [STORY, BLAST, D4_D8, PLAIN])
@pytest.mark.parametrize("count", [1, 3])
def test_a_throw_of_only_unreadable_dice_says_to_type_it(roll, count):
    assert "type it" in played(roll, "", others=count).questions[0].text.lower()


@pytest.mark.parametrize(
    ("roll", "dice", "words"),
    [
        (D2_D6, "red d6 4", "Still wanted: 1 d2. Type the d2, which no camera reads."),
        (("dice", {"notation": "d3+d6+d14"}), "red 4", "Type the d3 and the d14, which no"),
        (D4_D8, "red d8 4", "Still wanted: 1 d4."),
        (STORY, "red d20 4", "takes some d6, and there are none, besides 1 set aside."),
    ],
)
def test_the_prompt_says_which_die_is_to_be_typed(roll, dice, words):
    assert words in played(roll, dice).questions[0].text
