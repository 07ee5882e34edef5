import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.calibration.colour import one_each
from dicelens.calibration.colour.naming import name_dice, with_names
from dicelens.calibration.colour.space import to_linear, to_srgb
from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet, DiceSetError
from dicelens.calibration.sets.report import report
from dicelens.calibration.sets.swatches import draw_swatches
from dicelens.vision.detect.measures import MEASURES
from dicelens.vision.types import Die, Reading
from tests.colours.painted import (
    BLACK,
    DICE,
    LAMPS,
    TABLES,
    WHITE,
    answers,
    in_grey,
    measured,
    numeral,
    paint,
    reading,
    taught,
    unnamed,
)

TWINS = ("red", "red, gold pips", "black", "dark purple", "white", "yellow", "green", "blue")


def test_a_picture_without_dice_names_none():
    assert name_dice(Reading(4, 3), taught("red")).dice == ()


def test_every_default_colour_has_its_name():
    assert answers(reading(*DEFAULT_COLOURS)) == list(DEFAULT_COLOURS)


@pytest.mark.parametrize("lamp", LAMPS)
@pytest.mark.parametrize("table", TABLES)
def test_default_names_hold_under_any_lamp_and_on_any_table(table, lamp):
    dice = ["red", "orange", "yellow", "green", "blue", "purple", "black", "white"]
    assert [die.colour for die in reading(*dice, table=table, lamp=lamp).dice] == dice


@pytest.mark.parametrize("table", ["white", "wood"])
def test_a_lone_white_die_under_a_warm_lamp_is_not_yellow(table):
    assert answers(reading("white", table=table, lamp="warm")) == ["white"]
    assert answers(reading("yellow", table=table)) == ["yellow"]


@pytest.mark.parametrize("lamp", LAMPS)
@pytest.mark.parametrize("table", TABLES)
def test_one_example_each_tells_near_twins_apart_anywhere(table, lamp):
    named = reading(*TWINS, dice_set=taught(*TWINS), table=table, lamp=lamp)
    assert answers(named) == list(TWINS)


@pytest.mark.parametrize("stranger", TWINS)
def test_a_die_from_outside_the_set_is_doubted(stranger):
    known = [die for die in TWINS if die != stranger]
    *rest, last = answers(reading(*known, stranger, dice_set=taught(*known)))
    assert rest == known
    assert last.endswith("?")


@pytest.mark.parametrize("table", ["red", "green"])
def test_a_tray_mirrored_in_a_dies_side_makes_no_stranger_of_it(table):
    picture, faces = paint(["black", "blue"], table=table)
    for face in faces:
        side = to_linear(face.crop_rgb[40, 20].astype(float)) * 0.7
        face.crop_rgb[48:60, 16:48] = to_srgb(side + 0.12 * to_linear(np.array(TABLES[table])))
    die = faces[0].die.copy()
    die[24:30, 8:24] = 1
    seen = measured(picture, [replace(face, die=die) for face in faces])
    assert answers(name_dice(seen, taught("black", "blue", "white"))) == ["black", "blue"]


def test_a_name_is_doubted_while_its_twin_has_a_real_chance():
    chances = np.array([[0.85, 0.15, 0], [0.85, 0.01, 0.14]])
    close, clear = with_names(unnamed("black", "black").dice, ["black", "plum"], chances)
    assert (close.colour, close.doubts, close.could_be) == ("black", ("colour",), ("black", "plum"))
    assert (clear.colour, clear.doubts) == ("black", ())


def test_numeral_dice_are_named_and_a_die_that_was_not_measured_is_left_alone():
    red, blue, green = unnamed("red", "blue", "green").dice
    unread = Die.unread(green)
    seen = Reading(9, 9, (red,), (numeral(blue, 20), unread, numeral(green, 8)))
    assert answers(name_dice(seen)) == ["red", "blue", None, "green"]
    dice_set = taught("red", "blue", names=["ruby", "sea"])
    *known, stranger = answers(name_dice(seen, dice_set))
    assert (known, stranger[-1]) == (["ruby", "sea", None], "?")


def test_a_numeral_is_known_by_its_body_though_its_thin_ink_blurs_into_it():
    (thin,) = unnamed((DICE["blue"][0], (120, 140, 204))).dice
    named = name_dice(Reading(9, 9, (), (numeral(thin, 20),)), taught("blue", "purple", "black"))
    assert answers(named) == ["blue"]


@pytest.mark.parametrize("body", [(240, 222, 158), (236, 208, 152)])
def test_a_shade_between_cream_and_yellow_is_doubted(body):
    (die,) = reading((body, BLACK)).dice
    assert (die.doubts, set(die.could_be[:2])) == (("colour",), {"white", "yellow"})


def test_a_face_that_a_lamp_has_bleached_is_doubted_and_a_bright_white_one_is_not():
    bleached, bright = ((255, 255, 255), (130, 126, 110)), ((255, 255, 255), BLACK)
    assert answers(reading(bleached, bright, table="black")) == ["white?", "white"]


def test_naming_again_by_another_set_leaves_no_old_doubt():
    doubted = reading("blue", dice_set=taught("red"))
    assert (answers(doubted), answers(name_dice(doubted))) == (["red?"], ["blue"])


