"""A secret roll is for the page that made it."""

import json
import re

import httpx
import pytest

from tests.web.serving import eventually, next_view, serving


@pytest.fixture
def referee(table):
    seated = table.seated("referee")
    seated.act("set-secret", secret=True)
    return seated


def all_shown_to(player):
    view = player.view
    del view["revision"]
    view["others"] = [row["roll"] for row in view["others"] if row["roll"]]
    with player.socket("/page/events", "overlay=true") as overlay:
        on_stream = next_view(overlay)
    csv = player.get("/page/history", format="csv").text
    return view, on_stream, player.history, csv, player.get("/page/stats").json()


def test_no_stage_of_a_secret_roll_shows_elsewhere(table, referee):
    player = table.seated("player")
    player.roll("dcc", "1,2")
    before = all_shown_to(player)

    roll = referee.act("use-sample", name="tilted-spell.jpg")["roll"]
    assert (roll["status"], roll["secret"]) == ("choosing", True)
    assert all_shown_to(player) == before
    assert player.ask("choose", stamp=roll["stamp"], option="cancel").status_code == 409

    entry = referee.answer("choose", option="surge")["entry"]
    assert all_shown_to(player) == before
    for name in (roll["picture"]["name"], f"{entry}.jpg"):
        assert referee.get(f"/page/pictures/{name}").status_code == 200
        assert player.get(f"/page/pictures/{name}").status_code == 404

    assert player.get(f"/page/history/{entry}").status_code == 403
    assert player.ask("undo", entry=entry).status_code == 403
    referee.act("undo", entry=entry)
    referee.act("set-secret", secret=False)
    assert all_shown_to(player) == before
    assert [entry["kind"] for entry in referee.history] == ["undo", "roll", "roll"]


def test_the_overlay_shows_no_secret_even_to_its_own_seat(referee):
    referee.roll("dcc", "6,6")
    with referee.socket("/page/events", "overlay=true") as overlay:
        assert next_view(overlay)["roll"] is None


def test_an_open_secret_roll_is_never_made_public(referee):
    referee.act("type-dice", dice="red=1,white=1")
    assert referee.ask("set-secret", secret=False).status_code == 409
    assert referee.view["secret"]


def test_only_a_seat_can_have_secrets(table):
    assert table.seated("").ask("set-secret", secret=True).status_code == 400


def test_the_camera_is_the_secret_rollers_alone_while_their_page_is_open(film):
    with serving(source=film) as table:
        referee, player = table.seated("referee"), table.seated("player")
        referee.act("set-up", game="dcc")
        referee.act("set-secret", secret=True)
        with referee.socket("/page/events") as events:
            roll = next_view(events, lambda view: view["roll"])["roll"]
            assert (roll["result"]["total"], roll["secret"]) == (8, True)
            assert referee.get("/page/camera/picture").content[:2] == b"\xff\xd8"
            with pytest.raises(httpx.ReadTimeout):
                httpx.get(f"{table.origin}/page/camera/picture", timeout=0.5, trust_env=False)
            assert player.view["roll"] is None
            assert player.history == []
            assert player.ask("my-throw", claim="next").status_code == 409
        eventually(lambda: player.view["camera"]["free"])
        assert not player.act("my-throw", claim="next")["camera"]["covered"]


def surge(seat, dice):
    seat.roll("cast", dice)
    return seat.answer("choose", option="surge")["entry"]


def test_a_secret_surge_is_in_no_other_pages_spell_log_or_export(table, referee):
    player = table.seated("player")
    surge(referee, "red=1,white=6")
    refused = player.ask("edit", edit="save-spell", terms={"name": "Stolen"})
    assert "No surge has been cast" in refused.json()["error"]
    first = surge(player, "red=2,white=2")
    surge(referee, "red=6,white=1")
    view = player.act("edit", edit="save-spell", terms={"name": "Mine"})
    assert view["state"]["spells"] == {"Mine": {"red": 2, "white": 2}}
    player.act("undo", entry=first)
    told = json.dumps(player.history) + player.get("/page/history", format="csv").text
    assert not re.search(r'(red|white|fiery|airy)"?:? [16]', told)
    view = referee.act("edit", edit="save-spell", terms={"name": "Theirs"})
    assert view["state"]["spells"]["Theirs"] == {"red": 6, "white": 1}


def test_the_referees_secrets_pass_with_the_seat_and_a_players_do_not(table, referee):
    player, heir = table.seated("player"), table.seated("heir")
    referee.act("set-referee", referee=True)
    entry = referee.roll("dcc", "6,6")["entry"]
    player.act("set-secret", secret=True)
    player.roll("dcc", "1,1")
    stamp = player.roll("dcc", "2")["stamp"]
    assert heir.history == []
    assert heir.act("set-referee", referee=True)["undo"]["entry"] == entry
    assert [each["id"] for each in heir.history] == [entry]
    for row in heir.view["others"]:
        assert row["roll"] is None
        assert heir.act("follow", number=row["number"])["following"] is None
        assert heir.ask("add-dice", stamp=stamp, dice="3").status_code == 409


def test_a_secret_roll_cannot_be_corrected_into_the_open(table, referee):
    stamp = referee.roll("dcc", "6,6")["stamp"]
    referee.act("set-secret", secret=False)
    assert referee.ask("fix-die", stamp=stamp, number=1, value=5).status_code == 409
    entry = referee.view["undo"]["entry"]
    referee.act("undo", entry=entry)
    referee.act("redo", entry=entry)
    assert (len(referee.history), table.history) == (3, [])


def test_a_secret_in_the_way_of_an_undo_is_not_described(ada, referee):
    ada.roll("cast", "red=5,white=4")
    entry = ada.answer("choose", option="tilt")["entry"]
    referee.act("set-up", actor="Ada")
    referee.roll("cast", "red=5,white=4")
    referee.answer("choose", option="tilt")
    assert "Entry 3 (a secret roll) builds on" in ada.ask("undo", entry=entry).json()["error"]
