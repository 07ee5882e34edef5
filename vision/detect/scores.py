"""Between the nets' logits and chances."""

import math
from collections.abc import Sequence

import numpy as np

from dicelens.vision.pixels import Floats

_SUREST = 1e-4


def softmax(logits: Floats) -> Floats:
    """Over the last axis."""
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)))


def sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32, copy=False)


def logit(chance: float) -> float:
    chance = min(max(chance, _SUREST), 1 - _SUREST)
    return math.log(chance / (1 - chance))


def tempered(weights: Sequence[float], temperature: float) -> tuple[float, ...]:
    """Chances in proportion to the weights, sharper for a temperature under 1."""
    raised = [(weight + 1e-9) ** (1 / temperature) for weight in weights]
    total = sum(raised)
    return tuple(weight / total for weight in raised)
