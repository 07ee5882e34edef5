"""Colour oracles: each colour asks a question, and one throw answers them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar

from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import joined


@dataclass(frozen=True, slots=True)
class Prompt:
    """What one colour of an oracle asks, and the answer for each face."""

    question: str
    answers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class OracleSheet:
    """An oracle's prompts, by colour."""

    name: str
    prompts: Mapping[str, Prompt]
    text: str = ""


@dataclass(frozen=True, slots=True)
class Oracle(Game):
    """Ask a colour oracle: one die of each of its colours, each answering its own question."""

    key: ClassVar[str] = "oracle"
    title: ClassVar[str] = "Colour oracle"
    example: ClassVar[str] = "stranger --dice red=1,orange=2,yellow=3,green=4,blue=5,purple=6"

    oracle: Annotated[str, About("An oracle's name, or its TOML file.", suggest="oracles")]

    @classmethod
    def suggestions(cls, at: Situation) -> Mapping[str, Iterable[str]]:
        return {"oracles": at.library.names("oracle")}

    def plan(self, at: Situation) -> Plan:
        colours = at.library.oracle(self.oracle).prompts
        pick_up = f"Pick up one die of each: {joined(map(at.any_of, colours))}."
        return Plan(pick_up, tuple(map(Need, colours)), match="colour")

    def odds(self, at: Situation) -> Odds:
        """Every answer is as likely as any other, so the outcomes are the faces of any one die."""
        readings = 6 ** len(self.plan(at).needs)
        chances = {f"answer {face}": Fraction(1, 6) for face in range(1, 7)}
        return Odds(chances, {"readings": readings})

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        sheet = at.library.oracle(self.oracle)
        answers = [
            {
                "colour": colour,
                "value": die.value,
                "question": prompt.question,
                "answer": prompt.answers[die.value - 1],
            }
            for (colour, prompt), die in zip(sheet.prompts.items(), dice, strict=True)
        ]
        steps = tuple(
            "{question} {answer} ({called} {value})".format(called=at.called(colour), **answer)
            for colour, answer in zip(sheet.prompts, answers, strict=True)
        )
        name = "; ".join(str(answer["answer"]) for answer in answers)
        return Outcome(name, sheet.name, steps, at.state, {"answers": answers})
