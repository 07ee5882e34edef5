"""Looks again at each find, as often as it takes, and gathers the evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.models.runtime import Net
from dicelens.vision.detect.finder import Find, same_place
from dicelens.vision.detect.pips import NO_DIE, UPRIGHT, Glance, View, glance
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Spot

# Turns stay small: from a low camera, only "up" tells the top face from a side.
_SECOND_VIEWS = (View(0.2, mirror=True),)
_FURTHER_VIEWS = (
    View(-0.35, zoom=0.9),
    View(0.35, zoom=1.1),
    View(-0.2, mirror=True, zoom=1.1),
    View(0.0, mirror=True, zoom=0.9),
)
_MOST_STUDIED = 24  # Bounds the time that a picture full of look-alikes can take.


@dataclass(frozen=True, slots=True)
class Candidate:
    """A find with its glances; the first is upright. `chances` are their pooled eight classes."""

    score: float
    glances: tuple[Glance, ...]
    spot: Spot
    chances: tuple[float, ...]

    @classmethod
    def of(cls, score: float, glances: Sequence[Glance]) -> "Candidate":
        rows = [(g.spot.x, g.spot.y, g.spot.size, *g.chances) for g in glances]
        x, y, size, *chances = (sum(column) / len(rows) for column in zip(*rows, strict=True))
        return cls(score, tuple(glances), Spot(x, y, size), tuple(chances))

    @property
    def value(self) -> int:
        return self.chances.index(max(self.chances[1:7]), 1)

    @property
    def pipped(self) -> float:
        """The chance that this has pips, given that it is a die."""
        return sum(self.chances[1:7]) / (sum(self.chances[1:]) + 1e-9)

    @property
    def counted(self) -> float:
        """The share of glances in which the pips, counted one by one, agree with the value."""
        return sum(one.pips == self.value for one in self.glances) / len(self.glances)

    @property
    def lean(self) -> tuple[float, float]:
        across, down = zip(*(one.lean for one in self.glances), strict=True)
        return sum(across) / len(across), sum(down) / len(down)

    @property
    def settled(self) -> bool:
        """Whether more views could hardly change the answer."""
        return max(self.chances) > 0.98 and (self.chances[self.value] < 0.5 or self.counted == 1)


def study(image_rgb: Pixels, finds: Sequence[Find], reader: Net, *, fast: bool) -> list[Candidate]:
    """Centre each find on its top face, merge those that meet there, and read the rest."""
    finds = _likely(finds) if fast else finds
    first = glance(image_rgb, reader, [(find.spot, UPRIGHT) for find in finds])
    candidates = [Candidate.of(f.score, [g]) for f, g in zip(finds, first, strict=True)]
    for _ in range(1 if fast else 2):
        candidates = _distinct([c for c in candidates if c.chances[NO_DIE] < 0.99 or c.score > 0.4])
        astray = [n for n, c in enumerate(candidates) if _astray(c, fast)]
        again = glance(image_rgb, reader, [(candidates[n].spot, UPRIGHT) for n in astray])
        for n, one in zip(astray, again, strict=True):
            candidates[n] = Candidate.of(candidates[n].score, [one])
    candidates = _distinct(candidates)
    if not fast:
        everyone = range(min(len(candidates), 4 * _MOST_STUDIED))
        _add_views(image_rgb, reader, candidates, everyone, _SECOND_VIEWS)
    unsettled = [n for n, c in enumerate(candidates) if not c.settled][:_MOST_STUDIED]
    _add_views(image_rgb, reader, candidates, unsettled, _SECOND_VIEWS if fast else _FURTHER_VIEWS)
    return candidates


def _likely(finds: Sequence[Find]) -> list[Find]:
    """Without weak finds of a size far from every strong one's, which would be rejected anyway."""
    sizes = [one.spot.size for one in finds if one.score > 0.6]
    return [
        one
        for one in finds
        if one.score > 0.4 or not sizes or min(sizes) / 2.5 < one.spot.size < 2.5 * max(sizes)
    ]


def _astray(candidate: Candidate, fast: bool) -> bool:
    cropped, wanted = candidate.glances[0].face.spot, candidate.spot
    moved = math.hypot(cropped.x - wanted.x, cropped.y - wanted.y) / wanted.size
    off = max(moved, 0.7 * abs(math.log(cropped.size / wanted.size)))
    edges = 0.06 if not fast else 0.2 if candidate.settled else 0.12
    return off > edges and candidate.chances[NO_DIE] < 0.9


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for one in sorted(candidates, key=lambda c: -(c.score + 1 - c.chances[NO_DIE])):
        twin = next((n for n, k in enumerate(kept) if same_place(one.spot, k.spot, 0.45)), None)
        if twin is None:
            kept.append(one)
        else:
            kept[twin] = replace(kept[twin], score=max(one.score, kept[twin].score))
    return kept


def _add_views(
    image_rgb: Pixels,
    reader: Net,
    candidates: list[Candidate],
    chosen: Sequence[int],
    views: Sequence[View],
) -> None:
    more = glance(image_rgb, reader, [(candidates[n].spot, v) for n in chosen for v in views])
    for order, n in enumerate(chosen):
        own = more[order * len(views) : (order + 1) * len(views)]
        candidates[n] = Candidate.of(candidates[n].score, [*candidates[n].glances, *own])
