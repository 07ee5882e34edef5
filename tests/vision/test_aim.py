"""What a player is told about the camera's aim."""

import cv2
import numpy as np
import pytest

from dicelens.vision.aim import Aim, judge_aim
from dicelens.vision.types import Die, PictureDoubt, Reading

FELT, WHITE = (50, 125, 60), (255, 255, 255)


def judged(ground=FELT, *, size=60, count=3, doubts=(), lamp=False):
    image = np.full((360, 640, 3), ground, np.uint8)
    dice = tuple(Die(100 + 150 * at, 100, size, 4) for at in range(count))
    for die in dice:
        cv2.circle(image, (die.x, die.y), size // 2, WHITE, -1)
    if lamp:
        cv2.circle(image, (320, 260), 50, WHITE, -1)
    return judge_aim(image, Reading(640, 360, dice, doubts=doubts))


@pytest.mark.parametrize("ground", [FELT, WHITE, (5, 5, 5)])
def test_white_dice_are_no_glare_and_no_table_is_too_light_or_too_black(ground):
    assert judged(ground) is Aim.GOOD


def test_each_fault_is_named():
    assert judged((20, 30, 20), count=0) is Aim.TOO_DARK
    assert judged(doubts=(PictureDoubt.TOO_DARK,)) is Aim.TOO_DARK
    assert judged(doubts=(PictureDoubt.LOW_CAMERA,), size=20) is Aim.TOO_LOW
    assert judged(size=20) is Aim.TOO_FAR
    assert judged(lamp=True) is judged(lamp=True, count=0) is Aim.GLARE
    assert judged(count=0) is Aim.NO_DICE
    assert len({aim.advice for aim in Aim}) == len(Aim)
