"""Dice that were not counted, and that the player may still take up."""

from dataclasses import dataclass
from typing import Literal

from dicelens.table.roll import Roll

Why = Literal["put-aside", "unclear"]


@dataclass(frozen=True, slots=True)
class Offer:
    """A roll that counts only if the player takes it up.

    Either other dice came while it was open, or its own may only have been moved by hand.
    """

    why: Why
    roll: Roll

    @property
    def text(self) -> str:
        """What the player is told."""
        seen = (f"{die.colour or ''} {die.face}".strip() for die in self.roll.seen)
        rethrows = self.roll.answers.rethrows
        dice = [*(rethrows[-1].lay if rethrows else ()), *seen, *self.roll.typed]
        faces = f" ({', '.join(map(str, dice))})" * bool(dice)
        if self.why == "unclear":
            return f"Dice have moved{faces}, but no throw was seen. They are not counted."
        if self.roll.replaces:
            return f"The correction of entry {self.roll.replaces} was put aside. The entry stands."
        return f"{self.roll.request.title}{faces} was put aside unfinished."
