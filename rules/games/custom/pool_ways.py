"""In how many ways one pool can fall, told apart only by the measures taken of it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from dicelens.rules.games.custom.formula import measure

# A `Measure`'s op, and its argument as a number.
Taken = tuple[str, int]
Spend = Callable[[int], None]
_RANKED = ("highest", "lowest")


def ways_by_measures(
    faces: Sequence[int], dice: int, taken: Sequence[Taken], spend: Spend
) -> dict[tuple[int, ...], int]:
    """How many of all the throws give each combination of measures. `spend` is told of the work.

    All but `matches` only ever add up, so they are packed as the digits of one number.
    """
    base = dice * max(faces) + 1
    places = {each: base**n for n, each in enumerate(t for t in taken if t[0] != "matches")}
    spend(len(faces) * len(taken) * 4)
    each_die = {
        face: sum(p * measure(op, [face], n) for (op, n), p in places.items() if op not in _RANKED)
        for face in faces
    }
    if any(op in (*_RANKED, "matches") for op, _ in taken):
        ways = _face_by_face(each_die, dice, taken, places, spend)
    else:
        ways = {0: _die_by_die(Counter(each_die.values()), dice, spend)}
    spend(sum(map(len, ways.values())) * (len(taken) + 4) * 2)
    return {
        tuple(packed // places[each] % base if each in places else most for each in taken): count
        for most, counts in ways.items()
        for packed, count in counts.items()
    }


def ways_by_faces(faces: Sequence[int], dice: int, spend: Spend) -> dict[tuple[int, ...], int]:
    """How many of all the throws give each sorted handful of faces."""
    spend(math.comb(dice + len(faces) - 1, dice) * (dice + len(faces)))
    ways = ways_by_measures(faces, dice, [("==", face) for face in faces], spend)
    return {tuple(Counter(dict(zip(faces, n, strict=True))).elements()): w for n, w in ways.items()}


def _die_by_die(one_die: Counter[int], dice: int, spend: Spend) -> dict[int, int]:
    ways = {0: 1}
    for _ in range(dice):
        spend(len(ways) * len(one_die))
        before, ways = ways, defaultdict(int)
        for step, faces in one_die.items():
            for packed, count in before.items():
                ways[packed + step] += count * faces
    return ways


def _face_by_face(
    each_die: dict[int, int],
    dice: int,
    taken: Sequence[Taken],
    places: dict[Taken, int],
    spend: Spend,
) -> dict[int, dict[int, int]]:
    """Decides how many dice show the highest face, then the next, so each die's rank is known."""
    ranks = [
        (range(n) if op == "highest" else range(dice - n, dice), place)
        for (op, n), place in places.items()
        if op in _RANKED
    ]
    # What the dice of all ranks before each one add, were their faces 1.
    before = [0]
    for rank in range(dice):
        before.append(before[-1] + sum(place for kept, place in ranks if rank in kept))
    matches = any(op == "matches" for op, _ in taken)
    last = min(each_die)
    ways: dict[tuple[int, int], dict[int, int]] = {(0, 0): {0: 1}}
    for face in sorted(each_die, reverse=True):
        so_far, ways = ways, defaultdict(lambda: defaultdict(int))
        for (placed, most), counts in so_far.items():
            left = dice - placed
            showing = range(left if face == last else 0, left + 1)
            spend(len(showing) * (len(counts) + 6))
            for n in showing:
                step = n * each_die[face] + face * (before[placed + n] - before[placed])
                orders, further = math.comb(left, n), ways[placed + n, max(most, n) * matches]
                for packed, count in counts.items():
                    further[packed + step] += count * orders
    return {most: counts for (_, most), counts in ways.items()}
