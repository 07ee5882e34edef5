"""What holds a roll until a person answers."""

from dataclasses import dataclass
from typing import Any

from dicelens.table.answers import EVERYTHING, Answers


@dataclass(frozen=True, slots=True)
class Question:
    """A doubt that could change the result, about the `dice` with these numbers or about them all.

    If it is `acceptable`, the player may go on with things as they are, by accepting its `id`.
    """

    kind: str
    text: str
    dice: tuple[int, ...] = ()
    acceptable: bool = True
    about: str = ""

    @property
    def id(self) -> str:
        """Names what is asked, so that accepting it does not accept a later, different question."""
        return f"{self.kind}:{self.about}" if self.about else self.kind

    def is_accepted(self, answers: Answers) -> bool:
        """Whether the player has waved it through."""
        wholesale = EVERYTHING in answers.accepted and self.passes_with_all
        return wholesale or (self.acceptable and self.id in answers.accepted)

    @property
    def passes_with_all(self) -> bool:
        """Whether accepting everything will do. Counting a die twice must be accepted by name."""
        return self.acceptable and self.kind not in ("repeat", "typed")

    def to_json(self) -> dict[str, Any]:
        """An entry of a result's `questions`."""
        return {
            "id": self.id,
            "kind": self.kind,
            "text": self.text,
            "dice": list(self.dice),
            "acceptable": self.acceptable,
        }
