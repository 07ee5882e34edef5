"""One roll from the throw onwards: questions, then an outcome, then choices."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from dicelens.campaign.changes import Change, difference
from dicelens.campaign.logged_dice import die_to_log
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.outcome import Outcome
from dicelens.table.answers import Answers
from dicelens.table.doubts import die_question, die_questions, picture_questions
from dicelens.table.gathering import Gathered, gather
from dicelens.table.matching import listed, match
from dicelens.table.question import Question
from dicelens.table.setup import Setup
from dicelens.vision.types import Reading

SeenBy = Literal["photo", "camera"]


@dataclass(frozen=True, slots=True)
class Turn:
    """A roll as it stands. It has `questions` or an `outcome`, never both.

    `dice` are those that count. `digest` identifies the photo, so that it is not scored twice.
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

    @property
    def source(self) -> str:
        """Where the faces came from: camera, photo, corrected or typed."""
        if self.reading is None or not any(die.number for die in self.dice):
            return "typed"
        # A die that no camera could read is typed as a matter of course, which corrects nothing.
        touched = any(die.read_as or (die.number is None and die.sides == 6) for die in self.dice)
        touched |= any(die.read_as for die in self.set_aside)
        return "corrected" if touched or self.answers.drops else self.seen_by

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

    def to_json(self) -> dict[str, Any]:
        """The roll as `cast --json` and `roll --json` print it. While held, `outcome` is null."""
        held: dict[str, Any] = {"outcome": None, "headline": None}
        held |= {"steps": [], "options": [], "chosen": []}
        return {
            "game": self.setup.game.key,
            "actor": self.setup.at.actor,
            **(self.outcome.to_json() if self.outcome else held),
            "questions": [question.to_json() for question in self.questions],
            "dice": [die_to_log(die) for die in self.dice],
            "set_aside": [die_to_log(die) for die in self.set_aside],
            "source": self.source,
            "terms": self.setup.game.to_json(),
            "changes": [str(change) for change in self.changes],
        }


def play(setup: Setup, reading: Reading | None, answers: Answers) -> Turn:
    """What the dice and the player's answers come to. Choices beyond the last round are ignored."""
    gathered = [_less_accepted(each, answers) for each in gather(setup, reading, answers)]
    hand = match(setup, [each.die for each in gathered])
    questions = [each for each in hand.questions if not each.is_accepted(answers)]
    if reading is not None and not questions:
        about_picture = picture_questions(setup, reading, gathered, hand)
        questions = [each for each in about_picture if not each.is_accepted(answers)]
        questions += die_questions(setup, gathered, hand, answers)
    elif reading is not None and not reading.dice and not gathered:
        questions = [replace(each, text=_nothing_seen(reading)) for each in questions]
    outcome = None
    if not questions:
        outcome = setup.game.resolve(hand.used, setup.at)
        for key in answers.choices:
            outcome = outcome.choose(key) if outcome.options else outcome
        if hand.aside:
            aside = f"Set aside, as no part of this roll: {listed(hand.aside)}."
            outcome = replace(outcome, steps=(aside, *outcome.steps))
    return Turn(setup, reading, answers, hand.used, hand.aside, tuple(questions), outcome)


def _less_accepted(gathered: Gathered, answers: Answers) -> Gathered:
    die = gathered.die
    doubts = tuple(d for d in gathered.doubts if not die_question(die, d).is_accepted(answers))
    return replace(gathered, die=replace(die, doubted=bool(doubts)), doubts=doubts)


def _nothing_seen(reading: Reading) -> str:
    others = " Dice with numerals or of other shapes must be typed." if reading.others else ""
    return f"No dice with pips were found in the picture.{others}"
