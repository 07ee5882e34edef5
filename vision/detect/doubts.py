"""Makes a `Die` of each candidate that was taken for one, with the doubts that it deserves."""

import math
from collections.abc import Sequence
from dataclasses import replace

from dicelens.models.config import Thresholds
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.logos import LOGO_RULE
from dicelens.vision.detect.numerals import AsShape
from dicelens.vision.detect.pips import NO_DIE, VALUES
from dicelens.vision.detect.scores import tempered
from dicelens.vision.detect.shapes import CLASS_OF_SIDES, PIP_DIE, UNREAD_DIE
from dicelens.vision.detect.up import is_side
from dicelens.vision.types import Die, DieDoubt, Marks, Spot, faces_of

COUNT_RULE, LOOK_ALIKE_RULE, SIZE_RULE = "pips-counted", "look-alike-numeral", "too-small"
SIDE_RULE = "side-face"
_LOOK_ALIKES = {6: 9, 9: 6, 1: 7, 7: 1}

Size = tuple[int, int]  # A picture's width and height.


def pip_die(candidate: Candidate, up: complex, size: Size, limits: Thresholds) -> Die:
    """`up` is the lean that it would have if it lay flat."""
    spot, chances = candidate.spot, tempered(candidate.chances[VALUES], limits.pip_temperature)
    # The reader and the verifier together outweigh the count, which takes glints for pips.
    read = sum(one.chances[candidate.value] for one in candidate.glances)
    read /= sum(1 - one.chances[NO_DIE] for one in candidate.glances) + 1e-9
    verdict = candidate.verdict[candidate.value] if candidate.verdict else 0
    confirmed = verdict > limits.confirmed and read > limits.seconded
    miscounted = candidate.counted < 0.5 and not confirmed
    overruled = {
        COUNT_RULE: miscounted,
        SIZE_RULE: spot.size < limits.smallest_px,
        SIDE_RULE: abs(up) > limits.low_camera and is_side(candidate.lean, up),
    }
    is_guess = any(overruled.values()) or LOGO_RULE in candidate.overruled_by
    barely_found = candidate.score < limits.sure_find
    raised = {
        DieDoubt.VALUE: max(chances) < limits.sure_value or is_guess,
        DieDoubt.MAYBE_NOT_A_DIE: candidate.presence < limits.sure_die or barely_found,
        DieDoubt.CUT_OFF: _margin(spot, size) < limits.cut_off * spot.size,
        DieDoubt.COCKED: abs(candidate.lean - up) > limits.cocked and not overruled[SIDE_RULE],
    }
    return Die(
        *_inside(spot, size),
        spot.size,
        candidate.value,
        confidence=candidate.presence * max(chances),
        doubts=tuple(doubt for doubt, holds in raised.items() if holds),
        chances=chances,
        overruled_by=(*candidate.overruled_by, *(rule for rule in overruled if overruled[rule])),
    )


def other_die(
    candidate: Candidate, shapes: Sequence[AsShape], size: Size, limits: Thresholds
) -> Die:
    """`shapes` are its readings, the likeliest first. With none, it is a die that is not read."""
    outline = candidate.outline
    assert outline is not None
    raised = {
        DieDoubt.MAYBE_NOT_A_DIE: candidate.presence < limits.sure_other_die,
        DieDoubt.CUT_OFF: _margin(outline.spot, size) < limits.cut_off * outline.spot.size,
    }
    doubts = tuple(doubt for doubt, holds in raised.items() if holds)
    unread = replace(Die.unread(Spot(*_inside(outline.spot, size), outline.width)), doubts=doubts)
    if not shapes:
        return unread
    # The rest of the chance is that of a die of symbols, or of a shape that is not read.
    readable = sum(outline.chances[n] for n in CLASS_OF_SIDES.values())
    unreadable = outline.chances[UNREAD_DIE] + outline.chances[PIP_DIE]
    readable, _ = tempered((readable, unreadable), math.sqrt(limits.numeral_temperature))
    die, *rivals = (
        _as_shape(unread, shape, candidate.presence * readable, limits)
        for shape in shapes
        if shape.chance >= limits.maybe_shape
    )
    if DieDoubt.MAYBE_NOT_A_DIE in doubts and (die.confidence or 0) < limits.illegible:
        return unread
    if readable * shapes[0].chance >= limits.sure_shape:
        return die
    return replace(die, doubts=(*die.doubts, DieDoubt.SIDES), other_shapes=tuple(rivals))


def _as_shape(unread: Die, shape: AsShape, presence: float, limits: Thresholds) -> Die:
    chance_of = dict(zip(faces_of(shape.sides), shape.chances, strict=True))
    best = chance_of[shape.value]
    mistakable = chance_of.get(_LOOK_ALIKES.get(shape.value, -1), 0) >= limits.look_alike
    doubted = best < limits.sure_numeral or mistakable
    return replace(
        unread,
        value=shape.value,
        confidence=min(1.0, presence * shape.chance * best),
        doubts=(DieDoubt.VALUE,) * doubted + unread.doubts,
        sides=shape.sides,
        marks=Marks.NUMERALS,
        chances=shape.chances,
        overruled_by=(LOOK_ALIKE_RULE,) * mistakable,
    )


def _margin(spot: Spot, size: Size) -> float:
    return min(spot.x, spot.y, size[0] - 1 - spot.x, size[1] - 1 - spot.y)


def _inside(spot: Spot, size: Size) -> tuple[float, float]:
    return min(max(spot.x, 0), size[0] - 1), min(max(spot.y, 0), size[1] - 1)
