"""What is a throw and what is not, on films composed from rendered dice."""

from dataclasses import replace

import pytest

from dicelens.vision.types import DieDoubt, PictureDoubt
from tests.camera.eyes import Audience
from tests.camera.film import Die, Film

A, B, C = Die(2, 200, 110), Die(5, 330, 200, "red", 55), Die(6, 470, 100, "blue", -10)
ALL = ([2, 5, 6], [])


def elsewhere(die):
    return replace(die, x=die.x + 70, y=die.y + 90, turn=die.turn + 35)


def nothing_happens(film):
    return film().wait(), []


def one_throw(film):
    return film().wait().throw(A, B, C).wait(2), [ALL]


def the_film_starts_in_mid_throw(film):
    return film().throw(A, B, C).wait(), [ALL]


def the_film_ends_as_the_dice_stop(film):
    return film().wait().throw(A, B, C).wait(0.25), [ALL]


def the_same_values_again(film):
    made = film().wait().throw(A, B, C).wait().pick_up(A, B, C)
    return made.throw(*map(elsewhere, (A, B, C))).wait(), [ALL, ALL]


def the_same_values_on_the_same_spots(film):
    made = film().wait().throw(A, B, C).wait().pick_up(A, B, C).wait(0.3)
    return made.throw(A, B, C).wait(), [ALL, ALL]


def a_cut_between_two_throws(film):
    made = film().wait().throw(A).wait().set(dice=[]).wait(0.15)
    return made.throw(A).wait(), [([2], []), ([2], [])]


def dice_lie_there_at_the_start(film):
    return film(A, B, C).wait(1.5), []


def a_hand_passes_over(film):
    return film(A, B, C).wait().reach(180, 100).reach(500, 110).withdraw().wait(), []


def a_hand_passes_before_the_first_look(film):
    return film(A, B, C).reach(180, 100).reach(500, 110).withdraw().wait(), []


def a_hand_rests_on_a_die(film):
    return film(A, B, C).wait().reach(B.x, B.y).wait(3.5).withdraw().wait(), []


def some_dice_are_picked_up(film):
    return film().wait().throw(A, B, C).wait().pick_up(A).wait().pick_up(C).wait(), [ALL]


def picking_one_up_nudges_another(film):
    made = film(A, B, C).wait().reach(A.x, A.y).reach(B.x, B.y)
    return made.set(dice=[replace(B, x=B.x + 25, turn=75), C]).withdraw().wait(), []


def the_light_changes(film):
    made = film(A, B, C).wait().set(light=(0.45, 0.6, 0.8)).wait().set(light=(1.2, 1.1, 1))
    return made.wait(), []


def the_light_goes_off_and_on(film):
    return film(A, B, C).wait().set(light=(0.02,) * 3).wait().set(light=(1, 1, 1)).wait(), []


def the_camera_warms_up(film):
    made = film(A, B, C)
    for done in made.steps(0.8):
        made.set(light=(done**2,) * 3).shoot()
    return made.wait(), []


def the_camera_finds_its_focus(film):
    made = film(A, B, C)
    for done in made.steps(0.6):
        made.set(blur=5 * (1 - done)).shoot()
    return made.wait(), []


def the_camera_is_bumped(film):
    return film(A, B, C).wait().set(camera=(70, -35, 4)).wait(), []


def the_camera_pans_to_other_dice(film):
    made = film(A, B, C, Die(3, 720, 250)).wait()
    for done in made.steps(1):
        made.set(camera=(-160 * done, 0, 0)).shoot()
    return made.wait(), []


def a_reconnect_finds_other_dice(film):
    made = film(A, B).wait().set(dice=[elsewhere(A), C], connection=1).wait()
    return made.throw(B).wait(), [([5], [2, 6])]


def one_die_is_added(film):
    return film().wait().throw(B, C).wait().throw(A).wait(), [([5, 6], []), ([2], [5, 6])]


def one_die_is_rethrown_to_the_same_value(film):
    made = film().wait().throw(A, B, C).wait().pick_up(A).throw(elsewhere(A)).wait()
    return made, [ALL, ([2], [5, 6])]


def a_die_rolls_past_spare_dice(film):
    return film(A, B).wait().throw(C).wait(), [([6], [2, 5])]


def one_die_spins_on_after_the_others(film):
    made = film().wait().throw(A, B, C)
    for done in made.steps(1.5):
        made.set(dice=[A, B, replace(C, turn=C.turn + 25 * made.fps * 1.5 * done)]).shoot()
    return made.wait(), [ALL]


