"""Weighing candidates, with made-up answers in place of the nets'."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.decide import Thresholds, weigh
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.pips import Glance
from dicelens.vision.types import Spot

# Belief is the reader's own chance of a die, less for a size unlike the others'.
LIMITS = Thresholds((0, 1, 0, 0, 0, -5), temperature=1, sure_value=0.9, sure_die=0.9, cocked=0.3)
BLUE, IVORY, TABLE = (30, 60, 200), (230, 220, 190), (120, 120, 120)


def seen(x, chances, *, size=50, pips=None, colour=BLUE, lean=(0.0, 0.0)):
    """A candidate at (x, 200) whose outline fills the middle three quarters of its crop."""
    spot, top, die = Spot(x, 200, size), np.zeros((32, 32), "f4"), np.zeros((32, 32), "f4")
    top[8:24, 8:24] = die[4:28, 4:28] = 1
    crop = np.full((64, 64, 3), TABLE, np.uint8)
    crop[8:56, 8:56] = colour
    face = Face(spot, crop, top, 0 * top, die)
    counted = max(chances, key=chances.get) if pips is None else pips
    classes = tuple(chances.get(n, 0.0) for n in range(8))
    return Candidate.of(0.8, [Glance(face, classes, spot, counted, lean)])


def weighed(*candidates):
    return weigh(candidates, 1000, 400, LIMITS)


@pytest.mark.parametrize(
    ("candidate", "doubts"),
    [
        (seen(200, {4: 1}), ()),
        (seen(200, {4: 0.7, 5: 0.3}), ("value",)),
        (seen(200, {4: 1}, pips=5), ("value",)),
        (seen(200, {4: 0.7, 0: 0.3}), ("maybe-not-a-die",)),
        (seen(200, {4: 0.7, 7: 0.3}), ("maybe-not-a-die",)),
        (seen(10, {4: 1}), ("cut-off",)),
    ],
)
def test_each_doubt_has_its_own_cause(candidate, doubts):
    (die,) = weighed(candidate).dice
    assert (die.candidate.value, die.doubts) == (4, doubts)


@pytest.mark.parametrize(("chance", "asked"), [(0.05, False), (0.4, True)])
def test_a_near_miss_is_left_out_but_asked_about(chance, asked):
    verdicts = weighed(seen(200, {0: 1 - chance, 2: chance}))
    assert (verdicts.dice, verdicts.maybe_missed) == ((), asked)


@pytest.mark.parametrize(
    ("leans", "cocked"),
    [
        ([0.7], []),
        ([0.6, 0.6, 0.6], []),  # A tilted camera.
        ([-0.35, 0.0, 0.35], []),  # A wide lens.
        ([0.6, 0.0, 0.6], [1]),
        ([0.0, 0.0, -0.5, 0.0], [2]),
        ([0.5, 0.0], [0]),
    ],
)
def test_a_die_is_cocked_when_it_leans_unlike_its_neighbours(leans, cocked):
    step = 300 if leans[0] < 0 else 60
    dice = weighed(*(seen(200 + step * n, {3: 1}, lean=(x, 0)) for n, x in enumerate(leans))).dice
    assert [n for n, die in enumerate(dice) if "cocked" in die.doubts] == cocked


def test_a_side_face_is_no_second_die_but_a_touching_neighbour_is():
    verdicts = weighed(seen(200, {4: 1}), seen(232, {2: 0.9, 0: 0.1}), seen(150, {3: 1}))
    assert sorted(die.candidate.value for die in verdicts.dice) == [3, 4]


def test_a_doubtful_find_on_a_bare_table_is_nothing():
    verdicts = weighed(seen(200, {1: 0.6, 0: 0.4}, colour=TABLE))
    assert (verdicts.dice, verdicts.maybe_missed) == ((), False)


def test_a_speck_beside_real_dice_is_no_die():
    speck = seen(600, {1: 0.9, 0: 0.1}, size=14)
    assert len(weighed(speck).dice) == 1
    assert [die.candidate.value for die in weighed(seen(200, {4: 1}), speck).dice] == [4]


def test_two_faces_of_one_polyhedral_die_are_one_other():
    assert len(weighed(seen(200, {7: 1}), seen(232, {7: 0.9, 0: 0.1})).others) == 1


@pytest.mark.parametrize(("colour", "logo"), [(BLUE, True), (IVORY, False)])
@pytest.mark.parametrize("pipped", [0.2, 0.7])
def test_a_picture_is_a_logo_face_only_among_dice_of_its_set(colour, logo, pipped):
    picture = seen(600, {6: pipped, 7: 1 - pipped}, pips=0, colour=colour)
    verdicts = weighed(seen(200, {4: 1}), seen(400, {2: 1}), picture)
    assert ["value" in die.doubts for die in verdicts.dice] == [False, False] + [True] * logo
    assert len(verdicts.others) == (not logo)


def test_a_picture_among_many_numeral_dice_is_one_of_them():
    numerals = [seen(x, {7: 1}) for x in (700, 800, 900)]
    verdicts = weighed(seen(200, {4: 1}), seen(400, {2: 1}), seen(600, {6: 0.3, 7: 0.7}), *numerals)
    assert (len(verdicts.dice), len(verdicts.others)) == (2, 4)


def test_a_plain_numeral_stays_another_die_among_pip_dice_of_its_colour():
    verdicts = weighed(seen(200, {4: 1}), seen(400, {2: 1}), seen(600, {7: 0.99, 6: 0.01}))
    assert (len(verdicts.dice), len(verdicts.others)) == (2, 1)


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(10, 200), st.integers(0, 999))))
def test_dice_never_overlap_and_one_without_doubt_is_confident(things):
    candidates = [
        seen(x, dict(enumerate(np.random.default_rng(seed).dirichlet([0.05] * 8))), size=size)
        for x, size, seed in things
    ]
    dice = weighed(*candidates).dice
    assert all(0.81 <= die.confidence <= 1 for die in dice if not die.doubts)
    spots = [die.candidate.spot for die in dice]
    assert all(abs(a.x - b.x) >= a.size / 2 for a in spots for b in spots if a is not b)
