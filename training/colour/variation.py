"""Fits how far features vary, by playing many rounds of teaching a few dice and naming the rest.

This is `colour.taught_chances` again in PyTorch, for the sake of its gradients. It leaves out
the cost of overreach, which orders only colours that are ruled out anyway.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from rich.progress import track

from dicelens.calibration.colour.features import Ways, features_in
from dicelens.calibration.colour.perceptron import FOLDER
from dicelens.calibration.colour.spreads import ENOUGH_EXAMPLES, LEAST_VARIANCE, Spreads
from training.colour.measured import Collection, relight

_ROUNDS, _ASKED = 900, 96
# What a stranger that is believed costs, beside a known die that is not.
_STRANGER_WEIGHT = 0.3
_PULL_TO_START = 4e-4


@dataclass(frozen=True, slots=True)
class _Dice:
    """A collection as tensors. Each kind of `steps` comes with the index of each step's way."""

    points: Any
    die_steps: tuple[Any, Any]
    photo_steps: tuple[Any, Any]
    labels: Any
    teachable: list[Any]


def fit_spreads(rng: np.random.Generator, groups: Sequence[Sequence[Collection]]) -> None:
    """Fit and store the spreads. Each group of collections gets an equal share of the rounds."""
    numbers: dict[str, int] = {}
    prepared = [[_prepare(rng, each, numbers) for each in group] for group in groups]
    log_ways = torch.zeros(len(numbers), requires_grad=True)
    log_curve = torch.tensor([0.1, 40.0, 3.0, 6.0]).log().requires_grad_()
    optimiser = torch.optim.Adam([log_ways, log_curve], 0.08)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, _ROUNDS)
    own_distances = []
    for number in track(range(_ROUNDS), "Fitting the spreads"):
        group = prepared[number % len(prepared)]
        dice = group[rng.integers(len(group))]
        narrowing, stranger, core, tails = log_curve.exp()
        nearest, truth = _round(rng, dice, log_ways.exp(), narrowing)
        scores = -tails * torch.log1p(torch.cat([nearest, stranger.expand(_ASKED, 1)], 1) / core)
        known = torch.nn.functional.cross_entropy(scores, truth)
        left_out = -scores.scatter(1, truth[:, None], -math.inf).log_softmax(1)[:, -1].mean()
        optimiser.zero_grad()
        (
            known + _STRANGER_WEIGHT * left_out + _PULL_TO_START * (log_ways + 0.5).square().sum()
        ).backward()
        torch.nn.utils.clip_grad_norm_([log_ways, log_curve], 1)
        optimiser.step()
        schedule.step()
        own_distances.append(nearest[range(_ASKED), truth].median().item())

    narrowing, stranger, core, tails = _rounded(log_curve)
    usual = round(float(np.median(own_distances[-_ROUNDS // 5 :])), 3)
    ways = dict(zip(numbers, _rounded(log_ways), strict=True))
    text = json.dumps(asdict(Spreads(ways, narrowing, usual, stranger, core, tails)), indent=1)
    (FOLDER / "spreads.json").write_text(text + "\n", encoding="utf-8")


def _round(rng: np.random.Generator, dice: _Dice, ways: Any, narrowing: Any) -> tuple[Any, Any]:
    """Teach a few examples a kind: some dice's distances to each kind, and their true kinds."""
    each = int(rng.choice([1, 3, ENOUGH_EXAMPLES]))
    taught = np.concatenate([rng.choice(choices, each) for choices in dice.teachable])
    asked = rng.choice(len(dice.labels), _ASKED)
    steps, way = dice.die_steps
    steps = steps[taught] * ways[way, None] / each**narrowing
    identity = torch.eye(steps.shape[2])
    root = torch.linalg.cholesky(steps.mT @ steps + LEAST_VARIANCE * identity)
    whiteners = torch.linalg.solve_triangular(root, identity, upper=False).mT
    offsets = (dice.points[asked] - dice.points[taught][:, None]) @ whiteners
    steps, way = dice.photo_steps
    steps = steps[asked] * ways[way, None]
    whitened = (steps.flatten(0, 1) @ whiteners).reshape(-1, *steps.shape)
    pull = (whitened * offsets[:, :, None]).sum(-1, keepdim=True)
    shift = torch.linalg.solve(whitened @ whitened.mT + torch.eye(len(way)), pull)
    distances = (offsets.square().sum(-1) - (pull * shift).sum((-1, -2))).clamp(min=0)
    return distances.T.reshape(_ASKED, -1, each).amin(2), dice.labels[asked]


def _prepare(rng: np.random.Generator, collection: Collection, numbers: dict[str, int]) -> _Dice:
    """Dice are taught as they were seen, and asked about both so and under another lamp."""
    labelled = collection.kinds != ""
    versions = collection.samples, relight(rng, collection.samples)
    measures = np.concatenate([version.measures[labelled] for version in versions])
    features = features_in(measures)
    kinds, labels = np.unique(collection.kinds[labelled], return_inverse=True)

    def stacked(ways: Ways) -> tuple[Any, Any]:
        way = [numbers.setdefault(name, len(numbers)) for name, s in ways.items() for _ in s[0]]
        return torch.tensor(np.hstack(list(ways.values()))).float(), torch.tensor(way)

    return _Dice(
        torch.tensor(features.points).float(),
        stacked(features.ways_of_die()),
        stacked(features.ways_of_photo()),
        torch.tensor(np.tile(labels, len(versions))),
        [np.flatnonzero(labels == kind) for kind in range(len(kinds))],
    )


def _rounded(logarithms: Any) -> list[float]:
    return [round(value, 3) for value in logarithms.exp().tolist()]
