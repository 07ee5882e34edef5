"""A formula as a tree, and what it comes to for some dice."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from dicelens.rules.core.errors import RuleError

# Keeps every step quick, and every number exact in a browser.
LARGEST = 10**15

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "abs": abs,
    "min": min,
    "max": max,
}


@dataclass(frozen=True, slots=True)
class Operation:
    """Arithmetic, comparisons such as `<` or `<= <=`, or an `if` of test, then and else.

    `where` names the formula that it is a part of, for errors.
    """

    op: str
    operands: tuple["Formula", ...]
    where: str = ""


@dataclass(frozen=True, slots=True)
class Measure:
    """A number read off a pool: its `count`, `sum` or `matches`, the sum of so many of its
    `highest` or `lowest` dice, or how many pass a comparison with the argument."""

    op: str
    pool: str
    argument: "Formula" = 0


# A string is the name of a term or a value.
Formula: TypeAlias = int | str | Operation | Measure


def evaluate(
    formula: Formula, numbers: Mapping[str, int], pools: Mapping[str, Sequence[int]]
) -> int:
    """A formula's number. Of an `if`, only the branch that is taken is worked out."""
    match formula:
        case int():
            return formula
        case str():
            return numbers[formula]
        case Measure(op, pool, argument):
            return measure(op, pools[pool], evaluate(argument, numbers, pools))
    if formula.op == "if":
        test, then, otherwise = formula.operands
        return evaluate(then if evaluate(test, numbers, pools) else otherwise, numbers, pools)
    operands = [evaluate(each, numbers, pools) for each in formula.operands]
    return calculate(formula.op, operands, formula.where)


def calculate(op: str, numbers: Sequence[int], where: str) -> int:
    """Any operation but `if`. A test gives 1 or 0."""
    if op not in _ARITHMETIC:
        pairs = zip(op.split(), numbers, numbers[1:], strict=False)
        return int(all(COMPARISONS[sign](left, right) for sign, left, right in pairs))
    if op == "//" and numbers[1] == 0:
        raise RuleError(f"{where} divides by zero. Guard it, as in: a // b if b else 0")
    if abs(number := _ARITHMETIC[op](*numbers)) > LARGEST:
        raise RuleError(f"{where} passes {LARGEST:,}, the largest number allowed. Keep it smaller.")
    return number


def measure(op: str, faces: Sequence[int], argument: int) -> int:
    """A `Measure` of some faces. With no dice it is 0."""
    if op == "matches":
        return max(Counter(faces).values(), default=0)
    dice = counted(op, faces, argument)
    return sum(dice) if op in ("sum", "highest", "lowest") else len(dice)


def counted(op: str, faces: Sequence[int], argument: int) -> Sequence[int]:
    """The faces that a `Measure` other than `matches` counts or adds up."""
    if op in COMPARISONS:
        return [face for face in faces if COMPARISONS[op](face, argument)]
    if op in ("highest", "lowest"):
        return sorted(faces, reverse=op == "highest")[: max(argument, 0)]
    return faces


def measures_in(formula: Formula) -> Iterator[Measure]:
    """Every `Measure` in a formula, from left to right, the inner before the outer."""
    if isinstance(formula, Measure):
        yield from measures_in(formula.argument)
        yield formula
    elif isinstance(formula, Operation):
        for operand in formula.operands:
            yield from measures_in(operand)
