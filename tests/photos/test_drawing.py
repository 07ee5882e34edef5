"""Labels hide neither dice nor each other, in any crowd and any script."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens import Die, DieDoubt, Reading, Spot
from dicelens.table.photos import draw_reading
from dicelens.vision.draw.annotate import Mark, draw_dice
from dicelens.vision.draw.fonts import font_for
from dicelens.vision.draw.label_layout import place_badges, place_labels, ring_radii
from dicelens.vision.types import Marks

TABLE = np.full((480, 640, 3), 90, np.uint8)
TABLE.flags.writeable = False
ALONE = Spot(320, 240, 50)


def changed(drawn):
    return (drawn[:480] != TABLE).any(axis=2)


def test_no_marks_give_a_plain_copy():
    drawn = draw_dice(TABLE, [])
    assert drawn is not TABLE
    assert np.array_equal(drawn, TABLE)


def test_a_mark_surrounds_its_die_and_leaves_the_face_bare():
    drawn = draw_dice(TABLE, [Mark(ALONE, "1", "red 4")])
    assert drawn.shape == TABLE.shape
    assert not changed(drawn)[218:262, 298:342].any()
    assert changed(drawn)[240, 355:365].any(), "no ring"
    assert (drawn[150:200] == 255).all(axis=2).any(), "no white text above the die"


def test_a_doubt_shows_in_shape_and_not_only_in_colour():
    sure, doubted = (draw_dice(TABLE, [Mark(ALONE, "1", doubted=d)]) for d in (False, True))
    assert changed(doubted)[240:].sum() < 0.95 * changed(sure)[240:].sum()


def assert_apart(spots, boxes, reach):
    """No box leaves the frame, or meets another or the disc of `reach` edges round a die."""
    rows, columns = np.arange(480, dtype="f4")[:, None] + 0.5, np.arange(640, dtype="f4") + 0.5
    covered = sum(np.hypot(columns - s.x, rows - s.y) < reach * s.size for s in spots).clip(0, 1)
    assert len(boxes) == len(spots)
    for box in boxes:
        assert 0 <= box.left <= 640 - box.width and 0 <= box.top <= 480 - box.height
        across, down = columns - box.left - box.width / 2, rows - box.top - box.height / 2
        straight = (box.width - box.height) / 2  # of the pill, between its round ends
        covered += np.hypot((np.abs(across) - straight).clip(0), down) < box.height / 2 - 0.5
    assert covered.max() == 1


@settings(max_examples=15)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 4)), min_size=1, max_size=12))
def test_every_die_of_a_scattered_throw_gets_a_label_that_hides_nothing(cells):
    spots = [Spot(25 + 118 * x, 25 + 107 * y, 40) for x, y in cells]
    assert_apart(spots, place_labels(spots, [70] * len(spots), 20, (640, 480)), 0.7)


def test_every_die_of_a_touching_cluster_gets_a_label_that_hides_nothing():
    spots = [Spot(280 + 42 * x, 200 + 42 * y, 40) for x in range(3) for y in range(2)]
    assert_apart(spots, place_labels(spots, [70] * 6, 20, (640, 480)), 0.7)


def test_in_two_touching_rows_along_the_edge_of_the_picture_no_badge_is_on_a_die():
    spots = [Spot(22 + 42 * x, 50 + 42 * y, 40) for x in range(15) for y in range(2)]
    assert place_labels(spots, [70] * 30, 20, (640, 480)) is None
    assert_apart(spots, place_badges(spots, 16, (640, 480)), 0.7)


def test_sixty_touching_dice_get_rings_that_do_not_cross_and_a_key_below():
    spots = [Spot(90 + 50 * x, 110 + 50 * y, 50) for x, y in itertools.product(range(10), range(6))]
    assert max(ring_radii(spots)) < 25
    drawn = draw_dice(TABLE, [Mark(s, str(n), "dark purple 6") for n, s in enumerate(spots, 1)])
    assert drawn.shape[0] > 480 and drawn.shape[1] == 640
    assert not any(changed(drawn)[s.y - 13 : s.y + 14, s.x - 13 : s.x + 14].any() for s in spots)


@pytest.mark.parametrize(
    "label", ["", "骰子", "أحمر", "🎲", "a\nb\0\udcff", "long " * 99], ids=ascii
)
@pytest.mark.parametrize("side", [1, 300])
def test_any_label_on_any_picture(label, side):
    drawn = draw_dice(TABLE[:side, :side], [Mark(Spot(0, 0, 40), "12", label)])
    assert drawn.shape[1] == side
    assert (drawn != 90).any()


def test_another_script_gets_letters_and_not_boxes():
    font = font_for("жя", 20)
    if font.getname()[0] == "Aileron":
        pytest.skip("no font with Cyrillic is installed")
    assert bytes(font.getmask("ж")) != bytes(font.getmask("я"))


def test_a_reading_is_drawn_at_the_scale_of_the_picture_given():
    die = Die(640, 480, 100, 4, "red", 0.5, (DieDoubt.VALUE,))
    drawn = draw_reading(TABLE, Reading(1280, 960, (die,)))
    assert np.array_equal(drawn, draw_dice(TABLE, [Mark(ALONE, "1", "red 4?", doubted=True)]))


@pytest.mark.parametrize(("labels", "first"), [(None, "red 4"), (["ember"], "ember")])
def test_other_dice_are_numbered_on_with_their_shapes(labels, first):
    tens = Die(320, 240, 50, 0, "blue", sides=100, marks=Marks.NUMERALS)
    reading = Reading(640, 480, (Die(100, 100, 40, 4, "red"),), (tens, Spot(500, 400, 40)))
    marks = [
        Mark(Spot(100, 100, 40), "1", first),
        Mark(Spot(320, 240, 40), "2", "blue d%: 00"),
        Mark(Spot(500, 400, 40), "3", "not read; type it", doubted=True),
    ]
    assert np.array_equal(draw_reading(TABLE, reading, labels), draw_dice(TABLE, marks))
