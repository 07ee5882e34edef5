"""A secret roll is for the page that made it."""

import httpx
import pytest

from dicelens.web.room import Room
from tests.web.serving import eventually, next_view, serving


@pytest.fixture
def referee(table):
    seated = table.seated("referee")
    seated.act("set-secret", secret=True)
    return seated


def all_shown_to(player):
    view = player.view
    del view["revision"], view["undo"], view["roll"]["correctable"]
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

    assert player.view["undo"] is None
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
    assert table.ask("set-secret", secret=True).status_code == 400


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
            assert player.ask("set-camera", paused=False).status_code == 409
        eventually(lambda: player.view["camera"]["free"])
        assert not player.act("set-camera", paused=False)["camera"]["covered"]


def test_a_new_screen_never_takes_the_place_of_an_open_roll():
    players = Room().players
    players.set_secret("referee", True)
    players.playing("referee").seat.take_typed("red=1")
    for number in range(40):
        players.set_secret(f"tab{number}", True)
    assert players.playing("referee").seat.open
    assert (players.is_hiding("tab0"), players.is_hiding("tab39")) == (False, True)
