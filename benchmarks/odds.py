"""What exact odds cost, against a typed roll's whole command in the same run.

python -m benchmarks.odds
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.bars import report
from benchmarks.commands import run

MOST_S, MOST_TO_REFUSE_S, MOST_OVER_A_ROLL = 1.0, 3.0, 3.0
ROUNDS = 3
_THREE_POOLS = """
[pools]
a = {{ colour = "red", dice = 10 }}
b = {{ colour = "blue", dice = 10 }}
c = {{ colour = "white", dice = 10 }}

[[outcomes]]
name = "success"
when = "{}"

[[outcomes]]
name = "failure"
"""
_FORMULAS = (
    "count(a >= 5) - count(b >= 5) > count(c == 1)",
    "sum(a) + sum(b) > 2 * sum(c)",
    "highest(a, 3) + matches(b) > lowest(c, 4) + count(a == 6) + count(b == 1)",
    "count(a > highest(b)) + count(c > lowest(b)) > 8",
)


def main() -> int:
    """Print each figure beside its bar; the status is 1 if one is missed."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DICELENS_HOME"] = scratch
        roll_s = _cpu_s("roll", "game", "pockets", "--dice", "red=1,white=1")
        print(f"a typed roll in a game file: {roll_s:.3g} s")
        taken = {"20d6kh10": _cpu_s("odds", "dice", "20d6kh10")}
        for formula in _FORMULAS:
            (path := Path(scratch, "game.toml")).write_text(_THREE_POOLS.format(formula))
            taken[formula] = _cpu_s("odds", "game", path)
        refusal_s = _cpu_s("odds", "dice", "1000d6", status=1)
    met = [report(f"{title}, s", cpu_s, MOST_S) for title, cpu_s in taken.items()]
    met.append(report("the slowest over the roll", max(taken.values()) / roll_s, MOST_OVER_A_ROLL))
    met.append(report("refusing 1000d6, s", refusal_s, MOST_TO_REFUSE_S))
    return 0 if all(met) else 1


def _cpu_s(*words: object, status: int = 0) -> float:
    """The least CPU time of a whole command, start-up included."""
    return min(run(*words, "--json", statuses=(status,)).cpu_s for _ in range(ROUNDS))


if __name__ == "__main__":
    sys.exit(main())
