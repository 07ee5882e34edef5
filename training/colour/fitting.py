"""Fits the three perceptrons with scikit-learn, and stores their weights as plain arrays."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from dicelens.calibration.colour.default_chances import naming_evidence
from dicelens.calibration.colour.light import Light, evidence
from dicelens.calibration.colour.perceptron import FOLDER, Layers, forward
from dicelens.calibration.colour.space import Array
from training.colour.simulated import Samples

# Each pair is a learning rate and a number of passes over the samples.
_SCHEDULE = ((3e-3, 3), (1e-3, 3), (2e-4, 3), (5e-5, 2))
_LIGHT_WEIGHTS = np.array([1.0, 1.5, 3.0])


def fit_perceptrons(samples: Samples, seed: int) -> None:
    """Fit the light, its uncertainty and the default names, and store them in the package."""
    inputs = evidence(samples.measures)
    lit = ~np.isnan(samples.lights).any(axis=1)
    *hidden, (weights, biases) = fit_layers(
        MLPRegressor(hidden_layer_sizes=(128, 64)),
        inputs[lit],
        samples.lights[lit] * _LIGHT_WEIGHTS,
        seed,
    )
    light = (*hidden, (weights / _LIGHT_WEIGHTS, biases / _LIGHT_WEIGHTS))
    coordinates = forward(light, inputs)

    # For a bell curve, the mean logarithm of an error lies 0.635 below that of its deviation.
    errors = np.log(np.abs(coordinates - samples.lights)[lit] + 0.003) + 0.635
    with_light = np.hstack([inputs, coordinates])
    spread = fit_layers(MLPRegressor(hidden_layer_sizes=(48, 24)), with_light[lit], errors, seed)

    named = samples.names >= 0
    estimate = Light(coordinates, np.exp(forward(spread, with_light)))
    inputs = naming_evidence(samples.measures, inputs, estimate)
    names = fit_layers(
        MLPClassifier(hidden_layer_sizes=(128, 64)), inputs[named], samples.names[named], seed
    )

    for name, layers in (("light", light), ("light_spread", spread), ("names", names)):
        arrays = [array.astype(np.float32) for layer in layers for array in layer]
        np.savez_compressed(FOLDER / f"{name}.npz", *arrays)


def fit_layers(model: Any, inputs: Array, targets: Any, seed: int) -> Layers:
    """Train on standardised inputs, then fold the standardising into the first layer."""
    mean, deviation = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    scaled = ((inputs - mean) / deviation).astype(np.float32)
    if targets.dtype.kind == "f":
        targets = targets.astype(np.float32)
    model.set_params(random_state=seed, batch_size=512, alpha=0.01, warm_start=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the schedule decides when to stop
        for rate, passes in _SCHEDULE:
            model.set_params(learning_rate_init=rate, max_iter=passes).fit(scaled, targets)
    (weights, biases), *rest = zip(model.coefs_, model.intercepts_, strict=True)
    return ((weights / deviation[:, None], biases - (mean / deviation) @ weights), *rest)
