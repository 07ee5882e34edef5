"""`calibrate`, `sets` and the Python names, on the sample renders and with the real nets."""

import json
import shlex
import shutil

import cv2
import pytest
from PIL import Image

import dicelens
from benchmarks.scoring import judge
from tests.colours.test_set_files import FIXTURE
from training.labels import labelled_photos

EIGHT = ["black", "blue", "green", "orange", "purple", "red", "white", "yellow"]


@pytest.fixture
def photo(samples):
    return samples / "set-to-teach.jpg"


@pytest.fixture
def again(samples):
    return samples / "set-thrown-again.jpg"


def true_colours(path):
    """In the order in which the product numbers the dice."""
    (truth,) = [each for each in labelled_photos(path.parent) if each.path == path]
    reading = dicelens.read(path, dice_set="none")
    pairs = dict(judge(truth, reading).pairs)
    return [pairs[die].colour for die in reading.dice]


def colours(record):
    return [die["colour"] + "?" * ("colour" in die["doubts"]) for die in record["dice"]]


def test_one_photo_teaches_the_names_for_another(cli, photo, again, tmp_path):
    names = ["-" if colour == "green" else f"[b]{colour}" for colour in true_colours(photo)]
    options = "--bind", "[B]red=fiery", "--default", "--draw", tmp_path, "--json"
    taught = cli("calibrate", "mine", photo, f"--names={', '.join(names)}", *options).json
    assert (len(taught["colours"]), len(taught["pairs"]), taught["warnings"]) == (7, 21, [])
    assert Image.open(taught["drawn"]).width > 1000
    assert dicelens.load_set("mine").bindings == {"[b]red": "fiery"}
    for seen, true in zip(
        colours(cli("read", again, "--json").json), true_colours(again), strict=True
    ):
        assert seen.endswith("?") if true == "green" else seen == f"[b]{true}"
    assert "[b]red" in cli("sets", "show", "mine").out


def test_from_python_a_single_name_covers_all_and_a_second_call_adds(photo, again):
    assert dicelens.teach("mine", photo, "ours").colours == ("ours",)
    dice_set = dicelens.teach("mine", again.read_bytes(), ["OURS"], bindings={"ours": "helper"})
    assert (len(dice_set.examples), dice_set.bindings) == (16, {"ours": "helper"})
    assert dice_set == dicelens.load_set("mine")


@pytest.mark.parametrize(
    ("picture", "options", "status", "message"),
    [
        ("set-to-teach.jpg", ["--names=a,b"], 1, "names (2) is not the number of dice seen (8)"),
        ("set-to-teach.jpg", ["--names=-"], 1, "Every die is skipped"),
        ("set-to-teach.jpg", ["--names="], 1, "has no name"),
        ("set-to-teach.jpg", ["--names=ruby", "--bind", "rubi=fiery"], 1, 'Did you mean "ruby"'),
        ("set-to-teach.jpg", ["--names=ruby", "--bind", "ruby=firey"], 1, 'Did you mean "fiery"'),
        ("set-to-teach.jpg", ["--values=six"], 1, "'six' is no value"),
        ("set-to-teach.jpg", ["--values=7"], 1, "Die 1 cannot show 7 as a d6"),
        ("set-to-teach.jpg", ["--values=-,-"], 1, "values (2) is not the number of dice"),
        ("set-to-teach.jpg", ["--bind", "ruby"], 2, "is no binding"),
        ("set-to-teach.jpg", ["--camera", "0"], 2, "either a PHOTO or --camera"),
        ("empty-table.jpg", ["--names=a"], 1, "No dice"),
        ("missing.jpg", [], 1, "no such file"),
    ],
)
def test_bad_input_teaches_nothing(cli, samples, picture, options, status, message):
    run = cli("calibrate", "mine", samples / picture, *options)
    assert (run.status, message in run.err) == (status, True), run
    assert cli("sets", "--json").records == []


def test_with_no_terminal_the_proposal_is_shown_and_not_stored(cli, photo):
    run = cli("calibrate", "mine", photo, "--json")
    assert run.status == 3
    assert [group["name"] for group in run.json["groups"]] == true_colours(photo)
    assert cli("sets", "--json").records == []


def test_a_person_mends_the_groups_and_adds_a_second_photo(cli, photo, again):
    first, second, third, fourth, *rest = true_colours(photo)
    changes = ["a = Sea glass", "bind A aqueous", "merge B C", "skip D", "split B 2", "2=second"]
    slips = ["Z=x", "skip 99", "dance", "?"]
    typed = [*changes, *slips, "", "missing.jpg", f"'{again}'", "", ""]
    run = cli("calibrate", "mine", photo, "--json", answers=typed)
    assert run.status == 0, run
    assert run.err.count("Error:") == 4
    examples = {swatch["name"]: swatch["examples"] for swatch in run.json["colours"]}
    assert examples == dict.fromkeys(["Sea glass", "second", third, *rest], 2) | {fourth: 1}
    assert dicelens.load_set("mine").bindings == {"Sea glass": "aqueous"}
    assert not {first, second} & set(examples)


def test_the_advice_without_a_terminal_can_be_typed_back(cli, photo):
    name = 'red, "ours" at $5'
    dicelens.teach("mine", photo, name)
    option = shlex.split(cli("calibrate", "mine", photo).err.split(" or add ")[1])
    (swatch,) = cli("calibrate", "mine", photo, *option, "--json").json["colours"]
    assert (swatch["name"], swatch["examples"]) == (name, 16)


