"""Weighing candidates, with made-up answers in place of the nets'."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.models.config import thresholds
from dicelens.vision.detect import shapes, verifier
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.decide import decide, in_doubt, with_tops, without_parts
from dicelens.vision.detect.doubts import pip_die
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.pips import Glance
from dicelens.vision.detect.quality import picture_doubts
from dicelens.vision.types import Spot

# Belief is the reader's own chance of a die, pooled with the verifier's if there is one.
LIMITS = replace(
    thresholds(),
    pip_belief=(0, 1, 0, 0),
    other_belief=(0, 0, 0, 1, 0),
    company_belief=(0, 1, 0, 0),
    pip_temperature=1,
    sure_value=0.9,
    sure_die=0.9,
    maybe_die=0.1,
    cocked=0.3,
)
BLUE, IVORY, TABLE = (30, 60, 200), (230, 220, 190), (120, 120, 120)


def seen(x, chances, *, size=50, pips=None, colour=BLUE, shape="unread die", lean=0j):
    """A candidate at (x, 200) whose outline fills the middle three quarters of its crop."""
    spot, top, die = Spot(x, 200, size), np.zeros((32, 32), "f4"), np.zeros((32, 32), "f4")
    top[8:24, 8:24] = die[4:28, 4:28] = 1
    crop = np.full((64, 64, 3), TABLE, np.uint8)
    crop[8:56, 8:56] = colour
    face = Face(spot, crop, top, 0 * top, die)
    counted = max(chances, key=chances.get) if pips is None else pips
    classes = tuple(chances.get(n, 0.0) for n in range(8))
    candidate = Candidate.of(0.8, [Glance(face, classes, spot, counted, lean)])
    outline = shapes.Outline(face, tuple(float(name == shape) for name in shapes.CLASSES), spot, ())
    return replace(candidate, outline=outline) if classes[7] else candidate


def decided(*candidates):
    return decide(candidates, LIMITS)


def pip_dice(decision, up=0j):
    return [pip_die(one, up, (1000, 400), LIMITS) for one in decision.pipped]


@pytest.mark.parametrize(
    ("candidate", "doubts"),
    [
        (seen(200, {4: 1}), ()),
        (seen(200, {4: 0.7, 5: 0.3}), ("value",)),
        (seen(200, {4: 1}, pips=5), ("value",)),
        (seen(200, {4: 0.7, 0: 0.3}), ("maybe-not-a-die",)),
        (seen(200, {4: 0.7, 7: 0.3}), ("maybe-not-a-die",)),
        (replace(seen(200, {4: 1}), score=0.15), ("maybe-not-a-die",)),
        (seen(10, {4: 1}), ("cut-off",)),
    ],
)
def test_each_doubt_has_its_own_cause(candidate, doubts):
    (die,) = pip_dice(decided(candidate))
    assert (die.value, die.doubts) == (4, doubts)


def test_a_die_that_a_rule_overruled_names_the_rule():
    dice = pip_dice(decided(seen(200, {4: 1}, pips=5), seen(600, {4: 1}, size=12)))
    assert [die.overruled_by for die in dice] == [("pips-counted",), ("too-small",)]


@pytest.mark.parametrize(("up", "doubts"), [(0.2j, ()), (0.5j, ("cocked",))])
def test_a_die_is_cocked_when_it_leans_unlike_the_pictures_up(up, doubts):
    assert pip_dice(decided(seen(200, {3: 1})), up)[0].doubts == doubts


def test_a_side_face_under_a_low_camera_is_doubted_but_not_called_cocked():
    (die,) = pip_dice(decided(seen(200, {3: 1}, lean=0.45j)), up=-0.87j)
    assert (die.doubts, die.overruled_by) == (("value",), ("side-face",))


@pytest.mark.parametrize(
    ("lean", "chance", "low"),
    [(0.5, 0.6, False), (0.85, 1, False), (0.85, 0.6, True), (0.93, 1, True)],
)
def test_a_camera_is_too_low_sooner_when_the_reading_suffered(lean, chance, low):
    up = -1j * lean
    die = seen(200, {3: chance, 2: 1 - chance}, lean=up)
    picture = np.full((400, 1000, 3), TABLE, np.uint8)
    doubts = picture_doubts(picture, pip_dice(decided(die), up), [die.face], [up], False, LIMITS)
    assert ("low-camera" in doubts) == low


@pytest.mark.parametrize(("ground", "doubts"), [(5, ("no-dice", "too-dark")), (50, ("no-dice",))])
def test_a_black_picture_with_bright_specks_and_no_dice_is_too_dark(ground, doubts):
    picture = np.full((100, 100, 3), ground, np.uint8)
    picture[::10] = 250
    assert picture_doubts(picture, [], [], [], False, LIMITS) == doubts


@pytest.mark.parametrize(
    ("led_to", "lean", "score", "values"),
    [(600, 0j, 0.8, [4, 6]), (600, 0.5j, 0.8, [4, 3]), (205, 0j, 0.3, [4]), (205, 0j, 0.8, [4, 3])],
)
def test_a_die_that_is_led_to_a_neighbours_top_is_kept_unless_it_was_barely_found(
    led_to, lean, score, values
):
    dice = [seen(200, {4: 1}), replace(seen(600, {3: 1}, lean=0.6j), score=score)]
    tops = with_tops(dice, {1: seen(led_to, {6: 1}, lean=lean)}, (0j, 0j), LIMITS)
    assert [one.value for one in tops.values()] == values


def test_a_side_that_is_led_to_the_top_of_its_own_die_is_no_second_die():
    dice = [seen(200, {4: 1}), seen(232, {3: 1}, lean=0.6j)]
    assert list(with_tops(dice, {1: seen(202, {4: 1})}, (0j, 0j), LIMITS)) == [0]


@pytest.mark.parametrize(("led_to", "value"), [(602, 3), (570, 6)])
def test_a_side_face_gives_way_only_to_a_top_that_lies_elsewhere(led_to, value):
    side, top = seen(600, {3: 1}, lean=0.4), seen(led_to, {6: 1}, lean=-0.7)
    assert with_tops([side], {0: top}, (-0.7,), LIMITS)[0].value == value


@pytest.mark.parametrize(("chance", "asked"), [(0.05, False), (0.4, True)])
def test_a_near_miss_is_left_out_but_asked_about(chance, asked):
    decision = decided(seen(200, {0: 1 - chance, 2: chance}, pips=3))
    assert (decision.pipped, decision.maybe_missed) == ((), asked)


@pytest.mark.parametrize(
    ("score", "chance", "values", "missed"),
    [(0.3, 0.7, [4], False), (0.3, 0.55, [], True), (0.8, 0.3, [], True), (0.3, 0.3, [], False)],
)
def test_the_verifier_never_drops_plain_pips_in_silence_that_another_net_believes_in(
    score, chance, values, missed
):
    button = verified(seen(200, {4: chance, 0: 1 - chance}, pips=4), {"no die": 1})
    decision = decided(replace(button, score=score))
    assert ([die.value for die in pip_dice(decision)], decision.maybe_missed) == (values, missed)
    for die in pip_dice(decision):
        assert (die.doubts, die.overruled_by) == (("maybe-not-a-die",), ("plain-pips",))


@pytest.mark.parametrize(("verdict", "values"), [(0.99, [4]), (0.8, [])])
def test_pips_that_the_reader_and_the_verifier_are_sure_of_are_listed_in_any_company(
    verdict, values
):
    faint = replace(verified(seen(200, {4: 1}), {"4": verdict, "no die": 1 - verdict}), score=0.15)
    dice = pip_dice(decide([faint], replace(LIMITS, company_belief=(-9, 0, 0, 0))))
    assert [(die.value, die.doubts) for die in dice] == [(n, ("maybe-not-a-die",)) for n in values]


@pytest.mark.parametrize(("read", "doubts"), [(0.6, ()), (0.15, ("value",))])
def test_the_verifier_outweighs_the_count_of_pips_only_with_the_reader(read, doubts):
    die = seen(200, {5: read, 4: 1 - read}, pips=4)
    verdict = verified(die, {"5": 0.9999, "4": 0.0001}).verdict
    (die,) = pip_dice(decided(verifier.with_verdict(die, verdict)))
    assert (die.value, die.doubts) == (5, doubts)


def test_a_logo_has_the_pip_dice_around_it_for_company():
    logo = verified(seen(600, {0: 0.7, 6: 0.12, 7: 0.18}, pips=0), {"no die": 0.7, "6": 0.3})
    dice = [seen(x, {4: 1}) for x in (200, 300, 400)]
    assert len(decide([logo, *dice], replace(LIMITS, company_belief=(0, 1, 2, 0))).pipped) == 4


@pytest.mark.parametrize(("shape", "missed"), [("d20", True), ("no die", False)])
def test_the_verifier_never_drops_in_silence_what_the_reader_and_the_shape_net_believe_in(
    shape, missed
):
    decision = decided(verified(seen(200, {7: 0.7, 0: 0.3}, shape=shape), {"no die": 1}))
    assert (decision.others, decision.maybe_missed) == ((), missed)


def verified(candidate, chances):
    return replace(candidate, verdict=tuple(chances.get(name, 0.0) for name in verifier.CLASSES))


def test_the_verifier_has_a_say_on_what_is_a_die():
    plug = verified(seen(200, {2: 0.55, 0: 0.45}, pips=3), {"no die": 0.999, "2": 0.001})
    glaring = verified(seen(600, {5: 0.3, 0: 0.7}), {"5": 1})
    decision = decided(plug, glaring)
    assert [(die.value, die.doubts) for die in pip_dice(decision)] == [(5, ())]
    assert not decision.maybe_missed


def test_the_verifier_has_a_say_on_a_shape_and_leaves_the_other_classes_alone():
    die = verified(seen(200, {7: 1}), {"d10": 0.9, "d8": 0.1})
    said = {"d8": 0.5, "d10": 0.3, "unread die": 0.2}
    outline = replace(die.outline, chances=tuple(said.get(name, 0.0) for name in shapes.CLASSES))
    pooled = verifier.with_outline(die, outline).outline
    assert pooled.sides == 10
    assert pooled.chances[shapes.UNREAD_DIE] == 0.2
    assert sum(pooled.chances) == pytest.approx(1)


@pytest.mark.parametrize(
    ("company", "size", "listed", "missed"),
    [
        ({3: 1}, 50, True, False),
        ({3: 1}, 20, False, True),
        ({7: 1}, 50, False, True),
        ({0: 0.99, 3: 0.01}, 50, False, False),
    ],
)
def test_a_thing_in_doubt_is_judged_by_the_things_of_its_size(company, size, listed, missed):
    things = [seen(x, company, size=size) for x in (400, 550, 700)]
    things = [verified(one, {"d6": 1}) if one.outline else one for one in things]
    limits = replace(LIMITS, company_belief=(0, 1, 2, -2))
    decision = decide([seen(200, {0: 0.7, 2: 0.3}, pips=3), *things], limits)
    assert (2 in [one.value for one in decision.pipped], decision.maybe_missed) == (listed, missed)


def test_only_what_may_be_a_die_and_is_no_plain_one_is_verified_the_likeliest_first():
    candidates = [
        seen(100, {4: 1}),
        seen(300, {4: 0.5, 0: 0.5}),
        seen(500, {4: 0.001, 0: 0.999}),
        replace(seen(700, {4: 0.985, 0: 0.015}), score=0.2),
        replace(seen(900, {4: 1}), score=0.2),
    ]
    assert in_doubt(candidates, LIMITS, fast=False) == [4, 3, 1]
    assert in_doubt(candidates, LIMITS, fast=True) == [3, 1]


def test_what_the_reader_takes_for_a_die_is_verified_however_little_else_speaks_for_it():
    candidates = [seen(100, {7: 0.6, 0: 0.4}), seen(300, {7: 0.4, 0: 0.6})]
    doubting = replace(LIMITS, pip_belief=(-9, 0, 0, 0), other_belief=(-9, 0, 0, 0, 0))
    assert in_doubt(candidates, doubting, fast=True) == [0]


def test_a_weak_find_on_a_plain_die_is_dropped_before_the_larger_nets_look():
    die, side, neighbour = (seen(x, {4: 1 if x == 200 else 0.6}) for x in (200, 232, 150))
    weak = [replace(one, score=0.2) for one in (side, neighbour)]
    kept = without_parts([die, side, *weak], LIMITS)
    assert [(one.spot.x, one.score) for one in kept] == [(200, 0.8), (232, 0.8), (150, 0.2)]


def test_a_side_face_is_no_second_die_but_a_touching_neighbour_is():
    decision = decided(seen(200, {4: 1}), seen(232, {2: 0.9, 0: 0.1}), seen(150, {3: 1}))
    assert sorted(one.value for one in decision.pipped) == [3, 4]


def test_two_faces_of_one_polyhedral_die_are_one_other():
    assert len(decided(seen(200, {7: 1}), seen(232, {7: 0.9, 0: 0.1})).others) == 1


@pytest.mark.parametrize(("colour", "logo"), [(BLUE, True), (IVORY, False)])
@pytest.mark.parametrize("pipped", [0.2, 0.7])
def test_a_picture_is_a_logo_face_only_among_dice_of_its_set(colour, logo, pipped):
    picture = seen(600, {6: pipped, 7: 1 - pipped}, pips=0, colour=colour)
    decision = decided(seen(200, {4: 1}), seen(400, {2: 1}), picture)
    assert ["value" in die.doubts for die in pip_dice(decision)] == [False, False] + [True] * logo
    assert len(decision.others) == (not logo)


@pytest.mark.parametrize(
    ("shown", "colour", "guess"),
    [((6, 3), BLUE, 1), ((1, 3), BLUE, 6), ((1, 6), BLUE, 6), ((6, 3), IVORY, 6)],
)
def test_a_logo_is_not_guessed_as_a_value_that_its_twins_show_in_pips(shown, colour, guess):
    plain = [seen(200 * n, {value: 1}, colour=colour) for n, value in enumerate(shown, start=1)]
    *_, logo = pip_dice(decided(*plain, seen(600, {6: 0.6, 1: 0.39, 0: 0.01}, pips=1)))
    assert (logo.value, logo.doubts) == (guess, ("value",))


def test_a_picture_among_many_numeral_dice_is_one_of_them():
    numerals = [seen(x, {7: 1}, shape="d6") for x in (700, 800, 900)]
    decision = decided(seen(200, {4: 1}), seen(400, {2: 1}), seen(600, {6: 0.3, 7: 0.7}), *numerals)
    assert (len(decision.pipped), len(decision.others)) == (2, 4)


def test_a_plain_numeral_stays_another_die_among_pip_dice_of_its_colour():
    numeral = seen(600, {7: 0.99, 6: 0.01}, shape="d6")
    decision = decided(seen(200, {4: 1}), seen(400, {2: 1}), numeral)
    assert (len(decision.pipped), len(decision.others)) == (2, 1)


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(10, 200), st.integers(0, 999))))
def test_dice_never_overlap_and_one_without_doubt_is_confident(things):
    candidates = [
        seen(x, dict(enumerate(np.random.default_rng(seed).dirichlet([0.05] * 8))), size=size)
        for x, size, seed in things
    ]
    dice = pip_dice(decided(*candidates))
    assert all(0.81 <= die.confidence <= 1 for die in dice if not die.doubts)
    assert all(abs(a.x - b.x) >= a.size / 2 for a in dice for b in dice if a is not b)
