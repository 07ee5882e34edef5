"""`cast` and `roll` on photos, and under the camera."""

import json
import shutil

import pytest
from PIL import Image

from dicelens import load_set
from dicelens.table import photos
from tests.camera.film import Die, Film
from tests.games.playing import seen


@pytest.fixture
def photo(samples):
    return samples / "tilted-spell.jpg"


@pytest.fixture
def showing(monkeypatch, tmp_path):
    """Gives a photo that reads as the dice given, so that any doubt can be put to a command."""

    def make(*dice, **more):
        path = tmp_path / "made.png"
        Image.new("RGB", (64, 48)).save(path)
        monkeypatch.setattr(photos, "name_dice", lambda *_, **__: seen(*dice, **more))
        return path

    return make


def test_a_spell_is_scored_from_a_photo(cli, photo, tmp_path):
    result = cli("cast", "Blast of flame", photo, "--draw", tmp_path, "--json").json
    assert (result["outcome"], result["cost"], result["source"]) == ("tiltable", 3, "photo")
    assert Image.open(result["drawn"]).format == "JPEG"
    assert json.dumps(result["reading"]).count("confidence") == 2


@pytest.mark.parametrize(
    ("file", "spell", "words"),
    [
        ("empty-table.jpg", "Mire", "No dice were found"),
        ("tilted-spell.jpg", "Fog bank", "A blue die is needed, and there is none"),
        ("do-anything.jpg", "Mending dew", "One blue die is needed, and there are 3"),
    ],
)
def test_a_photo_that_does_not_fit_is_a_question_and_no_result(cli, samples, file, spell, words):
    run = cli("cast", spell, samples / file, "--json")
    assert (run.status, run.json["outcome"]) == (3, None)
    assert words in run.json["questions"][0]["text"]
    assert words in run.err
    assert "cost" not in run.json


def test_a_missing_file_is_an_error(cli):
    run = cli("cast", "Mire", "nowhere.jpg", "--json")
    assert (run.status, run.out) == (1, "")
    assert "nowhere.jpg" in run.err


def test_a_copy_of_a_scored_photo_asks_before_it_spends(cli, photo, tmp_path):
    cli("character", "add", "Ada")
    copy = shutil.copyfile(photo, tmp_path / "copy.jpg")
    options = ("--as", "Ada", "--choose", "tilt")
    assert cli("cast", "Blast of flame", photo, *options).status == 0
    again = cli("cast", "Blast of flame", copy, *options)
    assert again.status == 3
    assert "--again" in again.err
    assert cli("character", "show", "Ada", "--json").json["magic"] == 3
    assert cli("cast", "Blast of flame", copy, *options, answers=["y"]).status == 0
    assert cli("character", "show", "Ada", "--json").json["magic"] == 0
    assert cli("cast", "Blast of flame", copy, *options).status == 3  # not "too little Magic"
    cli("history", 2, "--export", tmp_path / "kept.jpg")
    assert max(Image.open(tmp_path / "kept.jpg").size) <= 1280


def test_a_camera_roll_waits_for_its_second_die_and_is_stored_as_seen(cli, tmp_path):
    film = Film().wait().throw(Die(4, 200, 110, "red")).wait().throw(Die(3, 330, 200, "white"))
    film.wait().save(tmp_path / "throw.avi")
    cli("character", "add", "Ada")
    options = ("--camera", tmp_path / "throw.avi", "--as", "Ada", "--choose", "tilt", "--json")
    run = cli("cast", "Blast of flame", *options)
    assert "A white die is needed" in run.err
    assert (run.json["spent"], run.json["source"]) == (1, "camera")
    assert cli("history", 2, "--json").json["has_picture"]


def test_fixes_drops_and_typed_dice_mix(cli, showing):
    photo = showing("red 1 value", "red 2", "blue 3")
    fixes = ("--fix", "1=6", "--fix", "2=blue", "--drop", 3, "--dice", 6)
    result = cli("roll", "dad6", photo, *fixes, "--json").json
    assert [(die["colour"], die["value"]) for die in result["dice"]] == [
        *(("red", 6), ("blue", 2), (None, 6))
    ]
    assert (result["boons"], result["source"]) == (2, "corrected")


