"""Resolving and pricing one roll, with no campaign."""

import os
from collections.abc import Mapping, Sequence

from dicelens.api.dice import Dice, take
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import State
from dicelens.table.answers import Answers
from dicelens.table.library.shelf import Shelf
from dicelens.table.question import Question
from dicelens.table.setup import agree
from dicelens.table.turn import Turn, play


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
    chosen = choose_set(dice_set)
    setup = agree(game, _nowhere(spellbooks), chosen, (bind or {}).items())
    given = take(dice, setup, answers, chosen)
    return outcome_of(play(given.setup, given.reading, given.answers))


def odds(game: Game, *, spellbooks: Sequence[str | os.PathLike[str]] = ()) -> Odds:
    """The exact chance of each outcome of a roll, as fractions, and the dice to pick up."""
    return agree(game, _nowhere(spellbooks), None, ()).stated_odds()


def outcome_of(turn: Turn) -> Outcome:
    """A turn's outcome, or `RollHeld`."""
    if turn.outcome is None:
        raise RollHeld(turn.questions)
    return turn.outcome


def _nowhere(spellbooks: Sequence[str | os.PathLike[str]]) -> Situation:
    return Situation(State(), Shelf(spellbooks, open_paths=True))
