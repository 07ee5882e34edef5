"""What `watch --game`, `--camera` and Python say of late dice and of dice that were only moved."""

from types import SimpleNamespace

import pytest

import dicelens
from dicelens.cli import throwing
from tests.table.faces import Play, standing
from tests.table.throws import Replay, throw

FIRST = throw(1, "a white 3")
LATE = throw(2, "a white 3 stayed", "b white 6", hand=False)
MOVED = throw(5, "c white 3 unclear")


def test_watch_reports_each_rest_and_says_which_amends(command_line):
    run = command_line.play(Play("glasspunk", [FIRST, LATE, MOVED]))
    assert [(r["outcome"], r["amends"]) for r in run.records] == [("bad", False), ("good", True)]
    assert "replaces that one" in run.err
    assert "Dice have moved (white 3), but no throw was seen" in run.err
    assert run.status == 0


def test_watch_calls_for_the_third_die(command_line):
    knocking = throw(2, "a white 2 knocked", "b white 2", hand=False)
    run = command_line.play(Play("storyteller", [FIRST, knocking], {"pool": 3}))
    assert (run.status, run.json["questions"][0]["id"]) == (3, "too-few:2")


def test_watch_says_what_a_throw_replaces_and_names_no_option_that_it_lacks(command_line):
    throws = [throw(1, "a red 2", "b red 3"), throw(9, "c red 4", "d red 6")]
    said = command_line.play(Play("storyteller", throws, {"pool": 3})).err
    assert "roll (red 2, red 3) was put aside unfinished" in said
    assert said.rstrip().endswith("type its dice with `roll` or `cast`.")
    assert "--fix" not in said


def test_watch_carries_nobodys_boons_and_amends_nobodys_rolls(command_line, cli):
    sixes = throw(2, "a white 3 stayed", "b red 6", "c red 6", hand=False)
    command_line.film([FIRST, sixes, throw(9, "d red 1")])
    run = cli("watch", "film.mp4", "--game=dad6", "--choose=roll", "--choose=carry", "--json")
    assert [(r["game"], r["boons"]) for r in run.records] == [("dad6", 0), ("dad6", 2), ("dad6", 1)]


@pytest.fixture
def timed(monkeypatch):
    """A replayed video's clock stands at its first throw."""
    monkeypatch.setattr(Replay, "newest", SimpleNamespace(time_s=1))


def test_a_choice_is_not_asked_until_the_late_die_is_in(command_line, cli, timed):
    command_line.film([FIRST, LATE, throw(9, "c red 6")])
    run = cli("watch", "film.mp4", "--game=dad6", "--as=Ada", answers=[])
    assert "Which?" not in run.err
    assert standing() == ["Ada dad6 3,6", "Ada dad6 6"]


def test_one_roll_waits_for_its_late_die_and_no_other(command_line, cli, timed):
    command_line.film([FIRST, LATE, throw(4, "c red 1")])
    cli("roll", "glasspunk", "--camera", "film.mp4", "--as", "Ada", "--fix", "1=5")
    assert standing() == ["Ada glasspunk 5,6"]


def test_two_players_share_the_handfuls(command_line, cli):
    second = throw(5, "a red 1 stayed", "b red 2 stayed", "c blue 3 stayed", "d blue 4")
    command_line.film([throw(1, "a red 1", "b red 2", "c blue 3"), second])
    both = ("--as", "Ada", "--as", "Bo", "--bind", "red=Ada,blue=Bo")
    cli("roll", "dcc", "--camera", "film.mp4", *both)
    assert standing() == ["Ada dcc 1,2", "Bo dcc 3,4"]


def test_moved_dice_are_a_roll_only_when_accepted(command_line, cli):
    command_line.film([MOVED])
    line = ("roll", "glasspunk", "--camera", "film.mp4", "--json")
    assert "Add --accept" in cli(*line).err
    assert cli(*line, "--accept").json["outcome"] == "bad"
    with pytest.raises(dicelens.RollHeld) as held:
        dicelens.resolve(dicelens.ActionRoll(), MOVED)
    accepted = dicelens.Answers().accept(held.value.questions[0].id)
    assert dicelens.resolve(dicelens.ActionRoll(), MOVED, answers=accepted).name == "bad"


def test_enter_counts_moved_dice(command_line, cli, monkeypatch):
    def next_throw(camera, until):
        if camera.throws:
            return camera.throws.pop(0)
        camera.ended = not until() or bool(standing())
        return None

    monkeypatch.setattr(throwing, "enter_pressed", lambda: True)
    monkeypatch.setattr(Replay, "is_live", True)
    monkeypatch.setattr(Replay, "next_throw", next_throw)
    command_line.film([MOVED])
    run = cli("watch", "0", "--game=glasspunk", "--as=Ada", answers=[])
    assert "Press Enter to count them" in run.err
    assert standing() == ["Ada glasspunk 3"]
