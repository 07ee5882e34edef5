"""A campaign's log as CSV for a spreadsheet, or as JSON, in chunks as it is read."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator

from dicelens.campaign.entry import Entry

JSON_VERSION = 1
COLUMNS = (
    "id",
    "time",
    "kind",
    "character",
    "game",
    "outcome",
    "summary",
    "dice",
    "source",
    "changes",
    "note",
    "secret",
    "undone",
)
_STARTS_A_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_CHUNK_CHARACTERS = 2**16


def csv_chunks(entries: Iterable[Entry]) -> Iterator[bytes]:
    """One row an entry, in UTF-8 after a byte-order mark, without which Excel garbles it."""
    yield codecs.BOM_UTF8
    rows = io.StringIO(newline="")
    # Quoting every cell keeps a semicolon in a name from starting a new one, in any locale.
    writer = csv.writer(rows, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for entry in entries:
        writer.writerow(_as_text("" if cell is None else str(cell)) for cell in _cells(entry))
        if rows.tell() >= _CHUNK_CHARACTERS:
            yield rows.getvalue().encode(errors="replace")
            rows.seek(0)
            rows.truncate()
    yield rows.getvalue().encode(errors="replace")


def json_chunks(entries: Iterable[Entry]) -> Iterator[bytes]:
    """One document that holds a `version` and the `entries`, one a line."""
    yield f'{{"version": {JSON_VERSION}, "entries": ['.encode()
    for index, entry in enumerate(entries):
        yield f"{',' * bool(index)}\n{json.dumps(entry.to_json())}".encode()
    yield b"\n]}\n"


def _cells(entry: Entry) -> tuple[object, ...]:
    return (
        entry.id,
        entry.time,
        entry.kind,
        entry.actor,
        entry.game,
        entry.result.get("outcome"),
        entry.summary,
        # Not commas or slashes: a spreadsheet would take "6,3" for a number or a date.
        " | ".join(map(str, entry.dice)),
        entry.source,
        " | ".join(map(str, entry.changes)),
        entry.note,
        "yes" if entry.secret else "no",
        "yes" if entry.undone else "no",
    )


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_STARTS_A_FORMULA) else cell
