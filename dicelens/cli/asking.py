"""Putting a roll's questions and choices to the person at the terminal."""

import re
import sys
from dataclasses import replace
from typing import Final, Literal

from dicelens.cli.output import console, printable
from dicelens.names import find, fold
from dicelens.rules.core.dice import parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.terms import whole
from dicelens.table.answers import Answers
from dicelens.table.turn import Turn

TAKE_BACK: Final = "undo"
_ABOUT_ONE_DIE = ("value", "colour", "cut-off", "cocked", "maybe-not-a-die", "sides")
_HINTS = {
    "sides": "its shape, such as d8",
    "typed": "a fix such as 2=5 or 2=red",
    "order": "fixes such as 1=5,2=3",
    "low-camera": "a fix such as 2=5",
    "colour": "its colour",
    "value": "its value",
    "cut-off": "its value, or drop",
    "cocked": "its value, or drop",
    "maybe-not-a-die": "n if it is no die",
    "missing": "its value, or a fix such as 2=red",
    "doubled": "the number of the die to keep, or a fix such as 2=blue",
    "too-many": "drop and a die's number",
    "whose": "drop and a die's number, or a fix such as 2=red",
    "too-dark": "a fix such as 2=5",
    "blurred": "a fix such as 2=5",
    "repeat": "y or n",
}


def ask_line(prompt: str) -> str | None:
    """A line from the player, or None if they give up."""
    console(stderr=True).print(printable(prompt), end=" ", style="bold", soft_wrap=True)
    line = sys.stdin.readline()
    return None if not line or fold(line) in ("q", "quit") else line.strip()


def answer_question(turn: Turn, *, may_take_back: bool) -> Answers | Literal["undo"] | None:
    """Ask the first question. Gives the answers so far with this one, or None to give up."""
    question, answers = turn.questions[0], turn.answers
    hint = _HINTS.get(question.kind, "the dice to add")
    if turn.reading is None:
        hint = "the dice" + " to add" * bool(turn.dice) if turn.short else "all the dice again"
    keys = "y to go on as it is, " * question.acceptable + "u to undo, " * may_take_back
    line = ask_line(f"Type {hint} ({keys}q to stop):")
    if line is None:
        return None
    if fold(line) in ("u", "undo"):
        return TAKE_BACK if may_take_back else answers
    word, _, rest = fold(line).partition(" ")
    if not line:
        return answers
    if word in ("y", "yes") and not rest:
        if not question.acceptable:
            raise RuleError("The rules cannot go on with these dice as they are.")
        return answers.accept(question.id)
    if word in ("n", "no") and not rest:
        return answers.drop(question.dice[0]) if question.kind == "maybe-not-a-die" else None
    if word == "drop" and not rest and question.kind in _ABOUT_ONE_DIE:
        return answers.drop(question.dice[0])
    return _correction(turn, answers, line) or _plain_answer(turn, line)


def choose_option(turn: Turn) -> Answers | None:
    """Ask which of the numbered options to take, or take a correction. None is to give up."""
    assert turn.outcome is not None
    keys, default = [option.key for option in turn.outcome.options], turn.outcome.default
    usual = f"Enter for {keys.index(default) + 1}, " if default else ""
    line = ask_line(f"Which? ({usual}{'2=5 to correct a die, ' * bool(turn.reading)}q to stop):")
    if line is None:
        return None
    if not find(line, keys) and (
        said := _correction(turn, replace(turn.answers, choices=()), line)
    ):
        return said
    if line.isdecimal():
        return turn.answers.choose(keys[whole("the option", line, 1, len(keys)) - 1])
    key = line or default
    return turn.answers.choose(key) if key else turn.answers


def _correction(turn: Turn, answers: Answers, line: str) -> Answers | None:
    """`2=5`, `drop 3` or `add red=4`, which may be said at any prompt."""
    word, _, rest = line.partition(" ")
    if fold(word) == "drop":
        return answers.correct(drops=[rest])
    if fold(word) == "add":
        return _added(turn, answers, rest)
    return answers.correct([line]) if re.match(r"\d+\s*=", line) else None


def _plain_answer(turn: Turn, line: str) -> Answers:
    question, answers = turn.questions[0], turn.answers
    if question.kind in _ABOUT_ONE_DIE:
        return answers.fix(question.dice[0], line)
    if question.kind == "missing" and line.isdecimal():
        return _added(turn, answers, f"{question.about}={line}")
    if turn.reading is None and not turn.short:
        return replace(answers, typed=(line,))
    if question.kind == "doubled":
        keep = whole("the die to keep", line)
        if keep not in question.dice:
            raise RuleError(f"Die {keep} is not one of those.")
        return answers.correct(drops=[str(number) for number in question.dice if number != keep])
    if question.kind in (
        "too-many",
        "whose",
        "order",
        "typed",
        "too-dark",
        "blurred",
        "low-camera",
        "repeat",
    ):
        raise RuleError(f'"{line}" is not understood here.')
    return _added(turn, answers, line)


def _added(turn: Turn, answers: Answers, dice: str) -> Answers:
    """The player has seen what was read, so these stand for none of it."""
    added = parse_dice(dice, missed=turn.reading is not None)
    return answers.add(",".join(die.typed for die in added))
