"""A campaign: entries are only ever added, and the state is their replay."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from dicelens.campaign.catalogue import campaign_path, current_name
from dicelens.campaign.changes import Change, apply
from dicelens.campaign.database import damaged, reading, writing
from dicelens.campaign.entry import Entry
from dicelens.campaign.errors import CampaignError
from dicelens.rules.core.state import State

_UNDONE = "EXISTS (SELECT 1 FROM entries AS later WHERE later.undoes = entries.id)"
_SELECT = f"""
    SELECT id, time, kind, actor, secret, digest, undoes, CAST(body AS BLOB), checksum, {_UNDONE},
        EXISTS (SELECT 1 FROM pictures WHERE entry = entries.id)
    FROM entries"""
_PAGE = 500
_LARGEST_ID = 2**63 - 1


class Campaign:
    """The log of one campaign, made on the first write.

    Each call opens and closes the file, so threads and processes may share a campaign freely.
    """

    def __init__(self, name: str | None = None) -> None:
        self.path = campaign_path(current_name() if name is None else name)
        self.name = self.path.stem

    def state(self) -> State:
        """The characters and trackers as they now stand."""
        with reading(self.path) as db:
            return self._state(db)

    def record(self, draft: Callable[[State], Entry], picture: bytes | None = None) -> Entry:
        """Add the entry that `draft` makes of the latest state, while other writers wait."""
        with writing(self.path) as db:
            state = self._state(db)
            return self._append(db, state, draft(state), picture)

    def undo(self) -> Entry:
        """Reverse the latest roll or edit that still stands, by adding an entry that says so."""
        nothing = CampaignError(f'There is nothing to undo in the campaign "{self.name}".')
        if not self.path.exists():
            raise nothing
        with writing(self.path) as db:
            standing = self._select(
                db, f"kind != 'undo' AND NOT {_UNDONE} ORDER BY id DESC LIMIT 1"
            )
            if not standing:
                raise nothing
            (last,) = standing
            entry = Entry(
                "undo",
                f"Undid {last.id}: {last.summary}",
                tuple(change.reversed() for change in reversed(last.changes)),
                actor=last.actor,
                secret=last.secret,
                lessons=last.lessons,
                undoes=last.id,
            )
            return self._append(db, self._state(db), entry, None)

    def history(
        self, limit: int | None = None, *, actor: str | None = None, secrets: bool = True
    ) -> list[Entry]:
        """The latest entries, newest first."""
        where = "(? OR actor = ?) AND (? OR NOT secret) ORDER BY id DESC LIMIT ?"
        most = -1 if limit is None else min(limit, _LARGEST_ID)
        with reading(self.path) as db:
            return self._select(db, where, actor is None, actor, secrets, most)

    def entries(self) -> Iterator[Entry]:
        """Every entry, oldest first. It reads a page at a time, so that writers never wait long."""
        last = 0
        while True:
            with reading(self.path) as db:
                page = self._select(db, "id > ? ORDER BY id LIMIT ?", last, _PAGE)
            if not page:
                return
            yield from page
            last = page[-1].id

    def entry(self, number: int) -> Entry:
        """The entry with this id."""
        with reading(self.path) as db:
            found = self._select(db, "id = ?", number) if 0 < number <= _LARGEST_ID else []
        if not found:
            raise CampaignError(f"There is no entry {number}. List them with: dicelens history")
        return found[0]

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

    def last_id(self) -> int:
        """The newest entry's id, or 0. It changes with every write, by any process."""
        with reading(self.path) as db:
            return int(db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0])

    def _append(
        self, db: sqlite3.Connection, state: State, entry: Entry, picture: bytes | None
    ) -> Entry:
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
