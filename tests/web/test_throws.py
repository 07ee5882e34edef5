"""What the room makes of the camera's throws."""

import pytest

import dicelens
from dicelens.web.roll_actions import Choose, FixDie, SetUp
from dicelens.web.roll_view import roll_view
from dicelens.web.room import Room
from dicelens.web.seat_actions import SetCamera
from tests.camera.film import Die, Film


@pytest.fixture(scope="module")
def throws(tmp_path_factory):
    """A red 6 lands beside a spare die, then a white 3, then a blue 2."""
    film = Film(Die(1, 560, 60, "red")).wait()
    for die in (Die(6, 400, 110, "red"), Die(3, 300, 200, "white"), Die(2, 180, 280, "blue")):
        film.throw(die).wait(3)
    video = film.save(tmp_path_factory.mktemp("film") / "throws.avi")
    return list(dicelens.watch(video, dice_set="none"))


def shown(room):
    roll = roll_view(room, "")
    return roll and (roll["status"], [(die["colour"], die["value"]) for die in roll["dice"]])


def do(room, kind, action, **details):
    if "stamp" in kind.model_fields:
        details["stamp"] = roll_view(room, "")["stamp"]
    kind(action=action, **details).perform(room, "")


def test_handfuls_add_up_and_then_the_reading_is_frozen(throws):
    room = Room()
    room.take_throw(throws[0])
    assert shown(room) == ("asking", [("red", 6)])
    do(room, FixDie, "fix-die", number=1, value=5)
    room.take_throw(throws[1])
    room.take_throw(throws[2])
    assert shown(room) == ("choosing", [("red", 5), ("white", 3)])
    do(room, Choose, "choose", option="tilt")
    assert room.table.campaign.history()[0].result["spent"] == 2


def test_a_pool_is_completed_after_a_restart(throws):
    Room().take_throw(throws[0])
    room = Room()
    room.take_throw(throws[1])
    assert shown(room) == ("choosing", [("white", 3), ("red", 6)])


def test_each_throw_is_a_roll_with_no_hand_on_the_keyboard(throws):
    room = Room()
    do(room, SetUp, "set-up", game="glasspunk")
    for throw in throws:
        room.take_throw(throw)
    log = [(e.result["outcome"], e.source, e.has_picture) for e in room.table.campaign.entries()]
    assert log == [("good", "camera", True), ("bad", "camera", True), ("bad", "camera", True)]


def test_a_paused_camera_counts_nothing(throws):
    room = Room()
    do(room, SetCamera, "set-camera", paused=True)
    room.take_throw(throws[0])
    assert shown(room) is None


def test_a_throw_leaves_a_held_photo_alone(throws, samples):
    room = Room()
    room.take_photo("", (samples / "storyteller.jpg").read_bytes())
    before = shown(room)
    room.take_throw(throws[0])
    assert shown(room) == before