@pytest.mark.parametrize(
    ("dice", "answers", "cost"),
    [
        (["red 4 value", "white 4 colour"], ["6", "y"], 2),
        (["red 1", "red 3", "white 4"], ["3", "2"], 1),
        (["red 4", "grey 2"], ["y", "2=white"], 2),
        (["red 4"], ["1"], 3),
        (["red 4 maybe-not-a-die", "white 4"], ["n", "add red=5"], 1),
        (["red 4 cocked", "white 4"], ["drop", "4"], 0),
    ],
)
def test_a_person_answers_at_the_terminal(cli, showing, dice, answers, cost):
    assert (
        cli("cast", "Blast of flame", showing(*dice), "--json", answers=answers).json["cost"]
        == cost
    )


def test_a_set_brings_its_bindings_learns_a_fix_and_undo_takes_it_back(cli, photo):
    read = [die["colour"] for die in cli("read", photo, "--json").json["dice"]]
    names = ",".join({"red": "ruby", "white": "pearl"}[colour] for colour in read)
    assert cli("calibrate", "gems", photo, f"--names={names}").status == 0
    assert cli("sets", "bind", "gems", "ruby=fiery", "pearl=airy").status == 0
    assert cli("cast", "Blast of flame", photo, "--set", "gems", "--json").json["cost"] == 3
    cli("character", "add", "Ada")
    taught = len(load_set("gems").examples)
    run = cli("roll", "glasspunk", photo, "--set", "gems", "--fix", "1=green", "--as", "Ada")
    assert "has learnt" in run.out
    assert len(load_set("gems").examples) == taught + 1
    cli("undo")
    assert len(load_set("gems").examples) == taught


def test_a_second_players_answer_reaches_the_first_players_roll(cli, showing):
    cli("character", "add", "Ada")
    cli("character", "add", "Bo")
    cli("campaign", "bind", "red=Ada", "blue=Bo")
    photo = showing("red 2", "blue 6 cocked", "blue 1")
    both = ("--as", "Ada", "--as", "Bo", "--json")
    run = cli("roll", "glasspunk", photo, *both, answers=["red 6"])
    assert [result["outcome"] for result in run.records] == ["good", "bad"]


def test_a_wrong_answer_can_be_undone(cli, showing):
    photo = showing("red 1", "red 2")
    run = cli("roll", "dad6", photo, "--pool", 3, "--json", answers=["u", "6,6", "u", "4"])
    assert [die["value"] for die in run.json["dice"]] == [1, 2, 4]
    assert run.err.count("u to undo") == 1


def test_a_choice_that_cannot_be_paid_is_asked_anew_at_a_terminal(cli, showing):
    cli("character", "add", "Ada", "--magic", 1)
    line = ("cast", "Blast of flame", showing("red 6", "white 1"), "--as", "Ada", "--json")
    assert cli(*line, "--choose", "tilt").status == 1
    run = cli(*line, "--choose", "tilt", answers=["cancel"])
    assert "costs 5 Magic" in run.err
    assert (run.status, run.json["spent"]) == (0, 1)


def test_a_wildcard_or_folder_may_stand_for_the_one_photo(cli, showing, tmp_path):
    photo = showing("red 6")
    for argument in (tmp_path, tmp_path / "*.png"):
        assert cli("roll", "glasspunk", argument, "--json").json["outcome"] == "good"
    shutil.copy(photo, tmp_path / "other.png")
    assert "2 photos" in cli("roll", "glasspunk", tmp_path).err


def test_a_misread_die_is_corrected_in_place_of_a_choice(cli, showing):
    cli("character", "add", "Ada")
    line = ("cast", "Blast of flame", showing("red 6", "white 1"), "--as", "Ada", "--json")
    result = cli(*line, answers=["3=1", "1=5", "drop 2", "3", "tilt"]).json
    assert (result["results"], result["spent"]) == ({"red": 5, "white": 3}, 2)
    assert result["source"] == "corrected"
