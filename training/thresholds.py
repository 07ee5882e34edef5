"""Calibrates confidence and sets the doubts' thresholds, on pictures that no net was trained on."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from dicelens.models.runtime import Net
from dicelens.vision.detect.augment import Candidate, study
from dicelens.vision.detect.decide import Thresholds, evidence, plain_dice, value_chances, weigh
from dicelens.vision.detect.finder import find
from dicelens.vision.detect.pips import OTHER_DIE
from dicelens.vision.detect.pyramid import shrink
from dicelens.vision.detect.quality import picture_doubts
from dicelens.vision.types import PictureDoubt
from training.photos import UNREADABLE, Photo
from training.render.records import Array, Kind, are_dice
from training.render.scene import Scene
from training.wear import wear

# Among dice with no doubt: wrong values, and ghosts. Among flat dice: those called cocked.
# Worn renders are much harder than ordinary photos, and crowded with look-alikes.
_BELIEVED_WRONG = 1 / 500
_BELIEVED_GHOSTS = _FALSELY_COCKED = 1 / 250
_LEAST_SURE = 0.85
_GHOST = 0
_COPIES = 3  # Of each photo.
_COVER_THE_PICTURE = {PictureDoubt.TOO_DARK, PictureDoubt.BLURRED}


@dataclass(frozen=True, slots=True)
class Trial:
    """A picture's candidates, and its truth in rows of x, y, size, class and cocked."""

    image_rgb: Array
    candidates: Sequence[Candidate]
    truth: Array
    photographed: bool

    def really(self, candidate: Candidate) -> tuple[int, bool]:
        """The true class, which is UNREADABLE where it is in question, and whether it is cocked."""
        spot, truth = candidate.spot, self.truth
        gaps = np.hypot(truth[:, 0] - spot.x, truth[:, 1] - spot.y) / truth[:, 2]
        alike = np.abs(np.log(truth[:, 2] / spot.size)) < 0.7
        if (alike & (gaps < 0.5)).any():
            *_, value, cocked = truth[np.where(alike, gaps, np.inf).argmin()]
            return int(value), bool(cocked)
        return UNREADABLE if (gaps < 1).any() else _GHOST, False


def set_thresholds(
    photos: Sequence[Photo], scenes: Sequence[Scene], nets: Path, report: Callable[[int, int], None]
) -> None:
    """Write `thresholds.json` beside the nets in the folder `nets`."""
    finder, reader = Net(nets / "finder.onnx"), Net(nets / "reader.onnx")
    trials: list[Trial] = []
    for image, truth in _pictures(photos, scenes):
        candidates = study(image, find(image, finder, fast=False), reader, fast=False)
        trials.append(Trial(image, candidates, truth, len(trials) < _COPIES * len(photos)))
        report(len(trials), _COPIES * len(photos) + len(scenes))
    exact = json.dumps(asdict(_with_doubts(trials, _calibrated(trials))))
    rounded = json.loads(exact, parse_float=lambda n: round(float(n), 3))
    (nets / "thresholds.json").write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


def _pictures(photos: Sequence[Photo], scenes: Sequence[Scene]) -> Iterator[tuple[Array, Array]]:
    """Pictures with rows of x, y, size, class and cocked. Photos come whole, and small and worn."""
    rng = np.random.default_rng(0)
    for photo in photos:
        truth = np.column_stack([photo.dice, np.zeros(len(photo.dice))])
        yield photo.image_rgb, truth
        for _ in range(_COPIES - 1):
            scale = 384 / max(photo.image_rgb.shape)
            small = wear(shrink(photo.image_rgb, scale), rng, 0.8, 0.7)
            yield small, truth * (scale, scale, scale, 1, 1)
    for scene in scenes:
        labels = scene.labels[are_dice(scene.labels)]
        classes = np.where(labels["kind"] == Kind.OTHER_DIE, OTHER_DIE, labels["value"])
        emblem = (labels["kind"] == Kind.PIP_DIE) & np.isnan(labels["pips"][:, 0, 0])
        steep = np.hypot(*labels["lean"].T) > math.sin(math.radians(48))
        unfair = emblem | (labels["visible"] < 0.9) | (labels["size"] < 20)
        classes[unfair | (steep & (labels["cocked"] == 0))] = UNREADABLE
        truth = np.column_stack(
            [labels["x"], labels["y"], labels["size"], classes, labels["cocked"]]
        )
        yield wear(scene.image_rgb, rng, 0.9, 0.7), truth


def _calibrated(trials: Sequence[Trial]) -> Thresholds:
    """Honest chances, and no doubts yet."""
    rows, real, photographed, dice = [], [], [], []
    for trial in trials:
        sure = plain_dice(trial.candidates)
        for one in trial.candidates:
            truth, cocked = trial.really(one)
            if truth != UNREADABLE:
                # Once as if alone, too: these pictures are crowded, but players do throw one die.
                rows += [evidence(one, sure), evidence(one, ())]
                real += [truth != _GHOST] * 2
                photographed += [trial.photographed] * 2
            if _GHOST < truth < OTHER_DIE and not cocked:
                dice.append((one, truth))
    # Photos are fewer than renders, and count as much together.
    weights = compute_sample_weight("balanced", photographed)
    model = LogisticRegression(max_iter=1000).fit(rows, real, weights)

    def surprise(temperature: float) -> float:
        return -sum(math.log(value_chances(one, temperature)[truth - 1]) for one, truth in dice)

    temperature = min(np.arange(0.5, 2, 0.05).tolist(), key=surprise)
    return Thresholds((model.intercept_[0], *model.coef_[0]), temperature, 0, 0, math.inf)


def _with_doubts(trials: Sequence[Trial], limits: Thresholds) -> Thresholds:
    """Thresholds for the dice that would be reported, and that nothing else casts doubt on."""
    dice = []
    for trial in trials:
        height, width = trial.image_rgb.shape[:2]
        verdicts = weigh(trial.candidates, width, height, limits)
        if not _COVER_THE_PICTURE & set(picture_doubts(trial.image_rgb, verdicts)):
            dice += [(die, *trial.really(die.candidate)) for die in verdicts.dice if not die.doubts]
    flat = [(die, truth) for die, truth, cocked in dice if 0 < truth < OTHER_DIE and not cocked]
    values = [(max(die.chances), die.candidate.value != truth) for die, truth in flat]
    presence = [(die.presence, truth in (_GHOST, OTHER_DIE)) for die, truth, _ in dice]
    return replace(
        limits,
        sure_value=lowest_safe(values, _BELIEVED_WRONG),
        sure_die=lowest_safe(presence, _BELIEVED_GHOSTS),
        cocked=float(np.quantile([die.tilt for die, _ in flat], 1 - _FALSELY_COCKED)),
    )


def lowest_safe(outcomes: Sequence[tuple[float, bool]], allowed: float) -> float:
    """The lowest confidence, from 0.85 up, above which at most the share `allowed` are wrong."""
    ranked = np.array(sorted(outcomes, reverse=True))
    safe = ranked[:, 1].cumsum() <= allowed * np.arange(1, len(ranked) + 1)
    return max(_LEAST_SURE, float(ranked[safe, 0].min(initial=1.0)))
