"""The exact chance of each number that a formula can come to.

The pools are thrown one at a time. Each way that a pool can fall leaves a simpler formula of the
other pools, and ways that leave the same formula are merged. So the work follows what the formula
tells apart, and not the number of throws.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import repeat
from typing import Any, TypeAlias

from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.games.custom.formula import Formula, Measure, calculate, measure, measures_in
from dicelens.rules.games.custom.pool_ways import ways_by_faces, ways_by_measures

# A step is one look-up or one addition of small counts. Work is counted, not timed, so that a
# formula gets the same answer on every machine.
MOST_STEPS = 4_000_000
_STEPS_TO_SIMPLIFY = 20
_BITS_PER_STEP = 600
_DEEPEST = 250
# A pool with more sorted handfuls than this is not gone through one by one.
MOST_HANDFULS = 5000
_TOO_MANY = (
    "These dice can fall in too many ways to work the exact odds out. They can still be rolled."
)


@dataclass(frozen=True, slots=True)
class Handful:
    """So many `dice`, each of which shows any of `faces` alike. With None, any number of them."""

    dice: int | None
    faces: Sequence[int]


@dataclass(frozen=True, slots=True, eq=False)
class _Node:
    """A formula that still waits on the measures that it `reads`. Equal ones are one object.

    A measure has no `where`, and its operands are its pool, or that pool's faces, and its argument.
    """

    op: str
    where: str | None
    operands: tuple[Any, ...]
    reads: set["_Node"]
    depth: int


# An error stands for the throws on which the formula fails, and None for those of another case.
_Partial: TypeAlias = int | _Node | RuleError | None


def distribution(
    formula: Formula, names: Mapping[str, Formula], pools: Mapping[str, Handful]
) -> Mapping[int, Fraction]:
    """Each number that can come up, in order, with its chance. `names` may use earlier ones."""
    found = _remembered(formula, tuple(names.items()), tuple(pools.items()))
    if isinstance(found, str):
        raise NoOdds(found)
    return found


@lru_cache(maxsize=64)  # a page asks again after every action
def _remembered(
    formula: Formula, names: tuple[tuple[str, Formula], ...], pools: tuple[tuple[str, Handful], ...]
) -> Mapping[int, Fraction] | str:
    try:
        return _Solver(dict(pools)).solve(formula, dict(names))
    except RuleError as refusal:
        return str(refusal)


class _Solver:
    def __init__(self, pools: Mapping[str, Handful]) -> None:
        self._pools = pools
        self._steps = 0
        self._steps_per_count = 1
        self._simplified = cache(self._simplify)

    def solve(self, formula: Formula, names: Mapping[str, Formula]) -> dict[int, Fraction]:
        known: dict[str, _Partial] = {}
        for name, named in names.items():
            known[name] = self._start(named, known)
        whole = self._start(formula, known)
        ways, throws = {whole: 1}, 1
        for pool in _order(whole, [*names.values(), formula]):
            dice, faces = self._handful(pool)
            throws *= len(faces) ** dice
            self._steps_per_count = 1 + throws.bit_length() // _BITS_PER_STEP
            if math.comb(dice + len(faces) - 1, dice) > MOST_HANDFULS:
                ways = self._by_cases(pool, ways)
            ways = self._throw(pool, dice, faces, ways)
        for each in ways:
            if isinstance(each, RuleError):
                raise NoOdds(f"On some throws, {each}")
        self._spend_on_counts(len(ways) * _STEPS_TO_SIMPLIFY)
        numbers = sorted(each for each in ways if isinstance(each, int))
        return {number: Fraction(ways[number], throws) for number in numbers}

    def _handful(self, pool: str) -> tuple[int, Sequence[int]]:
        if (dice := self._pools[pool].dice) is None:
            raise NoOdds(f'The odds depend on how many dice "{pool}" has. Give it `dice`.')
        return dice, self._pools[pool].faces

    def _by_cases(self, pool: str, ways: Mapping[_Partial, int]) -> dict[_Partial, int]:
        """The same formulas, split until no measure of this pool has an argument that waits.

        `count(a == highest(a))` becomes `count(a == 6) if highest(a) == 6`, and so on for each
        number. Just one case holds on any throw, so their ways add up.
        """
        cases: dict[_Partial, int] = defaultdict(int)
        left = list(ways.items())
        while left:
            formula, count = left.pop()
            self._spend(_STEPS_TO_SIMPLIFY)
            if (inner := _awaited(formula, pool)) is None:
                cases[formula] += count
                continue
            its_pool, alone = inner.operands[0], frozenset([inner])
            columns, counts = self._falls(its_pool, *self._handful(its_pool), alone)
            column = self._column(formula, alone, columns, len(counts))
            for number, rest in zip(columns[inner], column, strict=True):
                holds = self._simplified("==", "", inner, number)
                left.append((self._simplified("if", "", holds, rest, None), count))
        return cases

    def _start(self, formula: Formula, known: Mapping[str, _Partial]) -> _Partial:
        if isinstance(formula, int | str):
            return formula if isinstance(formula, int) else known[formula]
        if isinstance(formula, Measure):
            argument = self._start(formula.argument, known)
            return self._simplified(formula.op, None, formula.pool, argument)
        operands = [self._start(each, known) for each in formula.operands]
        return self._simplified(formula.op, formula.where, *operands)

    def _simplify(self, op: str, where: str | None, *operands: Any) -> _Partial:
        self._spend(_STEPS_TO_SIMPLIFY)
        if op == "if" and isinstance(operands[0], int):
            return operands[1 if operands[0] else 2]  # type: ignore[no-any-return]
        if op == "if" and isinstance(operands[1], int) and operands[1] == operands[2]:
            return operands[1]
        for each in operands[:1] if op == "if" else operands:
            if isinstance(each, RuleError):
                return each
        waiting = [each for each in operands if isinstance(each, _Node)]
        if waiting or isinstance(operands[0], str):
            depth = 1 + max((each.depth for each in waiting), default=0)
            node = _Node(op, where, operands, set().union(*(n.reads for n in waiting)), depth)
            if isinstance(operands[0], str):
                node.reads.add(node)
            self._spend(MOST_STEPS if depth > _DEEPEST else len(node.reads))
            return node
        try:
            return measure(op, *operands) if where is None else calculate(op, operands, where)
        except RuleError as error:
            return error

    def _throw(
        self, pool: str, dice: int, faces: Sequence[int], before: Mapping[_Partial, int]
    ) -> dict[_Partial, int]:
        """What is left of each formula once this pool has fallen, and in how many ways."""
        alike: dict[frozenset[_Node], list[_Partial]] = defaultdict(list)
        for formula in before:
            reads = formula.reads if isinstance(formula, _Node) else ()
            self._spend(_STEPS_TO_SIMPLIFY + len(reads))
            alike[frozenset(each for each in reads if each.operands[0] == pool)].append(formula)
        after: dict[_Partial, int] = defaultdict(int)
        for measures, formulas in alike.items():
            columns, counts = self._falls(pool, dice, faces, measures)
            for formula in formulas:
                self._spend_on_counts(len(counts))
                so_far = before[formula]
                column = self._column(formula, measures, columns, len(counts))
                for rest, count in zip(column, counts, strict=False):
                    after[rest] += so_far * count
        return after

    def _falls(
        self, pool: str, dice: int, faces: Sequence[int], measures: frozenset[_Node]
    ) -> tuple[dict[object, Sequence[Any]], list[int]]:
        """A table with a row for each way to fall that the measures tell apart, and its counts."""
        if all(isinstance(each.operands[1], int) for each in measures):
            taken = [(each.op, each.operands[1]) for each in measures]
            ways = ways_by_measures(faces, dice, taken, self._spend_on_counts)
            return dict(zip(measures, zip(*ways, strict=True), strict=True)), list(ways.values())
        # An argument waits on dice itself, so every face may come to matter.
        ways = ways_by_faces(faces, dice, self._spend_on_counts)
        return {pool: list(ways)}, list(ways.values())

    def _column(
        self, part: Any, measures: frozenset[_Node], columns: dict[object, Sequence[Any]], rows: int
    ) -> Iterable[Any]:
        """What a part of a formula comes to in each row."""
        if part not in columns:
            if not isinstance(part, _Node) or measures.isdisjoint(part.reads):
                return repeat(part)
            self._spend(_STEPS_TO_SIMPLIFY + rows)
            operands = [self._column(each, measures, columns, rows) for each in part.operands]
            columns[part] = list(map(partial(self._simplified, part.op, part.where), *operands))
        return columns[part]

    def _spend_on_counts(self, steps: int) -> None:
        self._spend(steps * self._steps_per_count)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise NoOdds(_TOO_MANY)


def _awaited(formula: _Partial, pool: str) -> _Node | None:
    """A measure that the argument of one of this pool's waits on, and that waits on none itself."""
    reads = formula.reads if isinstance(formula, _Node) else ()
    arguments = (each.operands[1] for each in reads if each.operands[0] == pool)
    inner = (node for each in arguments if isinstance(each, _Node) for node in each.reads)
    plain = (node for node in inner if isinstance(node.operands[1], int))
    return min(plain, key=lambda node: (node.op, node.operands), default=None)


def _order(whole: _Partial, formulas: Sequence[Formula]) -> list[str]:
    """The pools that matter, as they are first written, but each after those that it waits on."""
    waits_on: dict[str, set[str]] = defaultdict(set)
    for each in whole.reads if isinstance(whole, _Node) else ():
        pool, argument = each.operands
        inner = argument.reads if isinstance(argument, _Node) else ()
        waits_on[pool] |= {node.operands[0] for node in inner} - {pool}
    written = (each.pool for formula in formulas for each in measures_in(formula))
    left, order = [pool for pool in dict.fromkeys(written) if pool in waits_on], []
    while left:
        order.append(next((pool for pool in left if waits_on[pool].isdisjoint(left)), left[0]))
        left.remove(order[-1])
    return order
