"""A server that stops and starts again has lost nothing."""

import json
import shutil
from pathlib import Path

import pytest

from dicelens.errors import DicelensError
from dicelens.web.room import Room
from tests.table.faces import Page
from tests.web.serving import serving

FIXTURE = Path(__file__).parent.parent / "fixtures" / "page-v1.json"


def everything(table):
    views = [table.seated(seat).view | {"revision": 0} for seat in ("first", "referee")]
    names = [views[0][part]["picture"]["name"] for part in ("roll", "calibration")]
    return views, [table.get(f"/page/pictures/{name}").content for name in names]


def test_the_open_roll_the_secrets_and_the_teaching_come_back(ada):
    referee = ada.seated("referee")
    referee.act("set-secret", secret=True)
    referee.roll("dcc", "6,6")
    ada.act("use-sample", name="tilted-spell.jpg")
    ada.answer("fix-die", number=1, value=5)
    ada.act("calibrate", name="Mine")
    ada.act("use-sample", name="blast-of-flame.jpg")
    ada.act("teach", step="rename", group="red", to="ember")
    ada.act("teach", step="bind", group="ember", to="fiery")
    with serving() as again:
        assert everything(again) == everything(ada)
        assert again.answer("choose", option="tilt")["status"] == "kept"
        assert again.act("teach", step="accept")["sets"]["in_use"]["set"] == "Mine"


def test_a_file_of_version_1_opens(home):
    (home / "page").mkdir()
    shutil.copy(FIXTURE, home / "page" / "default.json")
    with serving() as table:
        view, secret_view = table.view, table.seated("referee").view
    assert (view["roll"]["status"], view["roll"]["result"]["cost"]) == ("choosing", 1)
    assert {group["name"] for group in view["calibration"]["groups"]} == {"ember", "white"}
    assert (secret_view["secret"], secret_view["intent"]["game"]) == (True, "dcc")


def test_a_file_of_version_2_opens(home):
    (home / "page").mkdir()
    shutil.copy(FIXTURE.with_name("page-v2.json"), home / "page" / "default.json")
    with serving() as table:
        view = table.view
        assert [die["value"] for die in view["roll"]["dice"]] == [6]
        stamp = view["offers"][0]["stamp"]
        roll = table.act("answer-offer", stamp=stamp, take=True)["roll"]
    assert (roll["status"], roll["result"]["cost"]) == ("choosing", 1)


def test_a_file_of_version_3_opens(home):
    (home / "page").mkdir()
    shutil.copy(FIXTURE.with_name("page-v3.json"), home / "page" / "default.json")
    room = Room()
    player, referee = Page("player", room).view, Page("referee", room).view
    assert [die["value"] for die in player["roll"]["dice"]] == [6]
    assert (player["intent"]["game"], player["referee"]) == ("dcc", False)
    assert (referee["secret"], referee["referee"], room.throws.claim) == (True, True, "every")


def test_a_tab_that_had_left_secrecy_comes_back_to_the_shared_roll(home):
    (home / "page").mkdir()
    (home / "page" / "default.json").write_text(
        json.dumps(json.loads(FIXTURE.read_text()) | {"hiding": [], "camera_for": None})
    )
    assert Page("referee").view["roll"]["status"] == "choosing"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
        ('{"version": 4}', "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(home, content, said):
    path = home / "page" / "default.json"
    path.parent.mkdir()
    path.write_text(content)
    with pytest.raises(DicelensError, match=said):
        Room()
    assert path.read_text() == content


def test_a_file_that_cannot_be_written_is_reported_and_play_goes_on(table, home):
    (home / "page").write_text("a file, where a folder should be")
    assert table.roll("dcc", "3,4")["status"] == "kept"
    assert "Cannot write" in table.view["trouble"]
