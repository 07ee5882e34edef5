"""One roll from the throw onwards: questions, then an outcome, then choices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from dicelens.campaign.changes import Change, difference
from dicelens.campaign.logged_dice import die_to_log
from dicelens.campaign.luck import luck_to_log
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.terms import whole
from dicelens.table.answers import Answers, Rethrow
from dicelens.table.doubts import die_question, die_questions, picture_questions, unread_words
from dicelens.table.gathering import Gathering, gather
from dicelens.table.matching import listed
from dicelens.table.question import Question
from dicelens.table.readable import to_type
from dicelens.table.rethrows import (
    before_rethrow,
    for_latest_throw,
    match_throws,
    resolved,
    throws,
    working,
)
from dicelens.table.setup import Setup
from dicelens.table.stand_ins import as_missed
from dicelens.vision.types import Reading

SeenBy = Literal["photo", "camera"]


@dataclass(frozen=True, slots=True)
class Turn:
    """A roll as it stands. It has `questions` or an `outcome`, never both.

    `dice` are those that count. `digest` identifies the photo, so that it is not scored twice.
    Where the answers take a push, the roll goes on with those in `pushed`.
    """

    setup: Setup
    reading: Reading | None
    answers: Answers
    dice: tuple[RolledDie, ...]
    set_aside: tuple[RolledDie, ...]
    questions: tuple[Question, ...]
    outcome: Outcome | None
    seen_by: SeenBy = "photo"
    digest: str | None = None
    pushed: Answers | None = None

    @property
    def source(self) -> str:
        """Where the faces came from: camera, photo, corrected or typed."""
        dice = [die for throw in self.throws for die in throw]
        if not any(die.number for die in dice):
            return "typed"
        # A die that is typed because it could not be read corrects nothing.
        touched = any(die.read_as or (die.number is None and die.sides == 6) for die in dice)
        touched |= any(die.read_as for die in self.set_aside)
        return "corrected" if touched or self.answers.drops else self.seen_by

    @property
    def throws(self) -> Sequence[Sequence[RolledDie]]:
        """The dice that each throw brought, once there is a result: several, after a push."""
        return throws(self.answers.rethrows, self.dice) if self.outcome else [self.dice]

    @property
    def awaits_rethrow(self) -> bool:
        """Whether dice were taken up to be thrown again, and none has come yet."""
        return bool(self.answers.rethrows) and self.reading is None and not self.answers.typed

    @property
    def short(self) -> bool:
        """Whether more dice are wanted."""
        return any(each.kind in ("no-dice", "too-few", "missing") for each in self.questions)

    @property
    def takes_more(self) -> bool:
        """Whether further dice could answer what is asked."""
        return self.short or any(q.kind in ("maybe-missed", "others") for q in self.questions)

    @property
    def settled(self) -> bool:
        """Whether nothing is left to ask or choose, so that the roll can be committed."""
        return self.outcome is not None and not self.outcome.options

    @property
    def changes(self) -> tuple[Change, ...]:
        """What committing the roll would change, once it is settled."""
        if self.outcome is None or not self.settled:
            return ()
        return difference(self.setup.at.state, self.outcome.after)

    def thrown_again(self, places: Sequence[int]) -> Answers:
        """The answers with which the roll waits for the dice in these places, counted from 1."""
        if self.outcome is None:
            raise RuleError("Settle what is asked about these dice before any is thrown again.")
        again = sorted({whole("a die's place", n, 1, len(self.dice)) - 1 for n in places})
        if not again:
            raise RuleError("Say which dice are thrown again.")
        return before_rethrow(self.setup, self.answers, Rethrow(self.dice, tuple(again), False))

    def to_json(self) -> dict[str, Any]:
        """The roll as `cast --json` and `roll --json` print it. While held, `outcome` is null."""
        held: dict[str, Any] = {"outcome": None, "headline": None}
        held |= {"steps": [], "options": [], "chosen": []}
        several = len(self.throws) > 1
        return {
            "game": self.setup.game.key,
            "actor": self.setup.at.actor,
            **(self.outcome.to_json() if self.outcome else held),
            "questions": [question.to_json() for question in self.questions],
            "dice": [die_to_log(die) for die in self.dice],
            "set_aside": [die_to_log(die) for die in self.set_aside],
            "throws": [[die_to_log(die) for die in each] for each in self.throws if several],
            "house_rule": not all(each.pushed for each in self.answers.rethrows),
            "luck": self._luck(),
            "source": self.source,
            "terms": self.setup.game.to_json(),
            "changes": [str(change) for change in self.changes],
        }

    def _luck(self) -> dict[str, Any] | None:
        """A character's first throw, before anything was bought or pushed, beside its odds."""
        game, at, first = self.setup.game, self.setup.at, self.throws[0]
        if at.actor is None or self.outcome is None:
            return None
        with suppress(NoOdds):
            return luck_to_log(game.resolve(first, at), game.odds_of(first, at))
        return None