def test_black_is_not_the_nearest_colour_to_everything():
    dice_set = taught("black", "blue", "red", "white")
    named = reading("purple", "yellow", "orange", "green", dice_set=dice_set)
    purple, yellow, orange, _ = answers(named)
    assert orange == "red?"
    assert purple in ("blue?", "red?")
    assert yellow in ("white?", "red?")


def test_a_set_of_one_die_knows_it_from_others():
    assert answers(reading("red", "blue", dice_set=taught("red"))) == ["red", "red?"]


def test_one_name_may_cover_unlike_dice_without_claiming_what_lies_between():
    dice_set = taught("red", "blue", "green", names=["mine", "mine", "helper"])
    *known, between = answers(reading("blue", "green", "red", "purple", dice_set=dice_set))
    assert known == ["mine", "helper", "mine"]
    assert between.endswith("?")


def test_a_greyscale_picture_doubts_every_colour():
    for dice_set in (None, taught("white", "black")):
        named = name_dice(in_grey("white", "black"), dice_set, one_each=["white", "black"])
        assert answers(named) == ["white?", "black?"]
        assert [(die.value, die.could_be) for die in named.dice] == [(3, ())] * 2


def test_one_of_each_settles_a_close_call():
    dice_set = taught("black", "dark purple", "red")
    blends = [(tuple(body), WHITE) for body in np.linspace((28, 28, 30), (58, 26, 72), 30)]
    named = [reading("black", blend, "red", dice_set=dice_set).dice[1] for blend in blends]
    assert [(die.colour, die.could_be) for die in named[::29]] == [
        ("black", ()),
        ("dark purple", ()),
    ]
    doubted = [n for n, die in enumerate(named) if die.doubts]
    middle = doubted[len(doubted) // 2]
    assert set(named[middle].could_be) == {"black", "dark purple"}
    between = blends[middle]
    for other, settled in (("black", "dark purple"), ("dark purple", "black")):
        named = reading(other, between, "red", dice_set=dice_set, one_each=["Black", "dark-purple"])
        assert answers(named) == [other, settled, "red"]


def test_one_of_each_never_overrules_a_plain_colour():
    assert answers(reading("red", "red", one_each=["red", "white"])) == ["red", "red"]
    dice_set = taught("red", "white")
    named = reading("red", "green", dice_set=dice_set, one_each=["red", "white", "unheard of"])
    assert answers(named)[1].endswith("?")


@given(st.integers(0, 999), st.integers(1, 4), st.sets(st.integers(0, 3), max_size=3))
def test_joint_chances_equal_brute_force(seed, dice, wanted):
    chances = np.random.default_rng(seed).dirichlet(np.ones(4), dice)
    expected = np.zeros_like(chances)
    for colours in itertools.product(range(4), repeat=dice):
        holds = all(colours.count(colour) == 1 for colour in wanted)
        weight = chances[range(dice), colours].prod() * (one_each.TRUST if holds else 1)
        expected[range(dice), colours] += weight
    expected /= expected.sum(axis=1, keepdims=True)
    assert one_each.with_one_each(chances, sorted(wanted)) == pytest.approx(expected)


@given(st.lists(st.floats(0, 255), min_size=3 * len(MEASURES), max_size=3 * len(MEASURES)))
def test_any_appearance_gets_a_default_name(appearance):
    seen = Reading(9, 9, (Die(4, 4, 4, 1, None, 1, (), tuple(appearance)),))
    assert name_dice(seen, one_each=["red"]).dice[0].colour in DEFAULT_COLOURS


def test_a_set_with_no_examples_is_refused():
    with pytest.raises(DiceSetError, match="has no examples"):
        reading("red", dice_set=DiceSet("empty"))


def test_the_report_warns_only_of_a_pair_that_is_too_close():
    almost = ((204, 28, 30), WHITE)
    described = report(taught("red", almost, "blue", names=["ruby", "cherry", "sea"]))
    closest, *rest = described.pairs
    assert (closest.names, closest.too_close) == (("ruby", "cherry"), True)
    assert closest.apart < 0.7
    assert [(pair.too_close, pair.percent) for pair in rest] == [(False, "99.9%")] * 2
    assert len(described.warnings) == 1
    assert '"ruby" and "cherry"' in described.warnings[0]


def test_the_swatch_sheet_shows_each_body_colour():
    described = report(taught("red", "blue", "green", "white", names=["r", "b", "W" * 60, "白"]))
    pixels = {bytes(pixel).hex() for pixel in draw_swatches(described)[::4, ::4].reshape(-1, 3)}
    assert {swatch.body[1:] for swatch in described.colours} <= pixels
    red, green, blue = bytes.fromhex(described.colours[0].body[1:])
    assert red > 170 > 60 > max(green, blue)


def test_reading_with_a_set_does_not_import_scikit_learn(samples):
    taught("red", "blue")
    script = (
        "import sys; from dicelens import load_set; from tests.colours.painted import *\n"
        "print(answers(reading('blue', dice_set=load_set('mine'))), 'sklearn' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=samples.parent
    )
    assert done.stdout.strip() == "['blue'] False", done.stderr
