"""Labels hide neither dice nor each other, in any crowd and any script."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens import Die, DieDoubt, Reading, Spot
from dicelens.table.photos import draw_reading
from dicelens.vision.draw.annotate import Mark, draw_dice
from dicelens.vision.draw.fonts import font_for
from dicelens.vision.draw.label_layout import place_labels, ring_radii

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


@given(st.sets(st.tuples(st.integers(0, 12), st.integers(0, 9)), min_size=1, max_size=12))
def test_labels_stay_in_the_frame_and_off_each_other_and_the_pips(cells):
    spots = [Spot(20 + 50 * x, 15 + 50 * y, 40) for x, y in cells]
    boxes = place_labels(spots, [70] * len(spots), 20, (640, 480))
    assert boxes is not None or len(spots) > 4
    covered = np.zeros((480, 640), int)
    for spot in spots:
        covered[max(0, spot.y - 16) : spot.y + 16, spot.x - 16 : spot.x + 16] += 1
    for box in boxes or ():
        left, top = round(box.left), round(box.top)
        assert 0 <= left <= 640 - 70 and 0 <= top <= 480 - 20
        covered[top : top + 20, left : left + 70] += 1
    assert covered.max() == 1


def test_sixty_touching_dice_get_rings_that_do_not_cross_and_a_key_below():
    spots = [Spot(90 + 50 * x, 110 + 50 * y, 50) for x, y in itertools.product(range(10), range(6))]
    assert max(ring_radii(spots)) < 25
    drawn = draw_dice(TABLE, [Mark(s, str(n), "dark purple 6") for n, s in enumerate(spots, 1)])
    assert drawn.shape[0] > 480 and drawn.shape[1] == 640
    assert not any(changed(drawn)[s.y - 7 : s.y + 12, s.x - 7 : s.x + 12].any() for s in spots)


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
