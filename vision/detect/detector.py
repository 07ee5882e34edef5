"""From a picture to its dice: the stages, in order."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelens.models.runtime import Nets, shipped
from dicelens.vision.detect.appearance import describe
from dicelens.vision.detect.augment import Candidate, given_up, study
from dicelens.vision.detect.close_up import crop_of
from dicelens.vision.detect.decide import Decision, decide, in_doubt, with_tops, without_parts
from dicelens.vision.detect.doubts import other_die, pip_die
from dicelens.vision.detect.finder import MOST_DICE, Find, find
from dicelens.vision.detect.numerals import as_shapes, read_texts
from dicelens.vision.detect.pips import OTHER_DIE
from dicelens.vision.detect.quality import picture_doubts
from dicelens.vision.detect.shapes import Numeral, Outline, outline
from dicelens.vision.detect.up import Witness, estimate_up
from dicelens.vision.detect.verifier import verify, with_outline, with_verdict
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Box, Die, Reading, Spot, in_reading_order

_MOST_READ = 3  # Of one die's numerals.


def see(
    image_rgb: Pixels,
    *,
    fast: bool = False,
    within: Sequence[Box] = (),
    die_size: float | None = None,
    nets: Nets | None = None,
) -> Reading:
    """The dice in an upright (height, width, 3) picture, in rows from the top left.

    `fast` searches fewer scales and takes fewer second looks, on one thread. A caller that knows
    where dice have landed gives the boxes to search `within`, and the edge of the dice if it can.
    """
    image_rgb, nets = np.ascontiguousarray(image_rgb), nets or shipped(live=fast)
    finds = find(image_rgb, nets, fast=fast, within=within, die_size=die_size)
    decision = decide(candidates_of(image_rgb, finds, nets, fast=fast), nets.thresholds)
    return read_dice(image_rgb, decision, nets, fast=fast)


def candidates_of(
    image_rgb: Pixels, finds: Sequence[Find], nets: Nets, *, fast: bool
) -> list[Candidate]:
    """What the reader makes of each find, and the other nets of those that are no plain pip die."""
    limits = nets.thresholds
    candidates = without_parts(study(image_rgb, finds, nets, fast=fast), limits)
    for n in in_doubt(candidates, limits, fast=fast):
        verdict = verify(image_rgb, nets.verifier, candidates[n].spot, fast=fast)
        candidates[n] = with_verdict(candidates[n], verdict)
    chosen = [n for n, one in enumerate(candidates) if one.chances[OTHER_DIE] > limits.maybe_other]
    if chosen:
        outlines = outline(image_rgb, nets.shapes, [candidates[n].spot for n in chosen], fast=fast)
        for n, one in zip(chosen, outlines, strict=True):
            candidates[n] = with_outline(candidates[n], one)
    return candidates


def read_dice(image_rgb: Pixels, decision: Decision, nets: Nets, *, fast: bool) -> Reading:
    """Read each die's top face, given the picture's "up", and measure its colours."""
    limits, (height, width) = nets.thresholds, image_rgb.shape[:2]
    pipped, outlines, ups = _on_their_tops(image_rgb, decision, nets, fast)
    dice = [pip_die(one, up, (width, height), limits) for one, up in zip(pipped, ups, strict=False)]
    tops: list[Spot] = [*dice]
    for candidate, body in zip(decision.others, outlines, strict=True):
        numerals = _maybe_tops(body, limits.maybe_top) if body.sides else []
        texts = read_texts(image_rgb, nets.numerals, numerals, fast=fast) if numerals else []
        shapes = as_shapes(body, texts, limits.numeral_temperature) if texts else []
        dice.append(die := other_die(candidate, shapes, (width, height), limits))
        tops.append(Spot(numerals[0].at.real, numerals[0].at.imag, die.size) if numerals else die)
    faces = [one.face for one in pipped] + [one.face for one in outlines]
    dice = [
        _pictured(die, appearance, crop_of(image_rgb, top, die.marks))
        for die, top, appearance in zip(dice, tops, describe(image_rgb, faces), strict=True)
    ]
    missed = decision.maybe_missed or len(dice) > MOST_DICE
    doubts = picture_doubts(image_rgb, dice, faces, ups, missed, limits)
    in_rows = in_reading_order(dice[: len(pipped)]), in_reading_order(dice[len(pipped) :])
    return Reading(width, height, *in_rows, doubts)


def _on_their_tops(
    image_rgb: Pixels, decision: Decision, nets: Nets, fast: bool
) -> tuple[list[Candidate], list[Outline], tuple[complex, ...]]:
    """The dice once the picture's "up" has had its say on their tops, and that "up" at each."""
    limits, (height, width) = nets.thresholds, image_rgb.shape[:2]

    def place(spot: Spot) -> complex:
        return complex(spot.x - width / 2, spot.y - height / 2) / float(max(width, height))

    pipped = list(decision.pipped)
    outlines = [one.outline for one in decision.others if one.outline]
    # A d4 has no flat face to show.
    flat = {n: one for n, one in enumerate(outlines) if one.sides not in (None, 4)}
    witnesses = [Witness(place(one.spot), (one.lean,)) for one in pipped] + [
        Witness(place(one.spot), *zip(*((it.lean, it.top) for it in one.numerals), strict=True))
        for one in flat.values()
    ]
    up = estimate_up(witnesses, limits.lean_error)
    for (n, one), tops in zip(flat.items(), up.chances[len(pipped) :], strict=True):
        weighed = (replace(it, top=top) for it, top in zip(one.numerals, tops, strict=True))
        outlines[n] = replace(one, numerals=tuple(weighed))
    led = {
        n: given_up(image_rgb, nets.reader, die, lean, fast=fast)
        for n, (die, lean) in enumerate(zip(pipped, up.leans, strict=False))
        if abs(die.lean - lean) > limits.cocked
    }
    kept = with_tops(pipped, led, up.leans, limits)
    leans = (*(up.leans[n] for n in kept), *up.leans[len(pipped) :])
    return list(kept.values()), outlines, leans


def _maybe_tops(body: Outline, least: float) -> list[Numeral]:
    ranked = sorted(body.numerals, key=lambda numeral: -numeral.top)[:_MOST_READ]
    return [numeral for numeral in ranked if numeral.top >= least]


def _pictured(die: Die, appearance: tuple[float, ...], crop: bytes) -> Die:
    shapes = tuple(_pictured(other, appearance, crop) for other in die.other_shapes)
    return replace(die, appearance=appearance, crop=crop, other_shapes=shapes)
