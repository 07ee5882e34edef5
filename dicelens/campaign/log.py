"""A campaign's log: entries are only ever added, and the state is their replay."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from dicelens.campaign.catalogue import campaign_path, current_name
from dicelens.campaign.changes import LAST_SURGE, Change, apply
from dicelens.campaign.corrected_dice import CorrectedDie, copy_dice, keep, standing
from dicelens.campaign.database import damaged, reading, writing
from dicelens.campaign.entry import Entry
from dicelens.campaign.errors import CampaignError
from dicelens.rules.core.elements import Recipe
from dicelens.rules.core.state import State

_UNDONE = "EXISTS (SELECT 1 FROM entries AS later WHERE later.undoes = entries.id)"
_STANDS = f"kind != 'undo' AND NOT {_UNDONE}"
_SELECT = f"""
    SELECT id, time, kind, actor, secret, digest, undoes, CAST(body AS BLOB), checksum, {_UNDONE},
        EXISTS (SELECT 1 FROM pictures WHERE entry = entries.id)
    FROM entries"""
_SURGED = """instr(body, '"path":["last_surge"]')"""
_FIRST_PAGE, _PAGE = 16, 500
_LARGEST_ID = 2**63 - 1


class CampaignLog:
    """The log of one campaign, made on the first write.

    Each call opens and closes the file, so threads and processes may share a campaign freely.
    `before_undo` hears of an entry that is about to be reversed, while other writers wait.
    """

    def __init__(
        self, name: str | None = None, before_undo: Callable[[Entry], None] = lambda _: None
    ) -> None:
        self.path = campaign_path(current_name() if name is None else name)
        self.name = self.path.stem
        self._before_undo = before_undo

    def state(self, without: int | None = None) -> State:
        """The characters and trackers as they now stand, or as that standing entry found them."""
        with reading(self.path) as db:
            return self._state_without(db, self._standing(db, without) if without else None)

    def record(
        self,
        draft: Callable[[State], Entry],
        picture: bytes | None = None,
        *,
        replacing: int | None = None,
        corrected: Iterable[CorrectedDie] = (),
    ) -> Entry:
        """Add the entry that `draft` makes of the latest state, while other writers wait.

        The entry that it is `replacing`, if that still stands, is undone in the same transaction,
        and `draft` is given the state that that one found.
        """
        with writing(self.path) as db:
            old = self._standing(db, replacing) if replacing else None
            entry = draft(self._state_without(db, old))
            if old is not None:
                self._reverse(db, old)
                self._refuse_if_overtaken(db, entry, old.id)
            entry = self._append(db, entry, picture)
            keep(db, entry.id, corrected)
            return entry

    def undo(self, number: int | None = None) -> Entry:
        """Reverse a roll or edit, by default the latest that stands, by adding an entry."""
        nothing = CampaignError(f'There is nothing to undo in the campaign "{self.name}".')
        if not self.path.exists():
            raise nothing
        with writing(self.path) as db:
            if (old := self._standing(db, number)) is None:
                raise nothing
            self._refuse_if_built_on(db, old)
            return self._reverse(db, old)

    def redo(self, number: int) -> Entry:
        """Add a copy of an entry that was undone. What its roll had taught is not learnt again."""
        old, picture = self.entry(number), self.picture(number)
        with writing(self.path) as db:
            if not old.undone:
                raise CampaignError(f"Entry {number} was not undone, so there is nothing to redo.")
            if old.actor is not None:
                self._state(db).named(old.actor)
            for later in self._select(
                db, f"{_STANDS} AND digest = ? AND id > ?", old.digest, number
            ):
                if {die.number for die in later.dice} & {die.number for die in old.dice} - {None}:
                    raise CampaignError(f"Those dice were scored again, as entry {later.mention}.")
            self._refuse_if_overtaken(db, old, old.id)
            copy = self._append(db, replace(old, lessons=(), undone=False), picture)
            copy_dice(db, number, copy.id)
            return copy

    def last_surge(self, counts: Callable[[Entry], bool]) -> Recipe | None:
        """The latest surge that stands, among the entries for which `counts` holds."""
        with reading(self.path) as db:
            return self._last_surge(db, counts)

    def last_standing(self) -> Entry | None:
        """The latest roll or edit that was not undone."""
        with reading(self.path) as db:
            return self._standing(db, None)

    def latest(
        self, wanted: Callable[[int, bool], bool], *, rolls: bool = False, after: int = 0
    ) -> Entry | None:
        """The latest standing entry, or roll, that is `wanted` by its id and its being secret."""
        where = f"{_STANDS} AND (kind = 'roll' OR NOT ?) AND id > ? ORDER BY id DESC"
        with reading(self.path) as db:
            rows = db.execute(f"SELECT id, secret FROM entries WHERE {where}", (rolls, after))
            found = next((number for number, secret in rows if wanted(number, secret)), None)
            return self._standing(db, found) if found else None

    def stands(self, number: int) -> bool:
        """Whether there is a roll or an edit with this id that was not undone."""
        with reading(self.path) as db:
            return self._standing(db, number) is not None

    def history(
        self, limit: int | None = None, *, actor: str | None = None, secrets: bool = True
    ) -> list[Entry]:
        """The latest entries, newest first."""
        where = "(? OR actor = ?) AND (? OR NOT secret) ORDER BY id DESC LIMIT ?"
        most = -1 if limit is None else min(limit, _LARGEST_ID)
        with reading(self.path) as db:
            return self._select(db, where, actor is None, actor, secrets, most)

    def entries(self) -> Iterator[Entry]:
        """Every entry, oldest first."""
        return self.since(0)

    def since(self, number: int) -> Iterator[Entry]:
        """The entries after the one with this id, oldest first."""
        return self._paged("id > ? ORDER BY id", min(number, _LARGEST_ID))

    def newest_first(self) -> Iterator[Entry]:
        """Every entry, read no further back than it is asked for."""
        return self._paged("id < ? ORDER BY id DESC", _LARGEST_ID)

    def entry(self, number: int) -> Entry:
        """The entry with this id."""
        with reading(self.path) as db:
            found = self._select(db, "id = ?", number) if 0 < number <= _LARGEST_ID else []
        if not found:
            raise CampaignError(f"There is no entry {number}. List them with: dicelens history")
        return found[0]

    def is_of_a_roll(self, entry: Entry) -> bool:
        """Whether an entry is a roll, or takes one back."""
        return (self.entry(entry.undoes) if entry.undoes else entry).kind == "roll"

    def actors(self) -> list[str]:
        """Everyone who has rolled, whether or not they are still a character."""
        with reading(self.path) as db:
            rows = db.execute("SELECT DISTINCT actor FROM entries WHERE actor IS NOT NULL")
            return [name for (name,) in rows]

    def scored_from(self, digest: str) -> list[Entry]:
        """The rolls, not undone, that were read from the photo with this digest."""
        with reading(self.path) as db:
            return self._select(db, f"digest = ? AND NOT {_UNDONE}", digest)

    def picture(self, number: int) -> bytes | None:
        """An entry's picture, as JPEG."""
        if not 0 < number <= _LARGEST_ID:
            return None
        with reading(self.path) as db:
            row = db.execute("SELECT jpeg FROM pictures WHERE entry = ?", (number,)).fetchone()
        return bytes(row[0]) if row else None

    def corrected_dice(self) -> list[tuple[int, CorrectedDie]]:
        """The dice that were corrected in the rolls that stand, each with its entry's number."""
        with reading(self.path) as db:
            return standing(db)

    def last_id(self) -> int:
        """The newest entry's id, or 0. It changes with every write, by any process."""
        with reading(self.path) as db:
            return int(db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0])

    def _paged(self, beyond: str, number: int) -> Iterator[Entry]:
        """Reads a page at a time, so that writers never wait long."""
        size = _FIRST_PAGE
        while True:
            with reading(self.path) as db:
                page = self._select(db, f"{beyond} LIMIT ?", number, size)
            yield from page
            if len(page) < size:
                return
            number, size = page[-1].id, _PAGE

    def _standing(self, db: sqlite3.Connection, number: int | None) -> Entry | None:
        """That roll or edit, or with no number the latest, unless it was undone."""
        if number is None:
            found = self._select(db, f"{_STANDS} ORDER BY id DESC LIMIT 1")
        else:
            found = self._select(db, f"{_STANDS} AND id = ?", number)
        return found[0] if found else None

    def _state_without(self, db: sqlite3.Connection, old: Entry | None) -> State:
        if old is None:
            return self._state(db)
        self._refuse_if_built_on(db, old)
        since = self._select(db, "id >= ? ORDER BY id DESC", old.id)
        return apply(self._state(db), (change for entry in since for change in entry.reversal))

    def _refuse_if_built_on(self, db: sqlite3.Connection, old: Entry) -> None:
        for later in self._select(db, f"{_STANDS} AND id > ? ORDER BY id DESC", old.id):
            if later.builds_on(old):
                raise CampaignError(
                    f"Entry {later.mention} builds on what entry {old.id} changed. Undo it first."
                )

    def _refuse_if_overtaken(self, db: sqlite3.Connection, entry: Entry, since: int) -> None:
        """An entry that was made for an earlier state must find its values as they were then."""
        state = self._state(db)
        if all(change.fits(state) for change in entry.changes):
            return
        later = self._select(db, f"{_STANDS} AND id > ? ORDER BY id DESC", since)
        cause = next((f"Entry {e.mention}" for e in later if e.builds_on(entry)), None)
        raise CampaignError(
            f"{cause} has since changed what this one changes. Undo it first."
            if cause
            else "An entry that this one builds on has been undone. Redo that first."
        )

    def _last_surge(self, db: sqlite3.Connection, counts: Callable[[Entry], bool]) -> Recipe | None:
        surges = filter(counts, self._select(db, f"{_STANDS} AND {_SURGED} ORDER BY id DESC"))
        changes = (change for entry in surges for change in entry.changes)
        return next((change.after for change in changes if change.path == LAST_SURGE), None)

    def _reversal(self, db: sqlite3.Connection, old: Entry) -> Iterator[Change]:
        """Surges may be undone in any order, so the last one is looked up."""
        for change in old.reversal:
            if change.path != LAST_SURGE:
                yield change
                continue
            now, left = self._state(db).last_surge, self._last_surge(db, lambda e: e.id != old.id)
            if now != left:
                yield Change(LAST_SURGE, now, left)

    def _reverse(self, db: sqlite3.Connection, old: Entry) -> Entry:
        self._before_undo(old)
        entry = Entry(
            "undo",
            f"Undid {old.id}: {old.summary}",
            tuple(self._reversal(db, old)),
            actor=old.actor,
            secret=old.secret,
            lessons=old.lessons,
            undoes=old.id,
        )
        return self._append(db, entry, None)

    def _append(self, db: sqlite3.Connection, entry: Entry, picture: bytes | None) -> Entry:
        state = self._state(db)
        time = datetime.now(UTC).isoformat(timespec="seconds")
        body = {
            "summary": entry.summary,
            "game": entry.game,
            "source": entry.source,
            "note": entry.note,
            "result": entry.result,
            "lessons": entry.lessons,
            "changes": [change.to_json() for change in entry.changes],
        }
        number = db.execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (time, entry.kind, entry.actor, entry.secret, entry.digest, entry.undoes, *_pack(body)),
        ).lastrowid
        if picture is not None:
            db.execute("INSERT INTO pictures VALUES (?, ?)", (number, picture))
        with self._trusting_the_file():
            after = apply(state, entry.changes)
        db.execute("REPLACE INTO state VALUES (1, ?, ?)", _pack(after.to_json()))
        return replace(entry, id=number or 0, time=time, has_picture=picture is not None)

    def _state(self, db: sqlite3.Connection) -> State:
        with self._trusting_the_file():
            row = db.execute("SELECT CAST(body AS BLOB), checksum FROM state").fetchone()
            if row and zlib.crc32(row[0]) == row[1]:
                return State.from_json(json.loads(row[0]))
            log = self._select(db, "1 ORDER BY id")
            return apply(State(), (change for entry in log for change in entry.changes))

    def _select(self, db: sqlite3.Connection, where: str, *values: object) -> list[Entry]:
        rows = db.execute(f"{_SELECT} WHERE {where}", values).fetchall()
        with self._trusting_the_file():
            return [_unpack(*row) for row in rows]

    @contextmanager
    def _trusting_the_file(self) -> Iterator[None]:
        """SQLite checks its pages but not the text in them, so damage may first show here."""
        try:
            yield
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise damaged(self.path, "an entry in it cannot be read") from error


def _pack(data: object) -> tuple[str, int]:
    text = json.dumps(data, separators=(",", ":"))
    return text, zlib.crc32(text.encode())


def _unpack(*row: Any) -> Entry:
    number, time, kind, actor, secret, digest, undoes, text, checksum, undone, has_picture = row
    if zlib.crc32(text) != checksum:
        raise ValueError(f"entry {number} fails its checksum")
    body = json.loads(text)
    body["changes"] = tuple(map(Change.from_json, body["changes"]))
    body["lessons"] = tuple(map(tuple, body["lessons"]))
    return Entry(
        kind,
        actor=actor,
        secret=bool(secret),
        digest=digest,
        undoes=undoes,
        id=number,
        time=time,
        undone=bool(undone),
        has_picture=bool(has_picture),
        **body,
    )
