"""A die corrected in a stored roll: the log keeps its close-up, and the set learns its logo."""

import json
import shutil
from pathlib import Path

import pytest

import dicelens
from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.faces.recognition import read_face
from dicelens.calibration.sets import store
from dicelens.campaign.log import CampaignLog
from dicelens.vision.detect.close_up import from_png
from dicelens.vision.types import DieDoubt, Marks
from tests.colours.logos import seen, throw, unread
from tests.colours.painted import taught
from training.labels import labelled_photos
from training.photos import load_photos

FIXTURES = Path(__file__).parent.parent / "fixtures"
D20 = {"sides": 20, "marks": Marks.NUMERALS}


@pytest.fixture
def mine(campaign):
    store.save_set(dice_set := taught("blue", "red"))
    store.make_default(dice_set.name)
    return dice_set.name


def roll(*dice, fixes, game=None):
    answers = dicelens.Answers().correct(fixes)
    reading = name_dice(throw(*dice))
    dicelens.Campaign().roll(game or dicelens.ActionRoll(), reading, actor="Ada", answers=answers)


def reads(set_name, die):
    die = read_face(die, dicelens.load_set(set_name).faces)
    return die.value, DieDoubt.VALUE in die.doubts


def test_a_corrected_logo_is_read_until_its_roll_is_undone(mine, campaign):
    again = seen("anchor", turn=130, slant=25, colour="red")
    roll(seen(4, 4, ()), seen("anchor"), fixes=["2=1"])
    assert reads(mine, again) == (1, False)
    campaign.undo()
    assert reads(mine, again) == (6, True)
    assert CampaignLog().corrected_dice() == []


def test_the_logo_of_a_d20_is_learnt_from_a_roll(mine):
    check = dicelens.AbilityCheck(raises=4)
    roll(seen(4, 4, ()), seen("bolt", 1, **D20), fixes=["2=20"], game=check)
    assert reads(mine, seen("bolt", 7, turn=70, **D20)) == (20, False)


@pytest.mark.parametrize("doubts", [(), (DieDoubt.VALUE,)])
def test_a_slip_of_the_finger_leaves_plain_pips_as_they_are(mine, doubts):
    roll(seen(4, 4, doubts), fixes=["1=5"])
    assert dicelens.load_set(mine).faces == ()


def test_the_export_is_what_the_benchmark_and_training_read(campaign, cli, tmp_path):
    dice = seen(4, 4, ()), seen("anchor"), seen(2, 2, ()), unread("bolt", colour="red")
    roll(*dice, fixes=["2=1", "3=green", "4=6"])
    assert [from_png(die.png) for _, die in CampaignLog().corrected_dice()] == [
        die.crop for die in dice[1:]
    ]
    folder = tmp_path / "photos" / "mine"
    assert cli("corrections", folder, "--json").json["dice"] == 3
    pipped = [(die.value, die.colour) for each in labelled_photos(folder) for die in each.dice]
    assert pipped == [(1, "blue"), (2, "green")]
    (other,) = json.loads((folder / "labels.json").read_text())["photos"][2]["others"]
    assert (other["sides"], other["value"]) == (6, 6)
    assert [photo.dice[0][3] for photo in load_photos([folder.parent])][:2] == [1, 2]
    assert not any(photo.fully_labelled for photo in load_photos([folder.parent]))
    assert "--overwrite" in cli("corrections", folder).err


@pytest.mark.parametrize(("version", "count"), [(1, 0), (2, 2)])
def test_a_campaign_of_each_version_keeps_further_corrections(home, cli, tmp_path, version, count):
    (home / "campaigns").mkdir()
    shutil.copy(FIXTURES / f"campaign-v{version}.sqlite3", home / "campaigns" / "default.sqlite3")
    assert cli("corrections", tmp_path / "before", "--json").json["dice"] == count
    answers, reading = dicelens.Answers().fix(1, 1), name_dice(throw(seen("anchor")))
    dicelens.Campaign().roll(dicelens.ActionRoll(), reading, actor="Zoë", answers=answers)
    assert cli("corrections", tmp_path / "after", "--json").json["dice"] == count + 1
