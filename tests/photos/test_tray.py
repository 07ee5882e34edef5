"""`--tray` on a photo, wherever one can be given."""

import numpy as np
import pytest
from PIL import Image

from tests.web.serving import serving

LEFT = "0,0,50,100"


@pytest.fixture
def photo(samples):
    return samples / "do-anything.jpg"


@pytest.fixture
def on_the_left(cli, photo):
    whole = cli("read", photo, "--json").json
    left = [die for die in whole["dice"] if die["x"] < whole["width"] / 2]
    assert 0 < len(left) < len(whole["dice"])
    return left


def values(record):
    return [die["value"] for die in record["dice"]]


def test_read_keeps_the_dice_inside_and_shades_the_rest(cli, photo, on_the_left, tmp_path):
    assert (
        cli("read", photo, "--tray", LEFT, "--draw", tmp_path, "--json").json["dice"] == on_the_left
    )
    drawn, plain = (np.array(Image.open(path)) for path in (next(tmp_path.iterdir()), photo))
    assert drawn[:, :20].mean() == pytest.approx(plain[:, :20].mean(), rel=0.1)
    assert drawn[:, -20:].mean() < plain[:, -20:].mean() / 2


def test_an_empty_tray_has_no_dice_and_a_bad_one_is_refused(cli, photo):
    assert cli("read", photo, "--tray", "0,0,5,5", "--json").json["doubts"] == ["no-dice"]
    refused = cli("read", photo, photo, "--tray", "5,5")
    assert (refused.status, refused.err.count("not a tray area")) == (1, 1)
    assert cli("roll", "dcc", "--dice", "3,4", "--tray", LEFT).status == 2


def test_a_roll_and_a_lesson_count_the_same_dice(cli, photo, on_the_left):
    rolled = cli("roll", "glasspunk", photo, "--tray", LEFT, "--json").json
    assert values(rolled) == [die["value"] for die in on_the_left]
    names = "--names=" + ",".join(["ember"] * len(on_the_left))
    assert cli("calibrate", "mine", photo, names).status != 0
    assert cli("calibrate", "mine", photo, names, "--tray", LEFT).status == 0


def test_the_page_holds_photos_to_it_but_not_samples(photo, on_the_left):
    with serving(tray=LEFT) as table:
        table.act("set-up", game="glasspunk")
        assert values(table.upload(photo).json()["roll"]) == [die["value"] for die in on_the_left]
        assert len(table.act("use-sample", name=photo.name)["roll"]["dice"]) > len(on_the_left)
