"""A throw is read or asked about, however faint its dice, brief its rest or rare its frames."""

import pytest

from dicelens.vision.types import DieDoubt
from tests.camera.eyes import Audience
from tests.camera.film import Die, Film

A, B, C = Die(2, 200, 110), Die(5, 330, 200, "red", 55), Die(6, 470, 100, "blue", -10)


@pytest.mark.parametrize("thrown", [(B,), (A, B, C)])
def test_the_full_nets_read_what_the_live_ones_miss(thrown):
    audience = Audience(Film().wait(0.3).throw(*thrown).wait(), blind=[B])
    assert audience.throws == [([die.value for die in thrown], [])]
    assert not audience.landings[0].reading.doubts


def test_a_lone_die_that_no_net_finds_is_a_question():
    audience = Audience(Film().wait(0.3).throw(B).wait(1), fault=lambda *_: [])
    ((die,),) = (landing.reading.all_dice for landing in audience.landings)
    assert (die.value, die.moved) == (None, True)
    assert DieDoubt.MAYBE_NOT_A_DIE in die.doubts


@pytest.mark.parametrize("fps", [10, 30])
@pytest.mark.parametrize("hovering", [False, True])
def test_dice_that_rest_for_half_a_second_count(fps, hovering):
    film = Film(fps=fps).wait(0.3)
    if hovering:
        film.reach(400, 340)
    film.throw(A, B).wait(0.2).pick_up(B, A).wait(0.5)
    assert Audience(film).throws == [([2, 5], [])]


def test_dice_that_are_swept_off_after_half_a_second_count():
    film = Film().wait(0.3).reach(480, 330).throw(A, B).reach(470, 250, 0.4)
    film.reach(260, 170, 0.2).set(dice=[]).withdraw().throw(C).wait()
    assert Audience(film).throws == [([2, 5], []), ([6], [])]


@pytest.mark.parametrize("gap_s", [0.2, 0.5])
def test_a_camera_of_few_frames_loses_no_throw(gap_s):
    film = Film().wait(1).throw(A, B).wait(1.5).pick_up(A, B).throw(C).wait(1.5)
    assert Audience(film, gap_s=lambda _: gap_s).throws == [([2, 5], []), ([6], [])]
