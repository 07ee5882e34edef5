"""The games through the public names alone."""

import pickle

import numpy as np
import pytest

import dicelens
from dicelens import ActionRoll, Answers, Campaign, Cast, DicelensError, RollHeld, Storyteller
from tests.camera.film import Die, Film
from tests.games.playing import APPROACHES, seen

BLAST = Cast("Blast of flame")


@pytest.fixture
def campaign():
    campaign = Campaign("winter")
    campaign.edit("character add", name="Ada", **APPROACHES)
    return campaign


def magic(campaign):
    return campaign.state()["characters"]["Ada"]["magic"]


@pytest.mark.parametrize(
    "dice", ["6 2", [6, 2], np.array([6, 2]), {"red": 6, "blue": 2}, seen("teal 6", "red 2")]
)
def test_ways_to_give_dice(dice):
    assert dicelens.resolve(ActionRoll(pool=2), dice).name == "good"


@pytest.mark.parametrize("dice", [6, None, np.zeros((4, 4, 3), np.uint8), [[6]], "missing.jpg"])
def test_what_is_no_dice_is_our_error(dice):
    with pytest.raises(DicelensError):
        dicelens.resolve(ActionRoll(), dice)


@pytest.mark.parametrize("game", [ActionRoll, 3, None, {"game": "dad6"}, "no such game"])
def test_what_is_no_game_is_our_error(game):
    campaign = dicelens.Campaign()
    campaign.edit("character add", name="Ada")
    for call in (dicelens.resolve, dicelens.odds, campaign.resolve, campaign.odds):
        with pytest.raises(DicelensError, match="game"):
            call(game)
    with pytest.raises(DicelensError, match="game"):
        campaign.roll(game, [6], actor="Ada")


def test_a_held_roll_can_cross_to_another_process():
    with pytest.raises(RollHeld, match=r"^A white die is needed") as held:
        dicelens.resolve(BLAST, {"red": 4})
    assert pickle.loads(pickle.dumps(held.value)).questions == held.value.questions


def test_the_default_sets_bindings_hold_as_on_the_command_line(cli, samples):
    dicelens.teach("gems", samples / "tilted-spell.jpg", "red", bindings={"red": "aqueous"})
    cli("sets", "default", "gems")
    dice = {"red": 4, "black": 4}
    assert dicelens.resolve(Cast("Mire"), dice).name == "exact"
    assert Campaign().resolve(Cast("Mire"), dice).name == "exact"
    with pytest.raises(RollHeld):
        dicelens.resolve(Cast("Mire"), dice, dice_set="none")


def test_sheets_conditions_and_clocks_tell(campaign, cli):
    campaign.edit("condition set", character="ada", name="Limp", level="moderate")
    campaign.edit("clock set", name="Dawn", size=3)
    game = Storyteller(approach="Force", clock="dawn")
    assert campaign.odds(game, actor="Ada").details["pick_up"] == "Pick up 2 dice."
    entry = campaign.roll(game, [1, 2], actor="Ada", note="the gate")
    assert (entry["outcome"], entry["note"]) == ("failure", "the gate")
    assert campaign.state()["clocks"]["Dawn"]["left"] == 2
    assert campaign.history() == cli("history", "--campaign", "Winter", "--json").records
    assert campaign.stats() == cli("stats", "--campaign", "Winter", "--json").records
    assert campaign.undo()["undoes"] == entry["id"]
    assert campaign.state()["clocks"]["Dawn"]["left"] == 3


def test_only_a_free_choice_is_made_for_the_player(campaign):
    assert campaign.roll(BLAST, "red=4,white=4", actor="Ada")["result"]["cast"] == BLAST.spell
    with pytest.raises(DicelensError, match="waits on a choice"):
        campaign.roll(BLAST, "red=5,white=4", actor="Ada")
    campaign.resolve(BLAST, "red=5,white=4", actor="Ada", answers=Answers().choose("tilt"))
    assert (magic(campaign), len(campaign.history())) == (6, 2)


def test_a_photo_is_kept_and_not_spent_twice(campaign, samples):
    photo, tilt = samples / "tilted-spell.jpg", Answers().choose("tilt")
    entry = campaign.roll(BLAST, photo, actor="Ada", answers=tilt)
    assert (entry["source"], entry["has_picture"], magic(campaign)) == ("photo", True, 3)
    with pytest.raises(RollHeld, match="was scored"):
        campaign.roll(BLAST, str(photo), actor="Ada", answers=tilt)
    campaign.roll(BLAST, photo.read_bytes(), actor="Ada", answers=tilt.accept("repeat"))
    assert magic(campaign) == 0


def test_throws_make_a_roll_without_the_dice_that_lay_there(campaign, tmp_path):
    film = Film(Die(6, 560, 290, "blue"), fps=15).wait(0.4).throw(Die(4, 200, 110)).wait(0.6)
    film.throw(Die(3, 330, 200, "red", 55)).wait(0.6)
    throws = list(dicelens.watch(film.save(tmp_path / "two.avi")))
    with pytest.raises(RollHeld, match="takes 2 dice"):
        dicelens.resolve(ActionRoll(pool=2), throws[0])
    entry = campaign.roll(ActionRoll(pool=2), throws, actor="Ada")
    assert (entry["outcome"], entry["source"]) == ("mixed", "camera")


def test_a_file_of_a_game_may_be_given_as_a_path(tmp_path):
    (path := tmp_path / "one.toml").write_text('[pools]\na = {}\n[values]\nall = "sum(a)"')
    assert dicelens.resolve(dicelens.OwnGame(path), [6, 2]).details["values"] == {"all": 8}


@pytest.mark.parametrize("dice", ["6,4", [6, 4], {"hands": [6, 4]}])
def test_answers_take_dice_in_the_forms_that_a_roll_does(dice):
    climb = dicelens.OwnGame("climb")
    assert dicelens.resolve(climb, [5, 1, 2, 3], answers=Answers().push(dice)).name == "success"
    assert dicelens.resolve(climb, [2, 3], answers=Answers().add(dice)).name == "stuck"


def test_what_is_no_answers_is_our_error():
    with pytest.raises(DicelensError, match="will not do for answers"):
        dicelens.resolve(BLAST, {"red": 4, "white": 4}, answers="tilt")


def test_a_term_given_twice_says_that_the_last_counts():
    odds = dicelens.odds(dicelens.OwnGame("duel", term=["attack=1", "Attack=2"]))
    assert "attack 2 (given more than once: only the last counts)" in odds.details["steps"][0]


def test_the_start_of_a_name_finds_a_spell_that_is_not_known_and_a_kind_of_bane(campaign):
    campaign.edit("spells learn", character="Ada", spell="Mire")
    with pytest.raises(DicelensError, match="Ada does not know Blast of flame"):
        campaign.odds(Cast("blast"), actor="Ada")
    campaign.edit("bane set", name="The dog wakes", kind="enemies")
    assert campaign.state()["bane_kinds"] == {"The dog wakes": "Enemies close in"}