def dice_are_shown_on_the_palm_first(film):
    held = (replace(A, x=-22, y=0), replace(B, x=22, y=5))
    made = film().wait().set(held=held).reach(300, 200).wait(1.5).withdraw()
    return made.throw(A, B).wait(), [([2, 5], [])]


def the_hand_lingers_over_a_thrown_die(film):
    made = film().wait().reach(B.x, B.y).throw(A, B, C).wait(1.5).withdraw()
    return made.wait(), [ALL]


STORIES = [
    nothing_happens,
    one_throw,
    the_film_starts_in_mid_throw,
    the_film_ends_as_the_dice_stop,
    the_same_values_again,
    the_same_values_on_the_same_spots,
    a_cut_between_two_throws,
    dice_lie_there_at_the_start,
    a_hand_passes_over,
    a_hand_passes_before_the_first_look,
    a_hand_rests_on_a_die,
    some_dice_are_picked_up,
    picking_one_up_nudges_another,
    the_light_changes,
    the_light_goes_off_and_on,
    the_camera_warms_up,
    the_camera_finds_its_focus,
    the_camera_is_bumped,
    the_camera_pans_to_other_dice,
    a_reconnect_finds_other_dice,
    one_die_is_added,
    one_die_is_rethrown_to_the_same_value,
    a_die_rolls_past_spare_dice,
    one_die_spins_on_after_the_others,
    dice_are_shown_on_the_palm_first,
    the_hand_lingers_over_a_thrown_die,
]
CAMERAS = {
    "fixed": {},
    "noisy and slow": {"ground": "bare", "noise": 7.0, "fps": 10},
    "handheld": {"ground": "wood", "shake": 6.0},
    "handheld over a bare table": {"ground": "bare", "shake": 5.0},
    "handheld over a pattern": {"ground": "patterned", "shake": 5.0, "noise": 3.0},
}


def filmed(story, camera):
    return story(lambda *lying: Film(*lying, **CAMERAS[camera]))


@pytest.mark.parametrize("story", STORIES)
def test_each_throw_is_reported_once_and_nothing_else_is(story):
    film, expected = filmed(story, "fixed")
    assert Audience(film).throws == expected


@pytest.mark.parametrize("camera", list(CAMERAS)[1:])
@pytest.mark.parametrize(
    "story", [a_hand_passes_over, the_same_values_again, one_die_is_rethrown_to_the_same_value]
)
def test_a_poor_camera_changes_nothing(story, camera):
    film, expected = filmed(story, camera)
    assert Audience(film).throws == expected


@pytest.mark.parametrize(
    "story", [some_dice_are_picked_up, the_light_changes, one_die_is_rethrown_to_the_same_value]
)
def test_the_nets_tell_the_same_story(story):
    film, expected = filmed(story, "fixed")
    assert Audience(film, nets=True).throws == expected


@pytest.mark.parametrize("camera", ["handheld", "handheld over a pattern"])
def test_a_hand_is_known_on_a_table_of_its_own_hue_and_under_a_drifting_camera(camera):
    film, expected = filmed(dice_are_shown_on_the_palm_first, camera)
    assert Audience(film).throws == expected


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_throw_is_reported_within_half_a_second_and_rest_costs_no_looks(camera):
    film, _ = filmed(one_throw, camera)
    audience = Audience(film)
    (landing,) = audience.landings
    assert 0.2 <= landing.time_s - film.landings[0] <= 0.5
    # Over a bare table, a shaking camera can pass for a moving die, which a look rules out.
    allowed = 6 if camera == "handheld over a bare table" else 0
    assert sum(call.time_s > landing.time_s for call in audience.calls) <= allowed


@pytest.mark.parametrize(("size", "zoom"), [(10, 2), (170, 1)])
def test_the_smallest_and_the_largest_dice(size, zoom):
    first, second = Die(3, 150, 150, "red", size=size), Die(3, 450, 200, "red", 60, size)
    film = Film(zoom=zoom).wait(0.4).throw(second).wait(0.5).throw(first).wait(0.5)
    assert Audience(film).throws == [([3], []), ([3], [3])]


def test_the_report_waits_for_the_hand_to_go():
    film = Film().wait().reach(520, 220).throw(A, B).wait(1.5)
    going_s = film.time_s
    (landing,) = Audience(film.withdraw().wait()).landings
    assert going_s < landing.time_s < going_s + 0.7


