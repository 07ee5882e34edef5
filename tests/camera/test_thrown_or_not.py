"""What became of each die that moved: thrown, knocked, slid, or unclear."""

from dataclasses import replace

import pytest

from tests.camera.eyes import Audience
from tests.camera.film import Die, Film

A, B, C = Die(2, 200, 110), Die(5, 330, 200, "red", 55), Die(6, 470, 100, "blue", -10)
D = Die(1, 420, 290, "red")
ALL = {2: "thrown", 5: "thrown", 6: "thrown"}
D20, TENS = Die(17, 250, 250, "blue", sides=20), Die(0, 400, 150, "red", sides=100)
FATE = Die(None, 300, 120)


def at(die, x, y, **changes):
    return replace(die, x=x, y=y, turn=die.turn + 35, **changes)


def rolled(film, *dice):
    return film().wait(0.3).throw(*(dice or (A, B, C))).wait(0.5)


def a_die_is_slid_aside(film):
    return rolled(film).slide(B, 330, 70).withdraw(), [ALL]


def a_die_is_pushed_with_a_fingertip(film):
    return rolled(film).slide(B, 520, 220, showing=True).withdraw(), [ALL]


def all_dice_are_sorted_into_a_row(film):
    made = rolled(film).slide(A, 120, 60).slide(B, 200, 250).slide(C, 520, 250)
    return made.withdraw(), [ALL]


def the_only_die_is_slid_aside(film):
    return rolled(film, B).slide(B, 480, 90).withdraw(), [{5: "thrown"}]


def a_die_is_slid_and_later_another_thrown(film):
    made = rolled(film).slide(B, 330, 70).withdraw().wait(0.4).throw(D)
    return made, [ALL, {2: "stayed", 5: "stayed", 6: "stayed", 1: "thrown"}]


def one_is_put_aside_and_one_rethrown_with_no_pause(film):
    made = rolled(film).slide(C, 560, 60).pick_up(A).throw(at(A, 150, 250, value=3))
    return made, [ALL, {3: "thrown", 5: "stayed", 6: "slid"}]


def a_die_is_flicked_aside(film):
    made = (
        rolled(film).reach(B.x - 20, B.y + 105).roll((B, replace(B, x=480, y=230)), tumbling=False)
    )
    return made.withdraw(), [ALL, {2: "stayed", 5: "unclear", 6: "stayed"}]


def a_die_turns_over_in_the_sorting(film):
    made = rolled(film).handle(B, value=3, x=B.x + 20)
    return made, [ALL, {2: "stayed", 3: "unclear", 6: "stayed"}]


def dice_are_lifted_out_of_view_and_put_back(film):
    made = rolled(film).pick_up(A, B).wait(0.5).set_down(at(A, 120, 200), at(B, 330, 290))
    return made, [ALL, {2: "unclear", 5: "unclear", 6: "stayed"}]


def a_spare_die_is_set_down(film):
    return rolled(film, A).set_down(C), [{2: "thrown"}, {2: "stayed", 6: "unclear"}]


def a_cup_is_lifted(film):
    made = film().wait(0.3).reach(300, 200).set(dice=[at(A, 280, 190), at(B, 330, 210)])
    return made.withdraw(), [{2: "thrown", 5: "thrown"}]


def a_second_die_knocks_the_first(film):
    made = rolled(film, B).knock(B, at(B, 430, 260, value=3), at(A, 310, 110))
    return made, [{5: "thrown"}, {3: "knocked", 2: "thrown"}]


def a_leaning_die_topples(film):
    made = rolled(film).roll((B, at(B, 345, 205, value=3)), seconds=0.15)
    return made, [ALL, {2: "stayed", 3: "unclear", 6: "stayed"}]


def all_dice_are_tossed_in_their_box(film):
    made = rolled(film, A, B).roll((A, at(A, 130, 240, value=4)), (B, at(B, 450, 120)))
    return made, [{2: "thrown", 5: "thrown"}, {4: "thrown", 5: "thrown"}]


def two_are_rethrown_to_the_same_values(film):
    made = rolled(film).pick_up(A, B).throw(at(A, 270, 200), at(B, 400, 290))
    return made, [ALL, {2: "thrown", 5: "thrown", 6: "stayed"}]


def numeral_dice_land_beside_a_pip_die(film):
    return rolled(film, D20, TENS, A), [{17: "thrown", 0: "thrown", 2: "thrown"}]


def a_d20_is_slid_and_then_rethrown(film):
    made = rolled(film, D20, A).slide(D20, 450, 200).withdraw().wait(0.4)
    made.pick_up(made.dice[-1]).throw(at(D20, 350, 280, value=8))
    return made, [{17: "thrown", 2: "thrown"}, {8: "thrown", 2: "stayed"}]


def only_a_die_of_symbols_is_thrown_and_slid(film):
    return rolled(film, FATE).slide(FATE, 450, 200).withdraw(), [{None: "thrown"}]


def a_token_is_put_on_the_table(film):
    return film().wait(0.3).set_down(FATE), []


STORIES = [
    a_die_is_slid_aside,
    a_die_is_pushed_with_a_fingertip,
    all_dice_are_sorted_into_a_row,
    the_only_die_is_slid_aside,
    a_die_is_slid_and_later_another_thrown,
    one_is_put_aside_and_one_rethrown_with_no_pause,
    a_die_is_flicked_aside,
    a_die_turns_over_in_the_sorting,
    dice_are_lifted_out_of_view_and_put_back,
    a_spare_die_is_set_down,
    a_cup_is_lifted,
    a_second_die_knocks_the_first,
    a_leaning_die_topples,
    all_dice_are_tossed_in_their_box,
    two_are_rethrown_to_the_same_values,
    numeral_dice_land_beside_a_pip_die,
    a_d20_is_slid_and_then_rethrown,
    only_a_die_of_symbols_is_thrown_and_slid,
    a_token_is_put_on_the_table,
]


@pytest.mark.parametrize("story", STORIES)
def test_what_became_of_each_die(story):
    film, expected = story(Film)
    assert Audience(film.wait(0.6)).motions == expected
