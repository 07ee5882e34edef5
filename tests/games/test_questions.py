"""From a reading to a roll: what holds it, what does not, and how a player answers."""

from dataclasses import replace

import pytest

from dicelens import Answers, Cast, DicelensError, DieDoubt, RollHeld, resolve
from dicelens.table.table import Table
from tests.games.playing import APPROACHES, kinds, seen, table_with, turn_of

BLAST = ("cast", {"spell": "Blast of flame"})
STORY = ("storyteller", {})


@pytest.mark.parametrize(
    ("roll", "reading", "asked"),
    [
        (BLAST, seen(doubts=["no-dice"]), ["no-dice"]),
        (BLAST, seen("red 4", "white 4"), []),
        (BLAST, seen("red 4", "blue 4"), ["missing"]),
        (BLAST, seen("red 4", "red 4"), ["doubled", "missing"]),
        (BLAST, seen("red 4 value", "white 4"), ["value"]),
        (BLAST, seen("red 4 colour", "white 4 cocked"), ["colour", "cocked"]),
        (BLAST, seen("red 4 maybe-not-a-die", "white 4"), ["maybe-not-a-die"]),
        (BLAST, seen("red 4", "white 4", *["blue 1 value cut-off maybe-not-a-die"] * 5), []),
        (BLAST, seen("red 4", "white 4", "orange 1 colour"), ["colour"]),
        (BLAST, seen("red 4", "white 4", others=2), []),
        (BLAST, seen("red 4", "white 4", doubts=["blurred"]), ["blurred"]),
        (STORY, seen(*["red 4 colour"] * 12), []),
        (BLAST, seen("red 4", "white 4", doubts=["maybe-missed"]), []),
        (BLAST, seen("red 4", "white 4", "blue 1", doubts=["maybe-missed"]), ["maybe-missed"]),
        (STORY, seen("red 4", others=1), ["others"]),
        (STORY, seen("red 4", doubts=["maybe-missed"]), ["maybe-missed"]),
        (STORY, seen("red 6", "red 6", "red 2 value"), []),
        (STORY, seen("red 6", "red 2 value"), ["value"]),
        (STORY, seen("red 5", "red 2 maybe-not-a-die"), []),
        (STORY, seen("red 6 value", "red 6 value", "red 6"), ["value", "value"]),
        (("storyteller", {"pool": 2}), seen("red 5", "red 2 maybe-not-a-die"), ["maybe-not-a-die"]),
        (("storyteller", {"pool": 2}), seen("red 5"), ["too-few"]),
        (("dad6", {"level": 1}), seen(*["red 5"] * 4), ["too-many"]),
        (("glasspunk", {}), seen(*["red 5"] * 7), ["too-many"]),
        (("bane", {}), seen("red 5", "red 1"), ["too-many"]),
        (("oracle", {"oracle": "stranger"}), seen("red 1", "green 1", "blue 1"), ["missing"] * 3),
    ],
)
def test_only_a_doubt_that_could_change_the_result_holds_the_roll(roll, reading, asked):
    turn = turn_of(Table(), roll[0], reading, **roll[1])
    assert kinds(turn) == asked
    assert (turn.outcome is None) == bool(asked)


@pytest.mark.parametrize(
    ("reading", "answers", "cost", "source"),
    [
        (seen("red 4 value", "white 4"), Answers().fix(1, 4), 0, "photo"),
        (seen("red 4 value", "white 4"), Answers().accept("value:1"), 0, "photo"),
        (seen("red 4 value", "white 4"), Answers().fix(1, 6), 2, "corrected"),
        (seen("red 4", "red 3"), Answers().fix(2, "White"), 1, "corrected"),
        (seen("red 4", "red 3"), Answers().fix(2, "white 1"), 3, "corrected"),
        (seen("red 4", "red 3"), Answers().fix(2, "airy"), 1, "corrected"),
        (seen("red 1", "red 4", "white 4"), Answers().drop(1), 0, "corrected"),
        (seen("red 4", doubts=["maybe-missed"]), Answers().add("white=5"), 1, "corrected"),
        (seen("red 4", "white 4", doubts=["too-dark"]), Answers().accept(), 0, "photo"),
        (seen(doubts=["no-dice"]), Answers().add("red=4,white=2"), 2, "typed"),
    ],
)
def test_answers_release_the_roll(reading, answers, cost, source):
    turn = turn_of(Table(), "cast", reading, answers=answers, **BLAST[1])
    assert (turn.outcome.details["cost"], turn.source) == (cost, source)


@pytest.mark.parametrize(
    ("number", "could_be", "asked"),
    [(3, ("orange", "yellow"), []), (3, ("orange", "red"), ["colour"]), (1, ("red",), ["colour"])],
)
def test_a_doubted_colour_holds_a_spell_only_if_it_may_be_one_needed(number, could_be, asked):
    reading = seen("red 4", "white 4", "orange 1")
    dice = list(reading.dice)
    dice[number - 1] = replace(dice[number - 1], doubts=(DieDoubt.COLOUR,), could_be=could_be)
    assert kinds(turn_of(Table(), "cast", replace(reading, dice=tuple(dice)), **BLAST[1])) == asked


