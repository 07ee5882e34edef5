"""Calibrates confidence and sets the doubts' thresholds, on pictures that no net was trained on."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from dicelens.models.config import FILE, SHIPPED, Thresholds
from dicelens.models.runtime import Nets
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.belief import Evidence, in_company, other_evidence, pip_evidence
from dicelens.vision.detect.decide import decide
from dicelens.vision.detect.detector import candidates_of, read_dice
from dicelens.vision.detect.finder import find
from dicelens.vision.detect.pips import OTHER_DIE
from dicelens.vision.detect.pyramid import shrink
from dicelens.vision.detect.scores import tempered
from dicelens.vision.types import Die, PictureDoubt, Spot, faces_of
from training.photos import UNREADABLE, Photo
from training.render.records import Array, Kind, are_dice
from training.render.scene import Scene
from training.wear import wear

# The share that may be wrong among dice with no doubt. Worn renders are much harder than ordinary
# photos, and crowded with look-alikes.
_WRONG_PIPS, _WRONG_NUMERALS, _WRONG_SHAPES, _GHOSTS = 1 / 500, 1 / 150, 1 / 250, 1 / 250
_RENDERS_WEIGHT = 0.2  # That of all the renders, where all the photos have 1.
_LEAST_SURE = 0.85
_FAIR_LEAN = math.sin(math.radians(55))
_GHOST = 0
_COPIES = 3  # Of each photo.
_COVER_THE_PICTURE = {PictureDoubt.TOO_DARK, PictureDoubt.BLURRED, PictureDoubt.LOW_CAMERA}
# A true die. `kind` is the reader's class; `sides` and `value` are those of a numeral die.
_TRUTH = np.dtype(
    [*((key, "f4") for key in ("x", "y", "size")), ("kind", "i1"), ("sides", "i1"), ("value", "i1")]
)


@dataclass(frozen=True, slots=True)
class Trial:
    """A picture's candidates, and its truth."""

    image_rgb: Array
    candidates: Sequence[Candidate]
    truth: Array
    photographed: bool

    def really(self, spot: Spot) -> tuple[int, int, int]:
        """The true class, sides and value at a place. The class is UNREADABLE if in question."""
        truth = self.truth
        gaps = np.hypot(truth["x"] - spot.x, truth["y"] - spot.y) / truth["size"]
        alike = np.abs(np.log(truth["size"] / spot.size)) < 0.75
        if (alike & (gaps < 0.5)).any():
            kind, sides, value = truth[np.where(alike, gaps, np.inf).argmin()].item()[3:]
            return kind, sides, value
        return UNREADABLE if (gaps < 1).any() else _GHOST, 0, 0


def set_thresholds(
    photos: Sequence[Photo], scenes: Iterable[Scene], folder: Path, report: Callable[[int], None]
) -> None:
    """Write the config beside the nets in a folder. What is not fitted stays as it is shipped."""
    nets, trials = nets_in(folder), []
    for image, truth, photographed in _pictures(photos, scenes):
        candidates = candidates_of(image, find(image, nets, fast=False), nets, fast=False)
        trials.append(Trial(image, candidates, truth, photographed))
        report(len(trials))
    nets.thresholds = _with_beliefs(trials, nets.thresholds)
    fitted = json.dumps(asdict(_with_doubts(trials, nets)))
    config = json.loads((folder / FILE).read_text(encoding="utf-8"))
    config["thresholds"] = json.loads(fitted, parse_float=lambda n: round(float(n), 3))
    (folder / FILE).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")


def nets_in(folder: Path) -> Nets:
    """Newly trained nets, with the shipped thresholds until they have their own."""
    if not (folder / FILE).exists():
        (folder / FILE).write_bytes((SHIPPED / FILE).read_bytes())
    return Nets(folder)


def _pictures(
    photos: Sequence[Photo], scenes: Iterable[Scene]
) -> Iterator[tuple[Array, Array, bool]]:
    """Pictures, their truth, and whether they are real. Photos come whole, and small and worn."""
    rng = np.random.default_rng(0)
    for photo in photos:
        truth = np.array([(*die, 0, UNREADABLE) for die in photo.dice], _TRUTH)
        if count := len(photo.numeral_dice):
            truth[["sides", "value"]][-count:] = photo.numeral_dice[["sides", "value"]]
        yield photo.image_rgb, truth, True
        for _ in range(_COPIES - 1):
            scale, small = 384 / max(photo.image_rgb.shape), truth.copy()
            for key in ("x", "y", "size"):
                small[key] *= scale
            yield wear(shrink(photo.image_rgb, scale), rng, 0.8, 0.7), small, True
    for scene in scenes:
        labels = scene.labels[are_dice(scene.labels)]
        truth = labels[list(_TRUTH.names or ())].astype(_TRUTH)
        truth["kind"] = np.where(labels["kind"] == Kind.OTHER_DIE, OTHER_DIE, labels["value"])
        emblem = (labels["kind"] == Kind.PIP_DIE) & np.isnan(labels["pips"][:, 0, 0])
        unfair = emblem | (labels["visible"] < 0.9) | (labels["size"] < 20) | (labels["cocked"] > 0)
        truth["kind"][unfair | (np.hypot(*labels["lean"].T) > _FAIR_LEAN)] = UNREADABLE
        yield wear(scene.image_rgb, rng, 0.9, 0.7), truth, False


