"""The picture's one "up", from made-up leans."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.vision.detect.up import Witness, estimate_up

ERROR = 0.13


@pytest.mark.parametrize(
    ("leans", "step", "astray"),
    [
        ([0.7], 0.06, []),
        ([-0.6j, -0.6j, -0.6j], 0.06, []),  # A tilted camera.
        ([-0.35, 0.0, 0.35], 0.3, []),  # A wide lens.
        ([-0.6j, 0.0, -0.6j], 0.06, [1]),
        ([0.0, 0.0, -0.5, 0.0], 0.06, [2]),
        ([0.5, 0.0], 0.06, [0]),
    ],
)
def test_the_die_that_leans_unlike_the_rest_is_astray(leans, step, astray):
    dice = [Witness(step * (n - 1), (lean,)) for n, lean in enumerate(leans)]
    up = estimate_up(dice, ERROR)
    assert [n for n, lean in enumerate(leans) if abs(lean - up.leans[n]) > 0.3] == astray


def test_flat_neighbours_tell_a_d20s_top_from_the_face_nearest_the_camera():
    d20 = Witness(0, (0.02, -0.62j), (0.6, 0.4))
    assert estimate_up([d20], ERROR).chances[0] == pytest.approx((0.6, 0.4), abs=0.01)
    beside = [Witness(x, (-0.6j,)) for x in (-0.1, 0.1)]
    assert estimate_up([d20, *beside], ERROR).chances[0][1] > 0.9


@pytest.mark.parametrize(("place", "top"), [(0, 1), (-0.3, 1), (0.3, 0)])
def test_a_lone_dies_top_leans_sideways_only_as_far_as_a_lens_can_turn_it(place, top):
    leans = (0.35, -0.55j)
    assert estimate_up([Witness(place, leans, (0.7, 0.3))], ERROR).leans == (leans[top],)


@given(st.lists(st.lists(st.complex_numbers(max_magnitude=1), min_size=1, max_size=4), min_size=1))
def test_each_dies_chances_add_up_to_one(dice):
    witnesses = [
        Witness(n / 50, tuple(leans), (1 / len(leans),) * len(leans))
        for n, leans in enumerate(dice)
    ]
    sums = [sum(chances) for chances in estimate_up(witnesses, ERROR).chances]
    assert sums == pytest.approx([1] * len(dice))
