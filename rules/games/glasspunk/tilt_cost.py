"""What a tilt and a cancel cost in Magic, and the chance that a spell's tilt can be paid."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from dicelens.rules.core.elements import Recipe
from dicelens.rules.core.odds import Odds

LEAST_THAT_COSTS_TO_CANCEL = 4


def tilt_cost(recipe: Recipe, results: Recipe) -> int:
    """The Magic that it takes to bring each element's result to the recipe's number."""
    return sum(_one_die(wanted, results[colour]) for colour, wanted in recipe.items())


def cancel_cost(results: Recipe) -> int:
    """1 Magic for each high result, after penalties and before tilting."""
    return sum(result >= LEAST_THAT_COSTS_TO_CANCEL for result in results.values())


def tilt_odds(recipe: Recipe, penalties: Mapping[str, int], magic: int) -> Odds:
    """The chances that a throw needs no tilt, one that so much Magic pays for, or a dearer one."""
    return _odds(tuple(sorted(recipe[colour] + penalties[colour] for colour in recipe)), magic)


def _one_die(wanted: int, result: int) -> int:
    """1 Magic a step. Overshooting costs as much as falling short."""
    return abs(result - wanted)


@lru_cache(maxsize=4096)  # a large book's spells come to few different sets of faces
def _odds(faces_wanted: tuple[int, ...], magic: int) -> Odds:
    ways = Counter({0: 1})
    for wanted in faces_wanted:
        further: Counter[int] = Counter()
        for face in range(1, 7):
            further.update({cost + _one_die(wanted, face): count for cost, count in ways.items()})
        ways = further
    exact = Fraction(ways[0], ways.total())
    success = Fraction(sum(n for cost, n in ways.items() if cost <= magic), ways.total())
    chances = {"exact": exact, "tiltable": success - exact, "out-of-reach": 1 - success}
    return Odds(chances, {"success": success, "magic": magic})
