"""Tells a cocked die by its neighbours. Alone, it looks like a flat one under a tilted camera."""

import math
from collections.abc import Sequence

from dicelens.vision.detect.augment import Candidate

_NEIGHBOURS = 4
_WIDEST_LENS = 1.4  # The picture's longer side over the focal length.


def tilts(dice: Sequence[Candidate], longer_side: int) -> list[float]:
    """How far each die leans from most of its neighbours, in about radians."""
    places = [complex(die.spot.x, die.spot.y) / longer_side for die in dice]
    leans = [complex(*die.lean) for die in dice]
    found = []
    for n, (place, lean) in enumerate(zip(places, leans, strict=True)):
        nearest = sorted((abs(place - at), m) for m, at in enumerate(places) if m != n)
        gaps = sorted(
            _unexplained(lean - leans[m], place - places[m]) for _, m in nearest[:_NEIGHBOURS]
        )
        # Of two dice that disagree, the one that faces the camera less is the likelier.
        excused = len(dice) == 2 and abs(lean) < abs(leans[1 - n])
        found.append(0.0 if excused or not gaps else gaps[(len(gaps) - 1) // 2])
    return found


def _unexplained(turn: complex, way: complex) -> float:
    """What no lens accounts for: perspective turns flat dice outwards, the more the wider it is."""
    lens = (turn * way.conjugate()).real / (abs(way) ** 2 + math.ulp(1))
    return abs(turn - min(max(lens, 0), _WIDEST_LENS) * way)
