"""Weighs the dice's colours jointly, when a roll should hold one die of each of some colours."""

from collections.abc import Sequence

import numpy as np

from dicelens.calibration.colour.space import Array

# How much likelier a reading is for holding the expected dice. Players do pick up the wrong ones,
# so this settles a close call and never overrules a plain one.
TRUST = 30.0
# The work doubles with each colour.
_MOST_COLOURS = 14


def with_one_each(chances: Array, wanted: Sequence[int]) -> Array:
    """(dice, colours) probabilities, given that each `wanted` column should occur exactly once."""
    count = len(wanted)
    if not 0 < count <= min(len(chances), _MOST_COLOURS):
        return chances
    columns = list(wanted)
    spare = np.delete(chances, columns, axis=1).sum(axis=1)
    # before[n][s]: the chance that the first n dice hold once each the colours in the bit set s.
    before = _tallies(chances[:, columns], spare)
    after = _tallies(chances[::-1, columns], spare[::-1])[::-1]
    joint = np.empty_like(chances)
    for die, row in enumerate(chances):
        # Reversing an array that is indexed by bit sets takes each set to its complement.
        earlier, later = before[die], after[die + 1][::-1]
        joint[die] = row * (earlier @ later)
        for bit, column in enumerate(columns):
            rest = _halves(earlier, bit)[:, 0] * _halves(later, bit)[:, 1]
            joint[die, column] = row[column] * rest.sum()
    weighed = chances + (TRUST - 1) * joint
    return np.asarray(weighed / weighed.sum(axis=1, keepdims=True))


def _tallies(wanted: Array, spare: Array) -> list[Array]:
    tallies = [np.eye(1, 2 ** wanted.shape[1])[0]]
    for row, neither in zip(wanted, spare, strict=True):
        tally = tallies[-1] * neither
        for bit, chance in enumerate(row):
            _halves(tally, bit)[:, 1] += chance * _halves(tallies[-1], bit)[:, 0]
        tallies.append(tally)
    return tallies


def _halves(tally: Array, bit: int) -> Array:
    """A view whose `[:, 0]` are the sets without `bit`, and `[:, 1]` the same sets with it."""
    return tally.reshape(-1, 2, 2**bit)
