"""What happens at the table, for pages, the overlay and Discord to follow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from dicelens.campaign.entry import Entry
from dicelens.table.throw import Throw

Kind = Literal["thrown", "asked", "offered", "logged", "undone"]


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened, at the `seat` of this name if that is known.

    `thrown` has its `throw`. `asked` has the `text` of the questions, and `offered` that of the
    offer. `logged` has the roll's `entry`, and `undone` the entry that took a roll back.
    """

    kind: Kind
    seat: str | None = None
    secret: bool = False
    text: str = ""
    throw: Throw | None = None
    entry: Entry | None = None

    @classmethod
    def of(cls, entry: Entry, seat: str | None = None) -> Self:
        """The event of a roll's entry, or of an undo's."""
        kind: Kind = "undone" if entry.kind == "undo" else "logged"
        return cls(kind, seat, entry.secret, entry.summary, entry=entry)

    def is_for(self, seat: str | None) -> bool:
        """Whether that seat, or with None the public, may hear of it."""
        return not self.secret or (seat is not None and seat == self.seat)


Listener = Callable[[Event], None]
