"""Taking a roll from its dice to the log: settle, commit, print."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dicelens.cli.output import Status, can_ask, console, print_json
from dicelens.cli.readings import reading_table
from dicelens.cli.results import text, turn_view
from dicelens.cli.settling import settle
from dicelens.files import write_atomically
from dicelens.rules.core.words import joined
from dicelens.table.answers import Answers
from dicelens.table.seen import Seen
from dicelens.table.setup import Setup
from dicelens.table.table import Table
from dicelens.table.turn import Turn

_DRAWN_SIDE = 1600


@dataclass(frozen=True, slots=True)
class Keeping:
    """How a finished roll is printed and stored."""

    as_json: bool = False
    secret: bool = False
    note: str = ""
    draw: Path | None = None


def finish(
    table: Table, setups: Sequence[Setup], seen: Seen | None, answers: Answers, keeping: Keeping
) -> Status:
    """Settle one throw for each player in it, store the characters' rolls, and print them all.

    While any roll is held by a question or a choice, none is stored and the status is `DOUBT`.
    """
    if seen and (can_ask() or not keeping.as_json):
        console(stderr=keeping.as_json).print(reading_table(seen.reading), "")
    turns = settle(table, setups, seen, answers)
    drawn = _draw(seen, turns[0][0], keeping.draw)
    held = any(turn.questions or (turn.setup.at.actor and not turn.settled) for turn, _ in turns)
    for turn, steps_shown in turns:
        record: dict[str, Any] = turn.to_json() | {"changes": [], "entry": None} | drawn
        lessons: Sequence[tuple[str, str]] = ()
        if turn.setup.at.actor and not held:
            picture = seen.drawn(turn) if seen else None
            entry = table.commit(turn, picture=picture, secret=keeping.secret, note=keeping.note)
            record |= {**entry.result, "entry": entry.id}
            lessons = entry.lessons
        if keeping.as_json:
            print_json(record | ({"reading": seen.reading.to_json()} if seen else {}))
            continue
        out = console()
        out.print(turn_view(turn, steps_shown if out.is_terminal else 0))
        if record["entry"]:
            changes = "".join(f" {change}." for change in record["changes"])
            out.print(text(f"Stored as entry {record['entry']}.{changes}", "dim"))
        elif turn.changes and not held:
            out.print(text("Nothing is stored, since the roll was not made --as anyone.", "dim"))
        if lessons:
            out.print(text(f'The set "{lessons[0][0]}" has learnt the corrected colour.', "dim"))
    if drawn and not keeping.as_json:
        console().print(text(f"Drawn in {drawn['drawn']}", "dim"), soft_wrap=True)
    if held:
        stuck = next(turn for turn, _ in turns if not turn.settled)
        console(stderr=True).print(text(_remedy(stuck, keeping.as_json)), soft_wrap=True)
    return Status.DOUBT if held else Status.DONE


def _draw(seen: Seen | None, turn: Turn, folder: Path | None) -> dict[str, str]:
    if seen is None or folder is None:
        return {}
    path = folder / f"{Path(seen.reading.file or 'camera').stem[:60]}-roll.jpg"
    write_atomically(path, seen.drawn(turn, _DRAWN_SIDE))
    return {"drawn": str(path)}


def _remedy(turn: Turn, with_questions: bool) -> str:
    if turn.outcome:
        keys = ", ".join(option.key for option in turn.outcome.options)
        return f"Nothing is stored until you choose. Add --choose with one of: {keys}."
    asked = "".join(f"{question.text} " for question in turn.questions) if with_questions else ""
    if turn.questions[0].kind == "repeat":
        return f"{asked}Nothing was stored. Add --again to score it a second time."
    ways = ["correct --dice" if turn.answers.typed else "give the dice with --dice"]
    if turn.reading and turn.reading.dice:
        ways = ["correct a die with --fix 2=5 (or 2=blue)", "leave one out with --drop 2"]
        ways.append("add one with --dice")
    elif turn.reading:
        ways = ["take another picture", "type the dice with --dice"]
    if all(question.acceptable for question in turn.questions):
        ways.append("go on as it is with --accept")
    return f"{asked}There is no result yet. You can {joined(ways, 'or')}."