def play(setup: Setup, reading: Reading | None, answers: Answers) -> Turn:
    """What the dice and the player's answers come to. Choices beyond the last round are ignored."""
    gathering = gather(for_latest_throw(setup, answers.rethrows), reading, answers)
    dice = [replace(die, doubted=_is_doubted(die, gathering, answers)) for die in gathering.dice]
    hand = match_throws(setup, answers.rethrows, dice, gathering.seen)
    questions = [
        each for each in (*gathering.questions, *hand.questions) if not each.is_accepted(answers)
    ]
    if reading is not None and not questions:
        about_picture = picture_questions(setup, reading, gathering, hand)
        questions = [each for each in about_picture if not each.is_accepted(answers)]
        questions += die_questions(setup, gathering, hand, answers)
    turn = Turn(setup, reading, answers, hand.used, hand.aside, tuple(questions), None)
    if questions:
        return _explained(turn, gathering) if reading else turn
    outcome = resolved(setup, hand.used, answers)
    if (pushed := _pushed(turn, outcome)) is None:
        for key in answers.choices:
            outcome = outcome.choose(key) if outcome.options else outcome
    aside = [f"Set aside, as no part of this roll: {listed(hand.aside)}."] if hand.aside else []
    steps = (*aside, *gathering.notes, *working(answers.rethrows, hand.used), *outcome.steps)
    headline = outcome.headline + _marks(answers)
    return replace(turn, outcome=replace(outcome, steps=steps, headline=headline), pushed=pushed)


def _is_doubted(die: RolledDie, gathering: Gathering, answers: Answers) -> bool:
    return not all(die_question(die, each).is_accepted(answers) for each in gathering.doubts(die))


def _explained(turn: Turn, gathering: Gathering) -> Turn:
    """A roll that is short of dice says what the picture did not give."""
    first, *others = turn.questions
    unread = unread_words(len(gathering.unread)) if gathering.unread else ""
    if first.kind == "no-dice" and not gathering.dice and not turn.answers.drops:
        text = unread or "No dice were found in the picture."
        first = replace(first, text=text, dice=gathering.unread)
    elif unread and first.kind in ("too-few", "missing"):
        named = gathering.unread if first.kind == "too-few" else first.dice
        first = replace(first, text=f"{first.text} {unread}", dice=named)
    if gathering.standing and first.kind == "too-few":
        typed = gathering.standing[-1]
        text = f"The typed {typed} stands for a die in the picture. If not, {as_missed(typed)}."
        first = replace(first, text=f"{first.text} {text}")
    untyped = to_type(for_latest_throw(turn.setup, turn.answers.rethrows), gathering.dice)
    if untyped and first.kind in ("no-dice", "too-few", "missing"):
        first = replace(first, text=f"{first.text} {untyped}")
    return replace(turn, questions=(first, *others))


def _pushed(turn: Turn, outcome: Outcome) -> Answers | None:
    """The answers for the next throw, if these take a push or give its dice."""
    answers, push = turn.answers, next((each for each in outcome.options if each.throws), None)
    if push is None:
        if answers.pushes:
            raise RuleError("This roll has no push left, or no die to throw again. Leave it out.")
        return None
    is_chosen = bool(answers.choices) and outcome.option(answers.choices[0]) is push
    if not (is_chosen or answers.pushes):
        return None
    further = before_rethrow(turn.setup, answers, Rethrow(turn.dice, push.throws, pushed=True))
    choices = answers.choices[is_chosen:]
    return replace(further, typed=answers.pushes[:1], pushes=answers.pushes[1:], choices=choices)


def _marks(answers: Answers) -> str:
    """What a headline must not hide."""
    marks = ("pushed" if each.pushed else "some thrown again" for each in answers.rethrows)
    return "".join(f" ({mark})" for mark in dict.fromkeys(marks))
