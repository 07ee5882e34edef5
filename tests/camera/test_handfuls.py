"""Which dice belong to a roll."""

from dataclasses import replace

import pytest

from dicelens.calibration.colour import naming
from dicelens.table.handfuls import Handfuls
from dicelens.table.throw import Throw
from dicelens.vision import types
from dicelens.vision.types import DieDoubt, PictureDoubt, Reading, Spot
from tests.camera.eyes import Audience
from tests.camera.film import Die, Film

A, B, C = Die(2, 200, 110), Die(5, 330, 125, "red", 55), Die(6, 470, 100, "blue", -10)
D = Die(1, 120, 270, "red")
COCKED = replace(B, doubts=(DieDoubt.COCKED,))


@pytest.fixture(autouse=True)
def unnamed(monkeypatch):
    """These dice have no appearance to name, so a roll's reading is just its sightings."""
    monkeypatch.setattr(naming, "name_dice", lambda sight, *_, **__: sight)


def table(*lying):
    return Film(*lying, fps=15).wait(0.4)


def with_(landing, **changes):
    return replace(landing, reading=replace(landing.reading, **changes))


def rolls(film, pool, **changes):
    roll = Handfuls(pool)
    for landing in Audience(film.wait(0.5)).landings:
        yield (roll := roll.add(Throw(Reading(640, 360), None, with_(landing, **changes))))


def values(roll):
    return [die.value for die in roll.reading().dice]


def test_an_empty_roll():
    assert Handfuls().reading().doubts == (PictureDoubt.NO_DICE,)


def test_spare_dice_do_not_count_and_nor_do_spare_d20s():
    d20 = types.Die.unread(Spot(600, 300, 40))
    (roll,) = rolls(table(B, D).throw(A, C), None, others=(d20,))
    assert (values(roll), roll.reading().others) == ([2, 6], ())


def test_a_second_handful_completes_the_pool():
    first, second = rolls(table(D).throw(B, C).wait(0.5).throw(A), 3)
    assert values(first) == [5, 6]
    assert values(second) == [5, 6, 2]


def test_a_rethrown_cocked_die_replaces_itself_and_keeps_its_number():
    first, second = rolls(table().throw(A, COCKED, C).wait(0.5).pick_up(COCKED).throw(D), 3)
    assert first.reading().dice[1].doubts == (DieDoubt.COCKED,)
    assert values(second) == [2, 1, 6]
    assert not any(die.doubts for die in second.reading().dice)


def test_a_cocked_die_that_is_pushed_flat_answers_its_question():
    film = table().throw(A, COCKED).wait(0.5).handle(COCKED, doubts=(), turn=10, x=B.x + 8)
    _, second = rolls(film, 2)
    assert [(die.value, die.doubts) for die in second.reading().dice] == [(2, ()), (5, ())]


def test_a_player_short_of_dice_throws_the_same_ones_again():
    _, second = rolls(table().throw(A, B).wait(0.5).pick_up(A, B).throw(C, D), 4)
    assert values(second) == [2, 5, 6, 1]


def test_throwing_the_whole_pool_again_starts_over():
    _, second = rolls(table().throw(A, COCKED).wait(0.5).pick_up(A, COCKED).throw(C, D), 2)
    assert values(second) == [6, 1]


def test_a_die_that_the_second_handful_knocks_away_counts_once():
    film = table().throw(A, B).wait(0.5).set(dice=[A]).throw(replace(B, x=420, y=280), C)
    _, second = rolls(film, 4)
    assert values(second) == [2, 5, 6]


def test_rethrowing_one_die_does_not_silence_the_rest_of_the_first_handful():
    film = table().throw(A, COCKED).wait(0.5).pick_up(COCKED).throw(D).wait(0.5).throw(C).wait(0.5)
    first, second, third = Audience(film).landings
    d20, missed = (
        (replace(types.Die.unread(Spot(600, 300, 40)), track_id=99, motion=types.Motion.THROWN),),
        (PictureDoubt.MAYBE_MISSED,),
    )
    roll = Handfuls()
    for landing in (
        with_(first, others=d20, doubts=missed),
        with_(second, others=d20),
    ):
        roll = roll.add(Throw(Reading(640, 360), None, landing))
    assert (values(roll), roll.reading().others, roll.reading().doubts) == ([2, 1], d20, missed)
    # The d20 is taken away, and the die that was missed is thrown again.
    roll = roll.add(Throw(Reading(640, 360), None, third))
    assert (values(roll), roll.reading().others, roll.reading().doubts) == ([2, 1, 6], (), ())