def test_an_arm_that_fidgets_at_the_edge_holds_nothing_up():
    film = Film().wait().throw(A, C)
    for _ in range(4):
        film.reach(540, 390).reach(480, 400)
    (landing,) = Audience(film).landings
    assert landing.time_s - film.landings[0] <= 0.5


def test_a_hand_that_comes_straight_back_does_not_lose_the_throw():
    film = Film().wait().throw(A, C).wait(0.2).reach(330, 300).wait(0.2).pick_up(A, C).wait()
    assert Audience(film).throws == [([2, 6], [])]


def test_something_that_never_stops_moving_becomes_scenery():
    film = Film(fps=10)
    fan = Die(1, 580, 290, "blue")
    for step in range(75):
        film.set(dice=[replace(fan, turn=25 * step)] + [A] * (step >= 60)).shoot()
    audience = Audience(film, fault=lambda _, dice: [die for die in dice if die.value != 1])
    assert audience.throws == [([2], [])]
    assert audience.landings[0].time_s <= 6.5


def test_a_thing_that_appears_at_a_cut_is_not_waited_for_like_a_hand():
    film = Film().wait().set(hand=(520, 220)).wait(0.3).throw(A, B).wait()
    assert Audience(film).throws == [([2, 5], [])]


def test_one_huge_ghost_does_not_swallow_a_throw():
    ghost = Die(1, A.x, A.y, size=400)
    film = Film().wait().throw(A).wait()
    audience = Audience(film, fault=lambda n, dice: [ghost] if n in (3, 4) else dice)
    assert audience.landings[0].reading.dice[0].value == 2


def test_a_knuckle_taken_for_a_large_die_does_not_hide_its_hand():
    knuckle = Die(3, 300, 230, size=70, doubts=(DieDoubt.MAYBE_NOT_A_DIE,))
    film = Film().wait().reach(300, 220).wait(1)
    assert Audience(film, fault=lambda n, _: [knuckle] * (n > 1)).throws == []


def test_a_large_doubtful_die_at_the_border_is_no_hand():
    die = Die(3, 300, 290, size=110, doubts=(DieDoubt.MAYBE_NOT_A_DIE,))
    assert Audience(Film().wait().throw(die).wait()).throws == [([3], [])]


def test_a_die_turned_over_on_its_spot_is_reported():
    film = Film(A, B).wait().handle(A, value=6).wait()
    assert Audience(film).throws == [([6], [5])]


FAULTS = {
    "misses a die": lambda dice: dice[1:],
    "misses every die": lambda dice: [],
    "invents a die": lambda dice: [*dice, Die(1, 100, 190)],
    "misreads a die": lambda dice: [replace(die, value=3) for die in dice[:1]] + dice[1:],
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("bad_look", range(1, 7))
def test_one_bad_frame_changes_nothing(fault, bad_look):
    film = Film(B, fps=15).wait(0.4).throw(A, C, seconds=0.3).wait(0.6)
    film.set(light=(0.6, 0.6, 0.6)).wait(0.5)
    audience = Audience(film, fault=lambda n, dice: FAULTS[fault](dice) if n == bad_look else dice)
    assert len(audience.calls) >= bad_look
    assert audience.throws == [([2, 6], [5])]
    assert not any(die.doubts for die in audience.landings[0].reading.dice)


def test_a_die_that_the_nets_never_find_is_a_question():
    film = Film().wait().throw(A, B, C).wait()
    audience = Audience(film, fault=lambda _, dice: [die for die in dice if die.value != 5])
    assert audience.throws == [([2, 6], [])]
    assert audience.landings[0].reading.doubts == (PictureDoubt.MAYBE_MISSED,)


@pytest.mark.parametrize("doubt", [DieDoubt.COCKED, DieDoubt.CUT_OFF])
def test_a_doubt_that_holds_over_several_frames_is_reported(doubt):
    film = Film().wait().throw(A, replace(B, doubts=(doubt,))).wait()
    (landing,) = Audience(film).landings
    assert {die.value: die.doubts for die in landing.reading.dice} == {2: (), 5: (doubt,)}


def test_a_value_that_flickers_is_a_question():
    film = Film().wait().throw(A).wait()
    audience = Audience(film, fault=lambda n, dice: [replace(d, value=2 + n % 3) for d in dice])
    assert audience.landings[0].reading.dice[0].doubts == (DieDoubt.VALUE,)
