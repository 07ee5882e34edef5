"""The protocol of a change that is made to a campaign by hand."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

from dicelens.rules.core.game import Situation
from dicelens.rules.core.state import State
from dicelens.rules.core.terms import About, Form

WHO = About("The character's name.", suggest="characters")


@dataclass(frozen=True, slots=True)
class Edit(Form, ABC):
    """A change made by hand. `command` and `example` give its place on the command line."""

    command: ClassVar[str]
    example: ClassVar[str]

    def looked_up(self, at: Situation) -> Self:
        """The edit with any names that it takes from the players' files in their own spelling."""
        return self

    @abstractmethod
    def apply(self, state: State) -> State:
        """The state after the edit."""

    def news(self, changes: str, before: State) -> str:
        """The edit's line in the log, given its changes in words."""
        return changes or f"{self.title}: nothing changes"
