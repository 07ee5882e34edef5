"""Test-time augmentation: looks again at each find, as often as it takes, and pools the answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.models.config import Thresholds
from dicelens.models.runtime import Net, Nets
from dicelens.vision.detect.crops import UPRIGHT, View
from dicelens.vision.detect.duplicates import suppress
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.finder import Find
from dicelens.vision.detect.pips import NO_DIE, VALUES, Glance, glance
from dicelens.vision.detect.shapes import Outline
from dicelens.vision.detect.up import is_side
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Spot

# Turns stay small: from a low camera, only "up" tells the top face from a side.
_SECOND_VIEWS = (View(0.2, mirror=True),)
_FURTHER_VIEWS = (
    View(-0.25, zoom=0.9),
    View(0.25, zoom=1.1),
    View(-0.15, mirror=True, zoom=1.1),
    View(0.0, mirror=True, zoom=0.9),
)
# Bounds the time that a picture full of look-alikes can take. The rest keep their doubts.
_MOST_STUDIED = 48


@dataclass(frozen=True, slots=True)
class Candidate:
    """A find with its glances; the first is upright. `chances` are the reader's classes, pooled.

    Later stages add the verifier's `verdict`, the shape net's `outline`, the `presence` (the chance
    that it is a die of the kind that it is taken for), and any rules that overruled them.
    """

    score: float
    glances: tuple[Glance, ...]
    spot: Spot
    chances: tuple[float, ...]
    verdict: tuple[float, ...] | None = None
    outline: Outline | None = None
    presence: float = 0.0
    overruled_by: tuple[str, ...] = ()

    @classmethod
    def of(cls, score: float, glances: Sequence[Glance]) -> "Candidate":
        rows = [(g.spot.x, g.spot.y, g.spot.size, *g.chances) for g in glances]
        x, y, size, *chances = (sum(column) / len(rows) for column in zip(*rows, strict=True))
        return cls(score, tuple(glances), Spot(x, y, size), tuple(chances))

    @property
    def face(self) -> Face:
        return self.glances[0].face

    @property
    def value(self) -> int:
        values = self.chances[VALUES]
        return 1 + values.index(max(values))

    @property
    def pipped(self) -> float:
        """The chance that this has pips, given that it is a die."""
        return sum(self.chances[VALUES]) / (1 - self.chances[NO_DIE] + 1e-6)

    @property
    def is_other(self) -> bool:
        """Whether it is more likely a die without pips, and has been outlined as one."""
        return self.outline is not None and self.pipped < 0.5

    @property
    def body(self) -> "Candidate | Outline":
        """Whichever net's `spot` and `face` show the whole die."""
        return self.outline if self.outline and self.is_other else self

    @property
    def counted(self) -> float:
        """The share of glances in which the pips, counted one by one, agree with the value."""
        value = self.value
        return sum(one.pips == value for one in self.glances) / len(self.glances)

    @property
    def lean(self) -> complex:
        return sum(one.lean for one in self.glances) / len(self.glances)

    def is_settled(self, limits: Thresholds) -> bool:
        """Whether more views could hardly change the answer."""
        sure = max(self.chances) > limits.settled
        return sure and (max(self.chances[VALUES]) < 0.5 or self.counted == 1)


def study(image_rgb: Pixels, finds: Sequence[Find], nets: Nets, *, fast: bool) -> list[Candidate]:
    """Centre each find on its top face, merge those that meet there, and read the rest.

    What a `fast` glance leaves unsettled is read afresh by the full reader.
    """
    reader, limits = nets.reader, nets.thresholds
    first = glance(image_rgb, reader, [(find.spot, UPRIGHT) for find in finds])
    candidates = [Candidate.of(f.score, [g]) for f, g in zip(finds, first, strict=True)]
    candidates = _distinct(candidates, limits)
    for _ in range(1 if fast else 2):
        astray = [n for n, c in enumerate(candidates) if _is_astray(c, limits, fast)]
        again = glance(image_rgb, reader, [(candidates[n].spot, UPRIGHT) for n in astray])
        for n, one in zip(astray, again, strict=True):
            candidates[n] = Candidate.of(candidates[n].score, [one])
        candidates = _distinct(candidates, limits) if astray else candidates
    if not fast:
        _add_views(image_rgb, reader, candidates, range(len(candidates)), _SECOND_VIEWS)
    unsettled = [n for n, c in enumerate(candidates) if not c.is_settled(limits)][:_MOST_STUDIED]
    if not fast:
        _add_views(image_rgb, reader, candidates, unsettled, _FURTHER_VIEWS)
    elif unsettled:
        views = (UPRIGHT, *_SECOND_VIEWS)
        _add_views(image_rgb, nets.full_reader, candidates, unsettled, views, afresh=True)
    return candidates


def given_up(
    image_rgb: Pixels, reader: Net, candidate: Candidate, up: complex, *, fast: bool
) -> Candidate:
    """The candidate read afresh by a reader that is told how its top face must lean."""
    spot = candidate.spot
    if is_side(candidate.lean, up):  # Each face lies half an edge from the die's middle.
        to_top = (up - candidate.lean) * spot.size / 2
        spot = Spot(spot.x + to_top.real, spot.y + to_top.imag, spot.size)
    for _ in range(1 if fast else 2):
        spot = glance(image_rgb, reader, [(spot, UPRIGHT)], up)[0].spot
    views = (UPRIGHT, *_SECOND_VIEWS, *_FURTHER_VIEWS[: 0 if fast else 2])
    glances = glance(image_rgb, reader, [(spot, view) for view in views], up)
    return Candidate.of(candidate.score, glances)


def _is_astray(candidate: Candidate, limits: Thresholds, fast: bool) -> bool:
    cropped, wanted = candidate.face.spot, candidate.spot
    moved = math.hypot(cropped.x - wanted.x, cropped.y - wanted.y) / wanted.size
    off = max(moved, 0.7 * abs(math.log(cropped.size / wanted.size)))
    live = limits.off_centre_settled if candidate.is_settled(limits) else limits.off_centre_live
    return (
        off > (live if fast else limits.off_centre) and candidate.chances[NO_DIE] < limits.unlikely
    )


def _distinct(candidates: Sequence[Candidate], limits: Thresholds) -> list[Candidate]:
    """Those with any hope, each place once, with the best score of those that met there."""
    hopeful = (
        one
        for one in candidates
        if one.chances[NO_DIE] < limits.hopeless or one.score > limits.strong_find
    )
    ranked = sorted(hopeful, key=lambda one: one.chances[NO_DIE] - one.score)
    return [
        replace(ranked[same[0]], score=max(ranked[n].score for n in same))
        if same[1:]
        else ranked[same[0]]
        for same in suppress([one.spot for one in ranked], limits.same_candidate, limits)
    ]


def _add_views(
    image_rgb: Pixels,
    reader: Net,
    candidates: list[Candidate],
    chosen: Sequence[int],
    views: Sequence[View],
    *,
    afresh: bool = False,
) -> None:
    more = glance(image_rgb, reader, [(candidates[n].spot, v) for n in chosen for v in views])
    for order, n in enumerate(chosen):
        own = more[order * len(views) : (order + 1) * len(views)]
        earlier = () if afresh else candidates[n].glances
        candidates[n] = Candidate.of(candidates[n].score, [*earlier, *own])
