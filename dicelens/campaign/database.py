"""A campaign's SQLite file: its schema, its transactions, and its failures in plain words."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dicelens.campaign.errors import CampaignError
from dicelens.files import LONGEST_FILE_NAME, check_version, explain

VERSION = 2
_APPLICATION_ID = int.from_bytes(b"dice")
_PATIENCE_S = 30.0
_SINCE_VERSION_1 = (
    """CREATE TABLE corrected_dice (
        entry INTEGER NOT NULL REFERENCES entries,
        number INTEGER NOT NULL,
        sides INTEGER NOT NULL,
        value INTEGER,
        colour TEXT,
        png BLOB NOT NULL
    )""",
    f"PRAGMA user_version = {VERSION}",
)
_SCHEMA = (
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL,
        kind TEXT NOT NULL,
        actor TEXT,
        secret INTEGER NOT NULL,
        digest TEXT,
        undoes INTEGER REFERENCES entries,
        body TEXT NOT NULL,
        checksum INTEGER NOT NULL
    )""",
    "CREATE UNIQUE INDEX entries_undoes ON entries (undoes) WHERE undoes IS NOT NULL",
    "CREATE INDEX entries_digest ON entries (digest) WHERE digest IS NOT NULL",
    "CREATE TABLE pictures (entry INTEGER PRIMARY KEY REFERENCES entries, jpeg BLOB NOT NULL)",
    # The replay of every entry, kept so that a roll's cost does not grow with the log.
    "CREATE TABLE state (id INTEGER PRIMARY KEY, body TEXT NOT NULL, checksum INTEGER NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    *_SINCE_VERSION_1,
)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the file. A campaign never written reads as empty, and is not made."""
    with _in_plain_words(path):
        if path.exists():
            with closing(_connect(path)) as db:
                db.execute("BEGIN")
                if _version(db, path):
                    yield db
                    return
        with closing(_connect(":memory:")) as db:
            _run(db, _SCHEMA)
            yield db


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction that no other writer shares. It is on the disk once the block ends."""
    with _in_plain_words(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_connect(path)) as db:
            # The rollback journal, unlike WAL, leaves one file that can be copied, read from a
            # read-only disk or kept on a share. EXTRA makes its commits outlast a power cut,
            # but on macOS a plain fsync stops at the drive's own cache.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")
            db.execute("BEGIN IMMEDIATE")
            if (version := _version(db, path)) < VERSION:
                _run(db, _SINCE_VERSION_1 if version else _SCHEMA)
            yield db
            db.execute("COMMIT")


def damaged(path: Path, cause: object) -> CampaignError:
    """The error for a file that is not a whole campaign."""
    return CampaignError(
        f"The campaign {path} is damaged ({cause}), and has been left untouched. "
        "Restore it from a backup, or play on in another with --campaign NAME."
    )


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_PATIENCE_S, isolation_level=None)


def _run(db: sqlite3.Connection, statements: tuple[str, ...]) -> None:
    for statement in statements:
        db.execute(statement)


def _version(db: sqlite3.Connection, path: Path) -> int:
    """The version of the file's format, or 0 if it is empty."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if application == 0 and db.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
        return 0
    if application != _APPLICATION_ID:
        raise damaged(path, "it is some other program's database")
    try:
        return check_version(f"The campaign {path}", version, VERSION, CampaignError)
    except ValueError as error:
        raise damaged(path, error) from error


@contextmanager
def _in_plain_words(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CampaignError(f"Cannot use the campaign {path}: {explain(error)}") from error
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes
        raise damaged(path, "its schema cannot be read") from error
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # the low byte is the primary code
            case sqlite3.SQLITE_FULL:
                why = "the disk is full. Free some space and try again."
            case _ if len(os.fsencode(f"{path.name}-journal")) > LONGEST_FILE_NAME:
                why = "its name is too long for the journal beside it. Give the file a shorter one."
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                why = (
                    "the file or its disk is read-only, or cannot be opened. "
                    "Check its permissions, or move the data with DICELENS_HOME."
                )
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                why = "another program keeps it locked. Close that program and try again."
            case sqlite3.SQLITE_IOERR:
                why = "the disk failed, or is full. Check it, free some space and try again."
            case _:
                raise damaged(path, error) from error
        raise CampaignError(
            f"Cannot use the campaign {path}: {why} Nothing was changed."
        ) from error
