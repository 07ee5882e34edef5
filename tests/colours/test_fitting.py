"""The shipped colour models against their recipe, and the benchmark's own arithmetic."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from benchmarks.colours import Labelled, Row, default_rows, room_rows, under
from dicelens.calibration.colour.default_chances import default_chances
from dicelens.calibration.colour.light import estimate_light, evidence
from dicelens.calibration.colour.perceptron import forward
from dicelens.calibration.colour.space import to_srgb
from dicelens.vision.types import Spot
from tests.colours.painted import reading, taught, unnamed
from training.colour import fitting
from training.colour.simulated import simulate
from training.labels import TrueDie, Truth


@pytest.fixture(scope="module")
def unseen():
    return simulate(np.random.default_rng(12345), 3000)


def test_the_shipped_models_know_fresh_simulated_dice_and_their_own_errors(unseen):
    chances = default_chances(to_srgb(unseen.measures))
    right = chances.argmax(axis=1) == unseen.names
    assert right.mean() > 0.91  # a tenth of them are shades that go by two names
    assert right.mean() == pytest.approx(chances.max(axis=1).mean(), abs=0.02)
    light = estimate_light(evidence(unseen.measures))
    errors = light.coordinates - unseen.lights
    assert (errors.std(axis=0) < [0.35, 0.3, 0.1]).all()  # a beam on a top hides its level
    assert (errors / light.spread).std(axis=0) == pytest.approx([1, 1, 1], abs=0.25)


def test_stored_weights_answer_as_scikit_learn_does(unseen):
    inputs, model = evidence(unseen.measures), MLPClassifier(hidden_layer_sizes=(16, 8))
    layers = fitting.fit_layers(model, inputs, unseen.names, seed=0)
    scaled = (inputs - inputs.mean(axis=0)) / (inputs.std(axis=0) + 1e-3)
    odds = np.exp(forward(layers, inputs))
    expected = model.predict_proba(scaled)
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(expected, abs=1e-4)


def test_a_benchmark_row_meets_its_bar_only_with_enough_dice_right_or_doubted():
    red, blue = reading("red", "blue", dice_set=taught("red")).dice
    pairs = [(red, TrueDie(Spot(0, 0, 1), 3, "red"))] * 3 + [
        (blue, TrueDie(Spot(0, 0, 1), 3, "blue"))
    ]
    assert [Row("", pairs, bar).met for bar in (0.75, 0.76)] == [True, False]
    assert [Row("", pairs, bar, strangers=True).met for bar in (0.25, 0.26)] == [True, False]
    assert not Row("", [], 0).met


def test_a_benchmark_row_may_limit_doubts_and_silent_errors():
    red, blue = reading("red", "blue", dice_set=taught("red")).dice
    pairs = [(die, TrueDie(Spot(0, 0, 1), 3, "blue")) for die in (red, blue)]
    limits = (0.5, 1), (0.4, 1), (0.5, 0)
    assert [Row("", pairs, most=most).met for most in limits] == [True, False, False]


def test_a_room_is_scored_by_colour_and_never_on_the_photos_that_taught_it():
    def photo(seed):
        seen = unnamed("red", "blue", seed=seed)
        spots = [Spot(die.x, die.y, die.size) for die in seen.dice]
        dice = TrueDie(spots[0], 3, "red"), TrueDie(spots[1], 3, "green")
        return Labelled(Truth(Path("room"), seen.width, seen.height, "ordinary", dice), seen)

    rooms = {"hall": [photo(seed) for seed in range(3)]}
    met = {row.title: row.met for row in default_rows(rooms)}
    assert met == {"all": False, "green": False, "red": True, "in hall": True}
    (row,) = room_rows(rooms)
    assert len(row.pairs) == 6 * 2 * 2  # turns, other photos, dice
    assert all(die.colour == true.colour for die, true in row.pairs)


def test_the_benchmarks_lamps_act_on_linear_light():
    grey = np.full((1, 1, 3), 188, np.uint8)
    assert under("same", grey).tolist() == [[[188, 188, 188]]]
    assert under("warm", grey).tolist() == [[[208, 181, 137]]]
