"""Random formulas, each written twice: as a game file has it, and as plain Python."""

import random
from collections import Counter

SIGNS = ("==", "!=", "<", "<=", ">", ">=")
BY_HAND = {
    "highest": lambda dice, n=1: sum(sorted(dice)[::-1][: max(n, 0)]),
    "lowest": lambda dice, n=1: sum(sorted(dice)[: max(n, 0)]),
    "matches": lambda dice: max(Counter(dice).values(), default=0),
}


def formula(rng: random.Random, pools, numbers, depth=3):
    """A formula and its Python, fully bracketed. It never divides by zero."""

    def inner():
        return formula(rng, pools, numbers, depth - 1)

    def both(pattern, python=None, parts=2):
        ours, theirs = zip(*(inner() for _ in range(parts)), strict=True)
        return pattern.format(*ours), (python or pattern).format(*theirs)

    pool, sign = rng.choice(pools), rng.choice(SIGNS)
    ranked = rng.choice(["highest", "lowest"])
    if depth == 0 or rng.random() < 0.15:
        n = rng.randint(0, 5)
        leaves = [f"sum({pool})", f"{ranked}({pool})", f"{ranked}({pool}, {n})", f"matches({pool})"]
        counts = [(f"count({pool} {sign} {n})", f"sum(d {sign} {n} for d in {pool})")] * 2
        plain = [*leaves, str(n), f"(-{n})", *numbers]
        return rng.choice([*((each, each) for each in plain), *counts])
    return rng.choice(
        [
            lambda: both(f"({{}} {rng.choice('+-*')} {{}})"),
            lambda: both(f"({{}} {rng.choice('+-')} {{}})"),
            lambda: both("({} // (abs({}) + 1))"),
            lambda: both(f"{rng.choice(['min', 'max'])}({{}}, {{}})"),
            lambda: both(f"({{}} {sign} {{}})", f"int({{}} {sign} {{}})"),
            lambda: both("({} and {})", "int(bool({} and {}))"),
            lambda: both("({} or not {})", "int(bool({} or not {}))"),
            lambda: both("({} if {} else {})", parts=3),
            lambda: both(f"count({pool} {sign} {{}})", f"sum(d {sign} {{}} for d in {pool})", 1),
            lambda: both(f"{ranked}({pool}, {{}})", parts=1),
        ]
    )()


def by_hand(python, **names):
    """What Python itself makes of a formula that `formula` wrote."""
    return eval(python, {**BY_HAND, **names})
