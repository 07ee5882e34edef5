"""The clean picture of each die that a player corrected, kept with its roll."""

import sqlite3
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field


@dataclass(frozen=True, slots=True)
class CorrectedDie:
    """Die `number` of a roll's picture, as it truly was. What nobody could vouch for is None."""

    number: int
    sides: int
    value: int | None
    colour: str | None
    png: bytes = field(repr=False)


def keep(db: sqlite3.Connection, entry: int, dice: Iterable[CorrectedDie]) -> None:
    """Add an entry's dice, within its transaction."""
    rows = [(entry, *astuple(die)) for die in dice]
    db.executemany("INSERT INTO corrected_dice VALUES (?, ?, ?, ?, ?, ?)", rows)


def copy_dice(db: sqlite3.Connection, entry: int, redone: int) -> None:
    """Give an entry's dice to the one that redoes it as well."""
    rows = db.execute("SELECT * FROM corrected_dice WHERE entry = ?", (entry,)).fetchall()
    keep(db, redone, (CorrectedDie(*die) for _, *die in rows))


def standing(db: sqlite3.Connection) -> list[tuple[int, CorrectedDie]]:
    """Each die with its entry's number, oldest first, but for those of rolls that were undone."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'corrected_dice'").fetchone():
        return []  # the file is of version 1, and is brought up to date only when it is written
    rows = db.execute(
        "SELECT * FROM corrected_dice WHERE NOT EXISTS"
        " (SELECT 1 FROM entries WHERE undoes = corrected_dice.entry) ORDER BY entry, number"
    )
    return [(entry, CorrectedDie(*die)) for entry, *die in rows]
