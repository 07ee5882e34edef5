"""One line of a campaign's log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dicelens.campaign.changes import Change
from dicelens.campaign.logged_dice import die_from_log
from dicelens.rules.core.dice import RolledDie


@dataclass(frozen=True, slots=True)
class Entry:
    """A roll, a hand edit or an undo. `id` and `time` (ISO 8601, UTC) are given as it is written.

    `game` is the game's or the edit's key. `result` is the roll as it was printed then, so that a
    later change of the rules leaves it alone. `digest` identifies its photo, and `lessons` are the
    (dice set, lesson) pairs that its corrected dice taught.
    """

    kind: Literal["roll", "edit", "undo"]
    summary: str
    changes: tuple[Change, ...] = ()
    actor: str | None = None
    game: str | None = None
    source: str | None = None
    result: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""
    secret: bool = False
    digest: str | None = None
    lessons: tuple[tuple[str, str], ...] = ()
    undoes: int | None = None
    id: int = 0
    time: str = ""
    undone: bool = False
    has_picture: bool = False

    @property
    def dice(self) -> tuple[RolledDie, ...]:
        """The raw faces of the dice that counted."""
        return tuple(map(die_from_log, self.result.get("dice", ())))

    def thrown(self, *, typed: bool = True) -> tuple[RolledDie, ...]:
        """Every face that fell, in every throw. Only the first throw's dice keep their numbers."""
        first, *later = self.result.get("throws") or [self.result.get("dice", ())]
        dice = [(die, die["number"]) for die in first]
        dice += [(die, None) for throw in later for die in throw]
        return tuple(
            die_from_log(die | {"number": number}) for die, number in dice if typed or die["number"]
        )

    @property
    def stands(self) -> bool:
        """Whether this is a roll or an edit that was not undone."""
        return self.kind != "undo" and not self.undone

    @property
    def reversal(self) -> tuple[Change, ...]:
        """The changes that undo it."""
        return tuple(change.reversed() for change in reversed(self.changes))

    def builds_on(self, earlier: "Entry") -> bool:
        """Whether it changed a value that the earlier entry had, or is by a character it made."""
        return any(
            theirs.path == ("characters", self.actor)
            or any(mine.overlaps(theirs) for mine in self.changes)
            for theirs in earlier.changes
        )

    @property
    def renames(self) -> tuple[str, str] | None:
        """A character's old name and new one, if it gave one."""
        sheets = [each for each in self.changes if each.path[:-1] == ("characters",)]
        match sorted(sheets, key=lambda change: change.before is None):
            case [gone, come] if gone.after is None and come.before is None:
                return gone.path[1], come.path[1]
        return None

    @property
    def title(self) -> str:
        """Its summary, after whose it is."""
        return f"{self.actor}: {self.summary}" if self.actor and self.game else self.summary

    @property
    def mention(self) -> str:
        """What anyone may be told of it, such as `7 (Ada: Success)`."""
        return f"{self.id} ({'a secret roll' if self.secret else self.title})"

    def to_json(self) -> dict[str, Any]:
        """The entry as `dicelens history --json` prints it."""
        return {
            "id": self.id,
            "time": self.time,
            "kind": self.kind,
            "actor": self.actor,
            "game": self.game,
            "summary": self.summary,
            "outcome": self.result.get("outcome"),
            "source": self.source,
            "dice": list(self.result.get("dice", ())),
            "changes": [change.to_json() | {"text": str(change)} for change in self.changes],
            "note": self.note,
            "secret": self.secret,
            "undone": self.undone,
            "undoes": self.undoes,
            "has_picture": self.has_picture,
            "result": dict(self.result),
        }
