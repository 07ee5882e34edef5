"""A whole data folder, as the first release left it in mid-evening, opens with nothing lost."""

import shutil
from pathlib import Path

import pytest

import dicelens
from tests.web.serving import serving

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(autouse=True)
def old_folder(home):
    shutil.copytree(FIXTURES / "home-v1", home, dirs_exist_ok=True)


def faces(roll):
    return [(die["colour"], die["value"]) for die in roll["dice"]]


def test_the_campaign_the_set_and_the_books(cli):
    campaign = dicelens.Campaign()
    assert (campaign.name, list(campaign.state()["clocks"])) == ("Winter", ["Guards"])
    assert campaign.history()[4]["dice"][0]["read_as"] == "pearl 3"
    assert "Éclair" in [spell["name"] for spell in campaign.spells()]
    assert dicelens.resolve(dicelens.Oracle("weather"), "grey=2,sea green=1").name == "Café; Rope"
    assert dicelens.load_set("Gems").bindings == {"ruby": "fiery", "pearl": "airy"}
    assert "green" in dicelens.load_set("Gems").colours
    for _ in range(3):
        cli("undo")
    assert "green" not in dicelens.load_set("Gems").colours


@pytest.mark.parametrize("restarts", [0, 1])
def test_the_page_plays_on(restarts):
    for _ in range(restarts):
        with serving() as table:
            table.act("set-up")  # saves it in the newest format
    with serving() as table:
        view, referee = table.view, table.seated("referee")
        assert faces(view["roll"]) == [("pearl", 3), ("ruby", 5)]
        assert view["roll"]["stamp"] == "8a4a28cef87b"
        assert view["sets"]["in_use"]["set"] == "Gems"
        assert table.get("/page/pictures/92ce2996866bd15c1fb8.jpg").content[:2] == b"\xff\xd8"
        assert [len(each.history) for each in (table, referee)] == [5, 7]

        assert (referee.view["secret"], referee.view["intent"]["game"]) == (True, "bane")
        intent = referee.act("undo", entry=7)["intent"]
        assert (intent["game"], intent["terms"]) == ("dad6", {"difficulty": 2})

        table.answer("accept", question="repeat")
        roll = table.answer("choose", option="tilt")
        assert (roll["result"]["spent"], roll["note"]) == (2, "the gate")
        assert table.view["state"]["characters"]["Ada"]["inventory"] == []
        assert table.act("set-up", game="dcc")["intent"]["terms"] == {"modifier": 2}

        table.act("teach", step="accept")
        assert dicelens.load_set("Mine").bindings == {"ember": "fiery"}


def test_the_phones_token_still_lets_them_in():
    with serving(lan=True) as table:
        assert table.server.token == "tITZVi2HGY6Qw88HvLOIaA"
