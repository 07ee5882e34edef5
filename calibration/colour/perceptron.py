"""Runs the multi-layer perceptrons that scikit-learn fitted, from their stored weights."""

from functools import cache
from pathlib import Path

import numpy as np

from dicelens.calibration.colour.space import Array

FOLDER = Path(__file__).with_name("fitted")

Layers = tuple[tuple[Array, Array], ...]


def run(name: str, inputs: Array) -> Array:
    """The last layer's outputs, before any softmax, for (rows, features)."""
    return forward(_layers(name), inputs)


def forward(layers: Layers, inputs: Array) -> Array:
    """Apply (weights, biases) in turn, with a rectifier between them."""
    for weights, biases in layers[:-1]:
        inputs = np.maximum(inputs @ weights + biases, 0)
    return inputs @ layers[-1][0] + layers[-1][1]


@cache
def _layers(name: str) -> Layers:
    with np.load(FOLDER / f"{name}.npz") as stored:
        arrays = [stored[f"arr_{index}"].astype(float) for index in range(len(stored.files))]
    return tuple(zip(arrays[::2], arrays[1::2], strict=True))
