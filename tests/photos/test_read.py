"""`read`, from Python and from the command line, with the real nets on the sample renders."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from rich.cells import cell_len

import dicelens
from benchmarks.scoring import judge
from dicelens import Die, DieDoubt, PictureDoubt, Reading, Spot
from dicelens.cli.output import console
from dicelens.cli.readings import reading_lines, reading_summary, reading_table
from dicelens.vision.detect.detector import see
from dicelens.vision.io.photo import open_photo
from dicelens.vision.types import Marks
from tests.photos.formats import FORMATS, saved, turned
from training.labels import labelled_photos

SAMPLE = "blast-of-flame.jpg"


@pytest.fixture(scope="module")
def truth(samples):
    return next(truth for truth in labelled_photos(samples) if truth.path.name == SAMPLE)


@pytest.fixture(scope="module")
def picture(truth):
    image = Image.fromarray(open_photo(truth.path))
    image.thumbnail((800, 800))
    return image


@pytest.fixture
def roll(truth, tmp_path, monkeypatch):
    """The sample, as roll.jpg in an empty current folder."""
    monkeypatch.chdir(tmp_path)
    return shutil.copy(truth.path, "roll.jpg")


def assert_right(truth, reading):
    verdict = judge(truth, reading)
    assert (verdict.exact, verdict.miscoloured) == (True, [])


def test_a_path_bytes_and_an_array_read_alike(truth):
    reading = dicelens.read(truth.path)
    assert_right(truth, reading)
    assert reading.file == str(truth.path)
    for photo in (truth.path.read_bytes(), open_photo(truth.path)):
        assert dicelens.read(photo).to_json() == reading.to_json() | {"file": None}


@pytest.mark.parametrize(
    "name", ["exif-5", "cmyk", "display-p3", "png-palette", "webp", "avif", "heif"]
)
def test_formats_that_alter_pixels_read_the_same(name, truth, picture):
    assert_right(truth, dicelens.read(FORMATS[name](picture)))


def test_a_reduced_photo_is_reported_in_its_full_size(truth, monkeypatch):
    monkeypatch.setattr(
        "dicelens.vision.io.photo.MOST_PIXELS_KEPT", truth.width * truth.height // 2
    )
    reading = dicelens.read(truth.path)
    assert (reading.width, reading.height) == (truth.width, truth.height)
    assert_right(truth, reading)


def test_large_dice_need_only_the_reduced_photo_and_small_ones_are_still_read(truth, monkeypatch):
    looked_at = []

    def spy(image_rgb, **options):
        looked_at.append(image_rgb.shape[1])
        return see(image_rgb, **options)

    monkeypatch.setattr("dicelens.vision.detect.detector.see", spy)
    sample, dice = Image.open(truth.path), dicelens.read(truth.path).dice
    small = Image.new("RGB", (2640, 1650), sample.getpixel((0, 0)))
    shrink = dice[0].size / 28
    small.paste(sample.resize((round(sample.width / shrink), round(sample.height / shrink))))
    for photo, widths, scale in [
        (sample.resize(small.size), [1320], small.width / sample.width),
        (small, [1320, 2640], 1 / shrink),
    ]:
        looked_at.clear()
        found = dicelens.read(turned(photo, 6)).dice
        assert looked_at == widths
        assert [die.value for die in found] == [die.value for die in dice]
        assert found[1].x == pytest.approx(dice[1].x * scale, abs=found[1].size / 5)


def test_a_drawing_too_wide_for_jpeg_says_so_and_the_batch_goes_on(cli, roll):
    Image.new("RGB", (65_501, 2)).save("wide.png")
    wide, usual = cli("read", "wide.png", roll, "--draw", "drawn", "--fast", "--json").records
    assert "at most 65,500 pixels wide" in wide["error"]
    assert "drawn" in usual


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_greyscale_photo_gives_values_and_doubts_every_colour(mode, truth, picture):
    reading = dicelens.read(saved(picture.convert("L"), mode=mode))
    assert judge(truth, reading).exact
    assert all(DieDoubt.COLOUR in die.doubts for die in reading.dice)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (300, 400)])
def test_a_blank_picture_of_any_shape_has_no_dice(shape, fast):
    reading = dicelens.read(np.full((*shape, 3), 140, np.uint8), fast=fast)
    assert (reading.height, reading.width, reading.dice) == (*shape, ())
    assert PictureDoubt.NO_DICE in reading.doubts


@pytest.mark.parametrize(
    "photo", [None, np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8)]
)
def test_what_is_no_picture_is_our_error(photo):
    with pytest.raises(dicelens.DicelensError, match="Give"):
        dicelens.read(photo)


def test_a_batch_goes_on_past_bad_files_in_order(cli, roll, tmp_path):
    (tmp_path / "empty.jpg").touch()
    run = cli("read", "empty.jpg", "*.png", "ro*", "missing.jpg", "--json")
    assert run.status == 1
    assert [line["file"] for line in run.records] == ["empty.jpg", "*.png", roll, "missing.jpg"]
    assert [list(line) == ["file", "error"] for line in run.records] == [True, True, False, True]
    assert run.records[2] == dicelens.read(roll).to_json()
    assert len(run.err.splitlines()) == 3


def test_people_get_a_numbered_table(cli, roll):
    run, dice = cli("read", roll), dicelens.read(roll).dice
    heading, _, _, *rows = run.out.splitlines()
    assert (run.status, run.err) == (0, "")
    assert heading == f"roll.jpg: {len(dice)} dice, total {sum(die.value for die in dice)}"
    assert [row.split()[:3] for row in rows[: len(dice)]] == [
        [str(number), die.colour, str(die.value)] for number, die in enumerate(dice, 1)
    ]


def test_every_doubt_is_put_in_words_and_names_stay_text(capsys):
    die = Die(9, 9, 40, 4, "[bold]red\x1b", 0.5, tuple(DieDoubt))
    console().print(reading_table(Reading(99, 99, (die,), (Spot(1, 1, 9),), tuple(PictureDoubt))))
    printed = " ".join(capsys.readouterr().out.split())
    for words in (r"[bold]red\x1b", "unsure of the value", "too dark", "not read; type it"):
        assert words in printed


def test_numeral_and_unread_dice_are_numbered_on_with_their_shapes(capsys):
    pips, unread = Die(9, 9, 40, 4, "red"), Die.unread(Spot(1, 1, 9))
    d8 = Die(9, 9, 40, 7, "blue", doubts=(DieDoubt.SIDES,), sides=8, marks=Marks.NUMERALS)
    tens = Die(9, 9, 40, 0, "green", sides=100, marks=Marks.NUMERALS)
    reading = Reading(99, 99, (pips,), (d8, tens, unread))
    console().print(reading_table(reading))
    assert [" ".join(row.split()) for row in capsys.readouterr().out.splitlines()[2:]] == [
        "1 red d6 4",
        "2 blue d8 7 unsure of the shape",
        "3 green d% 00",
        "4 ? not read; type it",
        "Move the camera closer.",
    ]
    assert reading_summary(reading) == "4 dice (1 not read), total 11 without it"
    assert reading_summary(Reading(99, 99, (), (d8, tens))) == "2 dice, total 7"
    assert reading_summary(Reading(99, 99, (), (unread,))) == "1 die, not read"


def test_columns_line_up_under_wide_letters():
    lines = reading_lines(Reading(99, 99, (Die(9, 9, 40, 4, "深紅色色"), Die(9, 9, 40, 2, "red"))))
    assert len({cell_len(text) for text, _ in (lines[0], *lines[2:])}) == 1


def test_a_plain_read_imports_nothing_slow_that_it_does_not_need(roll, samples):
    slow = {"rich", "sklearn", "pydantic", "concurrent.futures", "PIL.PngImagePlugin"}
    script = "import sys; from dicelens.cli.app import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "read", str(Path(roll).resolve())]
    done = subprocess.run(command, cwd=samples.parent, capture_output=True, text=True, check=True)
    assert "2 dice, total 8" in done.stdout
    assert not slow & set(done.stdout.split())


def test_drawings_overwrite_neither_a_photo_nor_each_other(cli, roll, tmp_path, picture):
    picture.save("roll.png")
    original = saved(picture)
    (tmp_path / "roll-dice.jpg").write_bytes(original)
    run = cli("read", ".", "--draw", ".", "--fast", "--json")
    drawn = [line["drawn"] for line in run.records]
    assert drawn == ["roll-dice-dice.jpg", "roll-dice-2.jpg", "roll-dice-3.jpg"]
    assert (tmp_path / "roll-dice.jpg").read_bytes() == original
    assert np.abs(open_photo(drawn[2]).astype(int) - np.asarray(picture)).max() > 100


def test_an_unknown_set_is_one_message_before_any_reading(cli, roll):
    run = cli("read", roll, roll, "--set", "nope", "--json")
    assert (run.status, run.out, len(run.err.splitlines())) == (1, "", 1)


def test_a_batch_at_a_terminal_shows_progress_and_keeps_stdout_clean(cli, roll, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    run = cli("read", roll, roll, "--fast", "--json")
    assert len(run.records) == 2
    assert "1/2" in run.err
