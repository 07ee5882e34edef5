"""Weighs a picture's candidates: which are pip dice, which other dice, and which nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from dicelens.models.config import Thresholds
from dicelens.vision.detect import shapes
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.belief import belief, chance_by, in_company
from dicelens.vision.detect.duplicates import is_part, suppress
from dicelens.vision.detect.logos import LOGO_RULE, bears_a_picture, by_elimination, is_of_their_set
from dicelens.vision.detect.pips import NO_DIE
from dicelens.vision.detect.up import is_side

_MAYBE_ON_IT = 0.3  # The chance that a place is part of a die, by its outline.
_MOST_VERIFIED = 64  # Bounds the time for a picture of look-alikes. The rest keep their doubts.
PLAIN_PIPS_RULE, UP_RULE = "plain-pips", "up"


@dataclass(frozen=True, slots=True)
class Decision:
    """The candidates that are taken for dice, each with its `presence`."""

    pipped: tuple[Candidate, ...]
    others: tuple[Candidate, ...]
    maybe_missed: bool


def decide(candidates: Sequence[Candidate], limits: Thresholds) -> Decision:
    """Decide on every candidate in the light of the rest."""
    sure = [c for c in candidates if 1 - c.chances[NO_DIE] > limits.settled and c.score > 0.5]
    pipped, others, maybe_missed = [], [], False
    for n, evidence in in_company(candidates, limits).items():
        one, chance = candidates[n], chance_by(limits.company_belief, evidence)
        may_be_die = chance >= limits.maybe_die or _is_vouched_for(one, limits)
        if not (may_be_die or _is_disputed(one, limits)):
            continue
        if chance < 0.5 and may_be_die and _has_plain_pips(one, limits):
            pipped.append(replace(one, presence=chance, overruled_by=(PLAIN_PIPS_RULE,)))
        elif chance < 0.5:
            maybe_missed = True
        elif one.outline is None or (one.pipped >= 0.5 and not bears_a_picture(one)):
            pipped.append(replace(one, presence=chance * one.pipped))
        elif bears_a_picture(one) and is_of_their_set(one, sure, limits):
            pipped.append(replace(one, presence=chance * one.pipped, overruled_by=(LOGO_RULE,)))
        else:
            others.append(replace(one, presence=chance))
    pipped = [by_elimination(die, sure, limits) for die in pipped]
    return Decision(tuple(pipped), tuple(others), maybe_missed)


def without_parts(candidates: Sequence[Candidate], limits: Thresholds) -> list[Candidate]:
    """All but the weak finds on plain pip dice, which need not wake the larger nets."""
    plain = [one for one in candidates if _is_read(one, limits) and one.score > limits.plain_find]
    return [
        one
        for one in candidates
        if one.score > limits.strong_find
        or not any(is_part(one.spot, die.spot, die.face, limits) for die in plain)
    ]


def in_doubt(candidates: Sequence[Candidate], limits: Thresholds, *, fast: bool) -> list[int]:
    """The indices of those that may be dice but are no plain pip die, the likeliest first."""

    def is_plain(one: Candidate) -> bool:
        found = one.score > limits.plain_find or (fast and belief(one, limits) > limits.certain)
        return found and _is_read(one, limits)

    chances = {n: belief(one, limits) for n, one in enumerate(candidates) if not is_plain(one)}
    for n, evidence in in_company(candidates, limits).items() if chances else ():
        if n in chances:
            chances[n] = max(chances[n], chance_by(limits.company_belief, evidence))
    believed = {n for n in chances if candidates[n].chances[NO_DIE] < 0.5}  # By the reader.
    worth = (n for n in chances if chances[n] > limits.worth_verifying or n in believed)
    return sorted(worth, key=lambda n: -chances[n])[:_MOST_VERIFIED]


def with_tops(
    dice: Sequence[Candidate],
    led: Mapping[int, Candidate],
    ups: Sequence[complex],
    limits: Thresholds,
) -> dict[int, Candidate]:
    """The dice by index, each replaced by the face that it was `led` to if that one lies flat.

    That face may be listed already. A weak find, or one on that die's body, was then a side of it.
    Any other is a die of its own, which leans on its neighbour.
    """

    def is_among(face: Candidate, others: Iterable[Candidate]) -> bool:
        spots = [face.spot, *(one.spot for one in others)]
        return next(suppress(spots, limits.same_candidate, limits)) != [0]

    tops = dict(enumerate(dice))
    for n, face in led.items():
        if abs(face.lean - ups[n]) > limits.cocked or face.chances[NO_DIE] >= limits.maybe_die:
            continue
        if is_side(dice[n].lean, ups[n]) and is_among(face, [dice[n]]):
            continue  # It is the same side, and the reader only repeats the lean that it was told.
        if not is_among(face, (die for m, die in tops.items() if m != n)):
            rules = (*dice[n].overruled_by, UP_RULE)
            tops[n] = replace(face, presence=dice[n].presence, overruled_by=rules)
        elif dice[n].score < limits.strong_find or face.face.covers(dice[n].spot) > _MAYBE_ON_IT:
            del tops[n]
    return tops


def _is_read(candidate: Candidate, limits: Thresholds) -> bool:
    return candidate.chances[candidate.value] > limits.settled and candidate.counted == 1


def _clarity(candidate: Candidate) -> float:
    return max(candidate.chances[1:]) / (sum(candidate.chances[1:]) + 1e-9)


def _has_plain_pips(candidate: Candidate, limits: Thresholds) -> bool:
    """Such a thing is shown with a doubt, even if it looks more like a button or a socket."""
    clear = candidate.pipped > 0.5 and _clarity(candidate) > limits.plain_pips
    return clear and candidate.counted > 0.75


def _is_vouched_for(candidate: Candidate, limits: Thresholds) -> bool:
    """Whether both nets that saw it close up are sure of its pips, however faintly it was found."""
    opinions = (candidate.chances, candidate.verdict)
    return all(one is not None and one[candidate.value] > limits.confirmed for one in opinions)


def _is_disputed(candidate: Candidate, limits: Thresholds) -> bool:
    """Whether some nets believe in plain pips, or in a plain shape. Those never go in silence."""
    if candidate.outline and candidate.is_other and candidate.spot.size >= limits.smallest_px:
        shaped = 1 - candidate.outline.chances[shapes.NO_DIE] > limits.certain
        return shaped and candidate.chances[NO_DIE] < 0.5
    backed = candidate.chances[NO_DIE] < 0.5 or candidate.score > limits.plain_find
    return backed and candidate.score > limits.sure_find and _has_plain_pips(candidate, limits)