def test_changes_are_understood_as_people_write_them(cli, photo):
    typed = [
        "rename A to sea", "Rename 2 a=b", "3, 4 = pair", "merge E into A", "skip 6 G",
        "bind a to fire", "bind C=helper", "bind B aqueus", "bind B", "h=-", "", "",
    ]  # fmt: skip
    run = cli("calibrate", "mine", photo, answers=typed)
    assert (run.status, run.err.count("Error:")) == (0, 1), run
    assert run.err.count('Did you mean "aqueous"?') == 1
    mine = dicelens.load_set("mine")
    assert [each.name for each in mine.examples] == ["sea", "a=b", "pair", "pair", "sea"]
    assert mine.bindings == {"sea": "fire", "pair": "helper"}


def test_a_change_that_fails_halfway_changes_nothing(cli, photo):
    run = cli("calibrate", "mine", photo, answers=["skip 1 99", "2,99=x", "undo", "", ""])
    assert (run.err.count("no die 99"), "nothing to take back" in run.err) == (2, True)
    assert list(dicelens.load_set("mine").colours) == true_colours(photo)


@pytest.mark.parametrize(("answer", "lessons"), [("n", 2), ("y", 1)])
def test_undo_takes_back_a_change_first_and_a_lesson_only_on_a_yes(cli, photo, answer, lessons):
    dicelens.teach("mine", photo, "ours")
    run = cli("calibrate", "mine", photo, answers=["A=slip", "undo", "undo", "y", answer, "", ""])
    assert run.err.count("Take back the teaching of 8 dice (ours)?") == 1
    assert run.err.count("removes the set. Go on?") == 1
    mine = dicelens.load_set("mine")
    assert (len(mine.lessons), mine.colours) == (lessons, ("ours",))


def test_a_set_taught_with_earlier_nets_names_dice_with_these(cli, again):
    """Never teach this fixture again: it stands for the sets that players have stored."""
    cli("sets", "import", FIXTURE.with_name("dice-set-1-seen.json"), "--name", "old")
    named = colours(cli("read", again, "--set", "old", "--json").json)
    assert [name.rstrip("?") for name in named] == true_colours(again)
    assert "".join(named).count("?") <= 1


def test_dropping_every_throw_makes_no_set(cli, photo):
    run = cli("calibrate", "mine", photo, answers=["drop", ""])
    assert (run.status, "Nothing was taught" in run.err) == (1, True)


def test_a_throw_under_the_camera_is_taught(cli, photo, tmp_path):
    picture = cv2.imread(str(photo))
    picture = cv2.resize(picture, (960, 960 * len(picture) // picture.shape[1] // 2 * 2))
    video = tmp_path / "throw.avi"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 15, picture.shape[1::-1])
    empty = cv2.medianBlur(picture, 201)
    sliding = [
        cv2.warpAffine(
            picture,
            cv2.getRotationMatrix2D((0, 0), n, 1),
            picture.shape[1::-1],
            borderMode=cv2.BORDER_REFLECT,
        )
        for n in (16, 12, 8, 4)
    ]
    for frame in [empty] * 12 + sliding + [picture] * 15:
        writer.write(frame)
    writer.release()
    run = cli("calibrate", "mine", "--camera", video, answers=["", "n"])
    assert run.status == 0, run
    assert sorted(dicelens.load_set("mine").colours) == EIGHT


def test_a_greyscale_photo_gives_values_doubts_colours_and_teaches_nothing(cli, photo, tmp_path):
    grey = tmp_path / "grey.jpg"
    Image.open(photo).convert("L").save(grey)
    seen, in_colour = cli("read", grey, photo, "--json").records
    values = [sorted(die["value"] for die in record["dice"]) for record in (seen, in_colour)]
    assert values[0] == values[1]
    assert all(name.endswith("?") for name in colours(seen))
    assert "greyscale" in cli("calibrate", "mine", grey, "--names=a").err


def test_a_set_is_imported_bound_exported_undone_and_removed(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("sets", "import", FIXTURE, "--name", "mine", "--json").json["set"] == "mine"
    assert cli("sets", "default", "MINE", "--json").json == {"default": "mine"}
    assert cli("sets", "bind", "mine", "rubí=", "sea=aqueous", "--json").json["bindings"] == {
        "sea": "aqueous"
    }
    assert cli("sets", "export", "mine").status == 0
    assert "already exists" in cli("sets", "export", "mine").err
    assert len(json.loads((tmp_path / "mine.json").read_bytes())["lessons"]) == 3
    assert "Took back the binding" in cli("sets", "undo", "mine").out
    correction = cli("sets", "show", "mine", "--json").json["lessons"][1]["id"]
    assert cli("sets", "undo", "mine", correction, "--json").json["colours"] == ["rubí", "sea"]
    assert cli("sets").out == "mine (default): rubí, sea\n"
    kept = cli("sets", "remove", "mine", "--json").json["file"]
    assert cli("sets", "list", "--json").records == []
    assert "2 colours" in cli("sets", "import", kept).out


def test_the_list_goes_on_past_a_damaged_set(cli, home):
    (home / "sets").mkdir()
    (home / "sets" / "broken.json").write_text("{")
    shutil.copy(FIXTURE, home / "sets" / "whole.json")
    broken, whole = cli("sets", "--json").records
    assert "damaged" in broken["error"]
    assert whole == {"set": "whole", "default": False, "colours": ["rubí", "sea", "bone"]}


@pytest.mark.parametrize(("answers", "status"), [(["n"], 0), (None, 3)])
def test_a_contradiction_that_is_not_insisted_on_teaches_nothing(cli, samples, answers, status):
    photo = samples / "do-anything.jpg"
    run = cli("calibrate", "slip", photo, "--values=1,-,-,-,-", answers=answers)
    assert "read beyond doubt as 2, not 1" in run.err
    assert (run.status, "Nothing was taught." in run.err) == (status, True)
    assert cli("sets", "list", "--json").records == []
