"""Dice notation, such as `2d20kh1+5`: what it reads as, and the roll that it describes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, ClassVar

from dicelens.rules.core.dice import MOST_DICE, MOST_SIDES, TENS, RolledDie, shape
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import joined
from dicelens.rules.games.custom.distribution import Handful, distribution
from dicelens.rules.games.custom.formula import (
    COMPARISONS,
    Formula,
    Measure,
    Operation,
    counted,
    measure,
)
from dicelens.rules.games.custom.own_game import ROLLED

_MOST_GROUPS = 50
# At the table these are d6 read as digits, and no dice of so many sides.
_DIGIT_DICE = (66, 666)
_PART = re.compile(
    r"""(?P<sign>[+-]?) (?:
        (?P<count>[0-9]{1,9})? d (?P<sides>[0-9]{1,9}|%)
        (?: (?P<keep>k[hl]?|d[hl]) (?P<kept>[0-9]{1,9})?
          | (?P<test>[<>]=?|==?|!=) (?P<target>[0-9]{1,9}) )?
      | (?P<number>[0-9]{1,9})
    ) (?=[+-]|$)""",
    re.VERBOSE,
)
_NOT_BUILT = {
    r"!(?!=)|(?<=[0-9%])[exp](?![0-9])": "exploding dice",
    r"df": "Fate dice",
    r"[0-9%]r": "rerolls",
    r"[*/x^\u00d7\u00f7]": "multiplying or dividing",
    r"[(){}\[\]]": "brackets or labels",
    r"adv|dis": "advantage or disadvantage as a word (they are 2d20kh1 and 2d20kl1)",
    r"[0-9](mi|ma)": "a least or a most for each die",
    r"[0-9](c[sf]|f[<>=0-9])": "critical hits or counted failures",
    r"[0-9]s[ad]?($|[+-])": "sorting",
    r"(k[hl]?|d[hl])[0-9]*([<>=]|[kd])": "several rules for one group of dice",
    r"(^|[+-])[0-9]+[<>=]": "a target for the total",
    r"d[0-9]+d[0-9]": "a bare d after dice (dropping is 4d6dl1, and adding 2d6+d8)",
}


@dataclass(frozen=True, slots=True)
class _Group:
    """Some dice that are read together, and added with a `sign` of 1 or -1."""

    text: str
    sign: int
    count: int
    sides: int
    op: str
    argument: int

    @property
    def shapes(self) -> tuple[int, ...]:
        """The real dice that make one of them."""
        return (TENS, 10) if self.sides == TENS else (self.sides,)


@dataclass(frozen=True, slots=True)
class Notation(Game):
    """Roll dice notation, such as 2d6+1, 2d20kh1+5, 4d6dl1, 8d10>=7 or d%."""

    key: ClassVar[str] = "dice"
    title: ClassVar[str] = "Dice notation"
    example: ClassVar[str] = "2d20kh1+5 --dice 18,12"

    notation: Annotated[
        str, About("Which dice, and how they are read.", suggest="notations", open=True)
    ]

    @classmethod
    def suggestions(cls, at: Situation) -> Mapping[str, Iterable[str]]:
        return {"notations": ("2d6", "d20", "2d20kh1", "2d20kl1", "4d6dl1", "8d10>=7", "d%")}

    @classmethod
    def title_with(cls, terms: Mapping[str, Any]) -> str:
        return _tidy(str(terms.get("notation") or "")) or cls.title

    @classmethod
    def terms_meant_by(cls, typed: str, at: Situation) -> dict[str, Any] | None:
        return {"notation": typed} if re.match(r"[0-9]*d[0-9%]", _tidy(typed)) else None

    def plan(self, at: Situation) -> Plan:
        groups = _parse(self.notation)[0]
        # Dice of one shape may swap places unless they are read in different ways.
        rows = [
            (_way(place, group, die), sides)
            for place, group in enumerate(groups)
            for die in range(group.count)
            for sides in group.shapes
        ]
        needs = tuple(Need(role, 1, sides) for role, sides in rows)
        shapes = Counter(need.sides for need in needs)
        wanted = joined(f"{count} {shape(sides)}" for sides, count in shapes.items())
        return Plan(f"Pick up {wanted}.", needs, _out_of_reach(groups), match="order")

    def odds(self, at: Situation) -> Odds:
        groups, modifier = _parse(self.notation)
        total: Formula = modifier
        for place, group in enumerate(groups):
            read = Measure(group.op, str(place), group.argument)
            total = Operation("+" if group.sign > 0 else "-", (total, read))
        pools = {str(n): Handful(g.count, range(1, g.sides + 1)) for n, g in enumerate(groups)}
        chances = distribution(total, {}, pools)
        mean = sum(number * chance for number, chance in chances.items())
        return Odds({str(number): chance for number, chance in chances.items()}, {"mean": mean})

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        groups, total = _parse(self.notation)
        values, steps = (die.value for die in dice), [*_out_of_reach(groups)]
        modifier = [f"The modifier is {total:+}."] if total else []
        for group in groups:
            thrown = [tuple(islice(values, len(group.shapes))) for _ in range(group.count)]
            faces = [_percentile(*each) if len(each) > 1 else each[0] for each in thrown]
            number = measure(group.op, faces, group.argument)
            total += group.sign * number
            shown = ", ".join(
                f"{face} ({each[0]:02} with {each[1] % 10})" if len(each) > 1 else str(face)
                for face, each in zip(faces, thrown, strict=True)
            )
            if group.op != "sum":
                kept = ", ".join(map(str, counted(group.op, faces, group.argument))) or "none"
                shown += f"; counting {kept}"
            steps.append(f"{group.text} shows {shown}: {group.sign * number}.")
        headline = f"{_tidy(self.notation)}: {total}"
        return Outcome(ROLLED, headline, (*steps, *modifier), at.state, {"total": total})


def _out_of_reach(groups: Sequence[_Group]) -> tuple[str, ...]:
    """Whoever writes `2d6>=7` may well mean the total."""
    return tuple(
        f"{group.text} tests each die and not their total, and no die can pass."
        for group in groups
        if group.op in COMPARISONS
        and not measure(group.op, range(1, group.sides + 1), group.argument)
    )


def _percentile(tens: int, units: int) -> int:
    return tens + units % 10 or 100


def _way(place: int, group: _Group, die: int) -> str:
    if group.sides == TENS:
        return f"percentile {place + 1}.{die + 1}"
    if group.op == "sum":
        return "what is added" if group.sign > 0 else "what is taken away"
    return f"{group.text} (part {place + 1})"


def _tidy(typed: str) -> str:
    plain = unicodedata.normalize("NFKC", typed).lower()
    signs = {"\u2212": "-", "\u2013": "-", "\u2265": ">=", "\u2264": "<=", "\u2260": "!="}
    return "".join(plain.translate(str.maketrans(signs)).split()).replace("+-", "-")


def _parse(typed: str) -> tuple[list[_Group], int]:
    """The groups of dice, and the sum of the plain numbers."""
    text, groups, modifier, at = _tidy(typed), [], 0, 0
    if re.search(r"\d\s+\d", typed):
        raise RuleError(f'"{typed}" has two numbers side by side. Put + or - between them.')
    while at < len(text):
        if (part := _PART.match(text, at)) is None:
            raise _refusal(typed, text[at:])
        if part["number"]:
            modifier += int(part[0])
        else:
            groups.append(_group(part))
        at = part.end()
    if not groups:
        raise RuleError(f'"{typed}" names no dice. Write it as 2d6+1.')
    if len(groups) > _MOST_GROUPS or sum(g.count * len(g.shapes) for g in groups) > MOST_DICE:
        raise RuleError(
            f"A roll holds at most {MOST_DICE} dice, in {_MOST_GROUPS} groups. Roll fewer."
        )
    return groups, modifier


def _group(part: re.Match[str]) -> _Group:
    text, count = part[0].lstrip("+"), int(part["count"] or 1)
    sides = TENS if part["sides"] == "%" else int(part["sides"])
    if count < 1 or not 2 <= sides <= MOST_SIDES:
        raise RuleError(f'"{text}" will not do. Roll at least one die, of 2 to {MOST_SIDES} sides.')
    if sides in _DIGIT_DICE:
        raise RuleError(
            f'"{text}" reads several d6 as digits, which dice notation here does not have. '
            'Write it as a game file, like the game "pockets": dicelens games list'
        )
    op, argument = "sum", 0
    if rule := part["keep"]:
        named = int(part["kept"] or 1)
        op = "lowest" if rule in ("kl", "dh") else "highest"
        argument = named if rule[0] == "k" else count - named
        if not 1 <= argument <= count:
            raise RuleError(f'"{text}" keeps {max(argument, 0)} of {count}. Keep 1 to {count}.')
    elif part["test"]:
        op, argument = "==" if part["test"] == "=" else part["test"], int(part["target"])
    return _Group(text, -1 if part["sign"] == "-" else 1, count, sides, op, argument)


def _refusal(typed: str, rest: str) -> RuleError:
    for pattern, what in _NOT_BUILT.items():
        if re.search(pattern, rest):
            return RuleError(
                f'"{typed}" asks for {what}, which dice notation here does not have. '
                "Leave that out, or write the rule as a game file: dicelens games new NAME"
            )
    return RuleError(
        f'"{typed}" is not understood from "{rest[:40]}" on. '
        "Write it as 2d6+1, 2d20kh1, 4d6dl1, 8d10>=7 or d%."
    )
