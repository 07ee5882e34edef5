"""The chance that a candidate is a die: by the nets' word on it, and then by the company it keeps.

Seen from above, a numeral d6 is a tile, and two flush dice are a domino. But dice come with dice
of their size, and keys, tiles and dominoes with more of themselves.
"""

import math
from collections.abc import Sequence

import numpy as np

from dicelens.models.config import Thresholds
from dicelens.vision.detect import shapes
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.duplicates import whole_dice
from dicelens.vision.detect.pips import NO_DIE
from dicelens.vision.detect.scores import logit

Evidence = tuple[float, ...]

_FIRMEST_NO = 5.0  # The verifier's, in log odds, so that it has no veto over the other nets.
_SURE, _ALIKE_IN_SIZE = 0.9, 1.4
_MOST_KIN, _MOST_LOOK_ALIKES = 4, 12  # More say nothing new.


def pip_evidence(candidate: Candidate) -> Evidence:
    """For a pip die: the word of the nets, and pips that count up to its value.

    The reader and the verifier count as equals. They agree too often for a fit to tell them apart.
    """
    reader, finder, verifier = _word_of_the_nets(candidate)
    return (reader + verifier) / 2, finder, candidate.counted


def other_evidence(candidate: Candidate) -> Evidence:
    """For a die without pips: the word of the same nets, and that of the shape net."""
    assert candidate.outline is not None
    return *_word_of_the_nets(candidate), -logit(candidate.outline.chances[shapes.NO_DIE])


def belief(candidate: Candidate, limits: Thresholds) -> float:
    """The chance that a candidate, taken alone, is a die of any kind."""
    with_pips = chance_by(limits.pip_belief, pip_evidence(candidate))
    if candidate.outline is None:
        return with_pips
    without = chance_by(limits.other_belief, other_evidence(candidate))
    return without + candidate.pipped * (with_pips - without)


def in_company(candidates: Sequence[Candidate], limits: Thresholds) -> dict[int, Evidence]:
    """The evidence that `company_belief` weighs, by index: each thing once, the likeliest first.

    That is its own belief, and among the other things of its size, the number of sure dice of its
    kind and the number that are surely no dice.
    """
    beliefs = np.array([belief(one, limits) for one in candidates])
    ranked = np.argsort(-beliefs, kind="stable").tolist()
    bodies = [candidates[n].body for n in ranked]
    whole = whole_dice([one.spot for one in bodies], [one.face for one in bodies], limits)
    kept = [ranked[n] for n in whole]
    sizes = np.log([candidates[n].spot.size for n in kept])
    pipped, chances = np.array([candidates[n].pipped for n in kept]), beliefs[kept]
    same_kind = np.outer(pipped, pipped) + np.outer(1 - pipped, 1 - pipped)
    alike = np.abs(sizes - sizes[:, None]) < math.log(_ALIKE_IN_SIZE)
    np.fill_diagonal(alike, val=False)
    kin = (same_kind * (alike & (chances > _SURE))).sum(axis=1)
    look_alikes = (alike & (chances < 1 - _SURE)).sum(axis=1)
    company = np.log1p([np.minimum(kin, _MOST_KIN), np.minimum(look_alikes, _MOST_LOOK_ALIKES)])
    rows = zip(map(logit, chances.tolist()), *company.tolist(), strict=True)
    return dict(zip(kept, rows, strict=True))


def chance_by(weights: Sequence[float], evidence: Evidence) -> float:
    """By a logistic regression's intercept and weights."""
    return 1 / (1 + math.exp(-sum(w * x for w, x in zip(weights, (1, *evidence), strict=True))))


def _word_of_the_nets(candidate: Candidate) -> tuple[float, float, float]:
    """That of the reader, the finder and the verifier, for which the reader speaks until then."""
    verdict = max(-_FIRMEST_NO, -logit((candidate.verdict or candidate.chances)[NO_DIE]))
    return -logit(candidate.chances[NO_DIE]), logit(candidate.score), verdict
