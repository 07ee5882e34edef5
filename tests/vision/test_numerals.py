"""From what a numeral says to a die's shape, value and doubts, with made-up answers of the nets."""

from dataclasses import replace

import numpy as np
import pytest

from dicelens.models.config import thresholds
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.doubts import other_die
from dicelens.vision.detect.numerals import TEXTS, Text, as_shapes
from dicelens.vision.detect.shapes import CLASSES, Numeral, Outline
from dicelens.vision.types import Spot

LIMITS = replace(thresholds(), sure_numeral=0.85, sure_shape=0.85)


def die_of(shapes, *numerals, presence=1.0, temperature=1.0):
    """Each numeral is its chance of being on top, and the votes for its texts."""
    spot = Spot(200, 200, 60)
    outline = Outline(None, tuple(shapes.get(name, 1e-4) for name in CLASSES), spot, ())
    texts = [
        Text(Numeral(0j, 20, 0j, top), np.array([votes.get(text, 0.0) for text in TEXTS]), None)
        for top, votes in numerals
    ]
    candidate = Candidate(1.0, (), spot, (), outline=outline, presence=presence)
    return other_die(candidate, as_shapes(outline, texts, temperature), (400, 400), LIMITS)


@pytest.mark.parametrize(
    ("shape", "text", "value"),
    [
        ("d10", "0", 10),
        ("d10", "10", 10),
        ("d100", "00", 0),
        ("d100", "70", 70),
        ("d6", "6 or 9", 6),
        ("d8", "6 or 9", 6),
        ("d20", "9", 9),
    ],
)
def test_a_plain_numeral_is_read_with_no_doubt(shape, text, value):
    die = die_of({shape: 1}, (1, {text: 1}))
    assert (die.sides, die.value, die.marks, die.doubts) == (int(shape[1:]), value, "numerals", ())


@pytest.mark.parametrize(
    ("shape", "votes"),
    [
        ("d20", {"6 or 9": 1}),
        ("d12", {"6": 0.95, "9": 0.05}),
        ("d8", {"1": 0.95, "7": 0.05}),
        ("d20", {"logo": 1}),
        ("d20", {}),
    ],
)
def test_look_alikes_logos_and_blurs_are_never_guessed_in_silence(shape, votes):
    assert "value" in die_of({shape: 1}, (1, votes)).doubts


def test_a_value_that_the_shape_lacks_is_ruled_out():
    die = die_of({"d6": 1}, (1, {"1": 0.6, "7": 0.4}))
    assert (die.value, die.doubts) == (1, ())


def test_two_faces_that_may_be_the_top_raise_a_doubt():
    die = die_of({"d20": 1}, (0.6, {"17": 1}), (0.4, {"3": 1}))
    assert (die.value, die.doubts) == (17, ("value",))


def test_sharpening_clears_a_faint_numeral_but_not_an_open_top():
    faint = die_of({"d20": 1}, (1, {"12": 0.75, "17": 0.25}), temperature=0.5)
    open_top = die_of({"d20": 1}, (0.75, {"12": 1}), (0.25, {"17": 1}), temperature=0.5)
    assert (faint.doubts, open_top.doubts) == ((), ("value",))


def test_the_numeral_settles_a_doubtful_shape_if_only_one_has_it():
    assert die_of({"d10": 0.6, "d100": 0.4}, (1, {"40": 1})).sides == 100
    die = die_of({"d10": 0.6, "d8": 0.4}, (1, {"5": 1}))
    assert (die.sides, die.doubts) == (10, ("sides",))
    assert [(other.sides, other.value) for other in die.other_shapes] == [(8, 5)]


@pytest.mark.parametrize("shape", ["d6", "d20"])
def test_a_logo_is_guessed_to_be_the_highest_face(shape):
    assert die_of({shape: 1}, (1, {"logo": 1})).value == int(shape[1:])


def test_what_may_be_no_die_gets_a_value_only_if_it_reads_well():
    assert die_of({"d8": 1}, (1, {"5": 1}), presence=0.7).value == 5
    smudge = die_of({"d8": 1}, (1, {"5": 0.1, "3": 0.1}), presence=0.7)
    assert (smudge.value, smudge.doubts) == (None, ("maybe-not-a-die",))