def _with_beliefs(trials: Sequence[Trial], limits: Thresholds) -> Thresholds:
    """Honest chances that a candidate is a die."""

    def fit(weighed: Callable[[Trial], list[tuple[Candidate, Evidence]]]) -> tuple[float, ...]:
        return _log_odds(
            [
                (evidence, kind != _GHOST, trial.photographed)
                for trial in trials
                for one, evidence in weighed(trial)
                if (kind := trial.really(one.spot)[0]) != UNREADABLE
            ]
        )

    def things(trial: Trial, by: Thresholds = limits) -> list[tuple[Candidate, Evidence]]:
        """A die's faint duplicates would teach that the finder's score says little."""
        return [(trial.candidates[n], it) for n, it in in_company(trial.candidates, by).items()]

    pipped = fit(lambda trial: [(c, pip_evidence(c)) for c, _ in things(trial) if not c.is_other])
    others = fit(lambda trial: [(c, other_evidence(c)) for c, _ in things(trial) if c.is_other])
    alone = replace(
        limits, pip_belief=pipped or limits.pip_belief, other_belief=others or limits.other_belief
    )
    company = fit(lambda trial: things(trial, alone))
    return replace(alone, company_belief=company or limits.company_belief)


def _log_odds(rows: Sequence[tuple[Evidence, bool, bool]]) -> tuple[float, ...]:
    """Nothing, unless the rows hold both dice and ghosts."""
    if len({real for _, real, _ in rows}) < 2:
        return ()
    evidence, real, photographed = zip(*rows, strict=True)
    weights = compute_sample_weight("balanced", photographed)
    weights *= np.where(photographed, 1, _RENDERS_WEIGHT)
    model = LogisticRegression(max_iter=1000).fit(evidence, real, weights)
    return (model.intercept_[0], *model.coef_[0])


def _with_doubts(trials: Sequence[Trial], nets: Nets) -> Thresholds:
    """Thresholds for the dice that would be reported, and that nothing else casts doubt on."""
    limits = nets.thresholds
    trusting = dict.fromkeys(("sure_value", "sure_numeral", "sure_shape", "sure_die"), 0.0)
    trusting |= {
        "sure_other_die": 0,
        "pip_temperature": 1,
        "numeral_temperature": 1,
        "look_alike": 1,
    }
    nets.thresholds = replace(limits, **trusting)  # type: ignore[arg-type]
    pips, numerals, pip_presence, other_presence, shapes = [], [], [], [], []
    for trial in trials:
        decision = decide(trial.candidates, limits)
        reading = read_dice(trial.image_rgb, decision, nets, fast=False)
        if _COVER_THE_PICTURE & set(reading.doubts):
            continue
        other_presence += [(c.presence, trial.really(c.spot)[0] == _GHOST) for c in decision.others]
        for die in (die for die in reading.all_dice if die.confidence and not die.doubts):
            kind, sides, value = trial.really(die)
            given_value = (die.confidence or 0) / max(die.chances)
            if die in reading.dice:
                pip_presence.append((given_value, kind in (_GHOST, OTHER_DIE)))
                pips += [(die, kind)] * (_GHOST < kind < OTHER_DIE)
            elif kind == OTHER_DIE:
                shapes.append((given_value, die.sides != sides))
                numerals += [(die, value)] * (die.sides == sides and value != UNREADABLE)
    pip_temperature, sure_value = _calibrated(pips, _WRONG_PIPS)
    numeral_temperature, sure_numeral = _calibrated(numerals, _WRONG_NUMERALS)
    return replace(
        limits,
        pip_temperature=pip_temperature,
        numeral_temperature=numeral_temperature,
        sure_value=sure_value,
        sure_numeral=sure_numeral,
        sure_shape=lowest_safe(shapes, _WRONG_SHAPES),
        sure_die=lowest_safe(pip_presence, _GHOSTS),
        sure_other_die=lowest_safe(other_presence, _GHOSTS),
    )


def _calibrated(dice: Sequence[tuple[Die, int]], allowed: float) -> tuple[float, float]:
    """The temperature at which the true values are likeliest, and the least sure chance at it."""

    def surprise(temperature: float) -> float:
        return -sum(
            math.log(tempered(die.chances, temperature)[faces_of(die.sides or 6).index(value)])
            for die, value in dice
        )

    temperature = min(np.arange(0.5, 2, 0.05).tolist(), key=surprise)
    outcomes = [
        (max(tempered(die.chances, temperature)), die.value != value) for die, value in dice
    ]
    return temperature, lowest_safe(outcomes, allowed)


def lowest_safe(outcomes: Sequence[tuple[float, bool]], allowed: float) -> float:
    """The lowest confidence, from 0.85 up, above which at most the share `allowed` are wrong."""
    ranked = np.reshape(sorted(outcomes, reverse=True), (-1, 2))
    safe = ranked[:, 1].cumsum() <= allowed * np.arange(1, len(ranked) + 1)
    return max(_LEAST_SURE, float(ranked[safe, 0].min(initial=1.0)))