def test_fixing_the_value_leaves_a_doubt_about_the_colour():
    reading, answers = seen("red 4 value colour", "white 4"), Answers().fix(1, 5)
    assert kinds(turn_of(Table(), "cast", reading, answers=answers, **BLAST[1])) == ["colour"]


def test_a_missing_or_doubled_colour_cannot_be_waved_through():
    with pytest.raises(RollHeld, match="white die is needed") as held:
        resolve(Cast("Blast of flame"), seen("red 4", "red 4"), answers=Answers().accept())
    assert [question.dice for question in held.value.questions] == [(1, 2), ()]


def test_accepting_one_count_does_not_accept_another():
    answers = Answers().accept("too-few:2")
    assert not kinds(turn_of(Table(), "dad6", "1,2", answers=answers, pool=4))
    assert kinds(turn_of(Table(), "dad6", "1,2,3", answers=answers, pool=4)) == ["too-few"]


def test_a_die_that_is_not_there_cannot_be_fixed():
    for answers in (Answers().fix(3, 1), Answers().drop(0)):
        with pytest.raises(DicelensError, match="the picture shows 2 dice"):
            turn_of(Table(), "dad6", seen("red 1", "red 2"), answers=answers)


def test_spare_dice_are_set_aside_and_the_result_says_so():
    outcome = resolve(
        Cast("Blast of flame"), seen("blue 6", "orange 4", "white 4"), bind={"orange": "fiery"}
    )
    assert outcome.name == "exact"
    assert outcome.steps[0] == "Set aside, as no part of this roll: die 1 (blue 6)."


def test_a_colour_bound_to_another_element_leaves_its_own():
    turn = turn_of(Table(), "cast", seen("red 4", "white 4"), bind=["red=aqueous"], **BLAST[1])
    assert kinds(turn) == ["missing"]


def test_an_oracle_keeps_its_own_colours_whatever_elements_they_are_bound_to():
    dice = seen("red 1", "orange 2", "yellow 3", "green 4", "blue 5", "pink 6")
    bind = ["orange=fiery", "pink=purple"]
    turn = turn_of(Table(), "oracle", dice, bind=bind, oracle="Stranger")
    assert [answer["value"] for answer in turn.outcome.details["answers"]] == [1, 2, 3, 4, 5, 6]
    assert turn.outcome.steps[0] == "Who is it? A courier (red 1)"


class TestTwoPlayers:
    @pytest.fixture
    def table(self):
        table = table_with("Ada", "Bo", **APPROACHES)
        table.edit("bind", {"bindings": ["red=ada", "blue=Bo"]})
        return table

    def test_each_rolls_only_their_own(self, table):
        reading = seen("red 6", "blue 1", "red 2", "blue 3")
        turns = [
            turn_of(table, "storyteller", reading, actor=who, approach="mind")
            for who in ("Ada", "Bo")
        ]
        assert [turn.outcome.name for turn in turns] == ["full", "failure"]

    def test_colour_now_matters(self, table):
        assert kinds(
            turn_of(table, "storyteller", seen("red 2", "blue 6 colour"), actor="Ada")
        ) == ["colour"]

    def test_a_die_bound_to_nobody_is_a_question(self, table):
        assert kinds(turn_of(table, "dad6", seen("red 2", "blue 2", "green 6"), actor="Ada")) == [
            "whose"
        ]

    def test_a_helpers_dice_count_and_each_share_is_checked(self, table):
        terms = {"actor": "Ada", "approach": "mind", "assist": "Bo"}
        assert (
            turn_of(table, "storyteller", "Ada=1,Ada=2,Bo=6,Bo=1", **terms).outcome.name == "full"
        )
        assert kinds(turn_of(table, "storyteller", "red=1,blue=2,blue=6,blue=1", **terms)) == [
            "too-many"
        ]
        turn = turn_of(table, "dad6", "red=1,red=1,red=1,blue=6", actor="Ada", helpers=1)
        assert turn.outcome.details["earned_by"] == ["Bo"]

    def test_only_picks_dice_with_no_character(self, table):
        assert (
            turn_of(table, "glasspunk", seen("green 6", "pink 1"), only=["PINK"]).outcome.name
            == "bad"
        )

    @pytest.mark.parametrize("more", [(), ("--bind", "green=helpers")])
    def test_one_die_never_counts_for_both(self, table, cli, more):
        both = ("roll", "glasspunk", "--as", "Ada", "--as", "Bo", "--json", *more)
        run = cli(*both, "--dice", "red=2,blue=1,green=6", "--accept")
        assert (run.status, [each["outcome"] for each in run.records]) == (3, [None, None])
        assert "as in Ada=4" in run.err
        assert "same dice" in cli(*both, "--dice", "green=6", "--only", "green").err

    def test_a_count_is_accepted_for_one_player_at_a_time(self, table, cli):
        both = ("roll", "glasspunk", "--pool", 2, "--as", "Ada", "--as", "Bo")
        run = cli(*both, "--dice", "red=2,blue=1", answers=["y", "Bo=6"])
        assert "Bo: This roll takes 2 dice" in run.err
        assert "Bo: A good result" in run.out


def test_a_picture_of_too_many_dice_is_refused_with_a_remedy_for_a_picture():
    with pytest.raises(DicelensError, match=r"at most 1000 dice\. Show fewer"):
        resolve("dad6", seen(*["red 4"] * 1001))
