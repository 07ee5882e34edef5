"""Weighs a picture's candidates: which are pip dice, which other dice, and which nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from dicelens.models.config import Thresholds
from dicelens.vision.detect import shapes
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.duplicates import whole_dice
from dicelens.vision.detect.pips import NO_DIE
from dicelens.vision.detect.scores import logit

_MIDDLE_OF_FACE = np.s_[19:45, 19:45]
_MOST_VERIFIED = 64  # Bounds the time for a picture of look-alikes. The rest keep their doubts.
_FIRMEST_NO = 5.0  # The verifier's, in log odds, so that it has no veto over the other nets.
LOGO_RULE, PLAIN_PIPS_RULE = "logo-of-the-set", "plain-pips"


@dataclass(frozen=True, slots=True)
class Decision:
    """The candidates that are taken for dice, each with its `presence`."""

    pipped: tuple[Candidate, ...]
    others: tuple[Candidate, ...]
    maybe_missed: bool


def decide(candidates: Sequence[Candidate], limits: Thresholds) -> Decision:
    """Decide on every candidate in the light of the rest."""
    sure = [c for c in candidates if 1 - c.chances[NO_DIE] > limits.settled and c.score > 0.5]
    believed = sorted(((belief(c, limits), c) for c in candidates), key=lambda pair: -pair[0])
    believed = [
        pair for pair in believed if pair[0] >= limits.maybe_die or _is_disputed(pair[1], limits)
    ]
    bodies = [one.outline if one.outline and one.pipped < 0.5 else one for _, one in believed]
    pipped, others, maybe_missed = [], [], False
    for n in whole_dice([one.spot for one in bodies], [one.face for one in bodies], limits):
        chance, one = believed[n]
        backed = chance >= limits.maybe_die or 1 - one.chances[NO_DIE] > limits.firm_reader
        if chance < 0.5 and backed and _has_plain_pips(one, limits):
            pipped.append(replace(one, presence=chance, overruled_by=(PLAIN_PIPS_RULE,)))
        elif chance < 0.5:
            maybe_missed = True
        elif one.outline is None or (one.pipped >= 0.5 and not _bears_a_picture(one)):
            pipped.append(replace(one, presence=chance * one.pipped))
        elif _bears_a_picture(one) and _is_of_their_set(one, sure, limits):
            pipped.append(replace(one, presence=chance * one.pipped, overruled_by=(LOGO_RULE,)))
        else:
            others.append(replace(one, presence=chance))
    return Decision(tuple(pipped), tuple(others), maybe_missed)


def in_doubt(candidates: Sequence[Candidate], limits: Thresholds, *, fast: bool) -> list[int]:
    """The indices of those that may be dice but are no plain pip die, the likeliest first."""

    def is_plain(one: Candidate) -> bool:
        read = one.chances[one.value] > limits.settled and one.counted == 1
        found = one.score > limits.plain_find or (fast and belief(one, limits) > limits.certain)
        return read and found

    chances = {n: belief(one, limits) for n, one in enumerate(candidates) if not is_plain(one)}
    worth = (n for n in chances if chances[n] > limits.worth_verifying)
    return sorted(worth, key=lambda n: -chances[n])[:_MOST_VERIFIED]


def pip_evidence(candidate: Candidate) -> tuple[float, ...]:
    """For a pip die: the word of the nets, and a face that reads as one thing.

    The reader and the verifier count as equals. They agree too often for a fit to tell them apart.
    """
    reader, finder, verifier = _word_of_the_nets(candidate)
    return (reader + verifier) / 2, finder, _clarity(candidate)


def other_evidence(candidate: Candidate) -> tuple[float, ...]:
    """For a die without pips: the word of the same nets, and that of the shape net."""
    assert candidate.outline is not None
    return *_word_of_the_nets(candidate), -logit(candidate.outline.chances[shapes.NO_DIE])


def _word_of_the_nets(candidate: Candidate) -> tuple[float, float, float]:
    """That of the reader, the finder and the verifier, for which the reader speaks until then."""
    verdict = max(-_FIRMEST_NO, -logit((candidate.verdict or candidate.chances)[NO_DIE]))
    return -logit(candidate.chances[NO_DIE]), logit(candidate.score), verdict


def belief(candidate: Candidate, limits: Thresholds) -> float:
    """The chance that a candidate is a die of any kind."""
    with_pips = _chance(limits.pip_belief, pip_evidence(candidate))
    if candidate.outline is None:
        return with_pips
    without = _chance(limits.other_belief, other_evidence(candidate))
    return without + candidate.pipped * (with_pips - without)


def _chance(weights: Sequence[float], evidence: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(w * x for w, x in zip(weights, (1, *evidence), strict=True))))


def _clarity(candidate: Candidate) -> float:
    return max(candidate.chances[1:]) / (sum(candidate.chances[1:]) + 1e-9)


def _has_plain_pips(candidate: Candidate, limits: Thresholds) -> bool:
    """Such a thing is shown with a doubt, even if it looks more like a button or a socket."""
    clear = candidate.pipped > 0.5 and _clarity(candidate) > limits.plain_pips
    return clear and candidate.counted > 0.75


def _is_disputed(candidate: Candidate, limits: Thresholds) -> bool:
    """Whether the reader or the finder believes in plain pips. Those never go in silence."""
    backed = candidate.chances[NO_DIE] < 0.5 or candidate.score > limits.plain_find
    return (
        backed
        and candidate.score > limits.faintest_live_find
        and _has_plain_pips(candidate, limits)
    )


def _bears_a_picture(candidate: Candidate) -> bool:
    """Whether the face shows neither pips that can be counted nor a plain numeral."""
    unread = candidate.outline is not None and candidate.outline.sides is None
    return candidate.counted < 0.5 and (0 if unread else 0.03) < candidate.pipped < 0.9


def _is_of_their_set(candidate: Candidate, dice: Sequence[Candidate], limits: Thresholds) -> bool:
    """Whether pip dice of its colour are several, and outnumber the dice without pips."""
    middle = candidate.face.crop_rgb[_MIDDLE_OF_FACE]

    def is_twin(die: Candidate) -> bool:
        top = die.face.top
        cells = cv2.resize(die.face.crop_rgb, top.shape, interpolation=cv2.INTER_AREA)
        body = np.average(cells, axis=(0, 1), weights=top**2 + 1e-6)
        alike = np.linalg.norm(middle - body, axis=2) < limits.same_colour
        return bool(alike.mean() > limits.least_bare)

    twins = sum(is_twin(die) for die in dice if die.pipped > limits.settled)
    return twins > max(1, sum(1 - die.pipped > limits.settled for die in dice))
