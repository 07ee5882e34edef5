"""Resolving and pricing one roll, with no campaign."""

import os
from collections.abc import Mapping, Sequence

from dicelens.api.dice import Dice, give
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.table.answers import Answers
from dicelens.table.question import Question
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.store_policy import StorePolicy
from dicelens.table.table import BareTable

LOOKING = StorePolicy("none")


class RollHeld(RuleError):
    """The dice raise `questions` that only a person can answer, so there is no result."""

    questions: tuple[Question, ...]

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(questions)  # so that it can be copied, or sent to another process
        self.questions = tuple(questions)

    def __str__(self) -> str:
        return " ".join(question.text for question in self.questions)


def resolve(
    game: Game,
    dice: Dice = (),
    *,
    answers: Answers | None = None,
    bind: Mapping[str, str] | None = None,
    dice_set: DiceSet | str | None = None,
    spellbooks: Sequence[str | os.PathLike[str]] = (),
) -> Outcome:
    """What some dice come to: a photo, a reading, throws, `[6, 3]`, `{"red": 4}` or `"red=4"`.

    Raises `RollHeld` rather than guess; `answers` settles what it asks. `bind` maps colours to
    elements or pools, over those of `dice_set`, which is as for `read`. No campaign is read or
    written: `Campaign` does that.
    """
    table = BareTable(choose_set(dice_set), spellbooks)
    return outcome_of(Seat(table, Request(game, bind=bind or {}), LOOKING), dice, answers)


def odds(game: Game, *, spellbooks: Sequence[str | os.PathLike[str]] = ()) -> Odds:
    """The exact chance of each outcome of a roll, as fractions, and the dice to pick up."""
    return BareTable(None, spellbooks).prepare(game).stated_odds()


def outcome_of(seat: Seat, dice: Dice, answers: Answers | None) -> Outcome:
    """Open a roll at the seat, and give its outcome or raise `RollHeld`."""
    if questions := give(seat, dice, answers):
        raise RollHeld(questions)
    assert seat.turn.outcome is not None
    return seat.turn.outcome
