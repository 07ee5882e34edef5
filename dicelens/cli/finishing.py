"""The command line's seats, and the end of their rolls: settle, store, print."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.cli.output import Status, can_ask, console, print_json
from dicelens.cli.readings import reading_table
from dicelens.cli.results import text, turn_view
from dicelens.cli.settling import settle
from dicelens.files import write_atomically
from dicelens.rules.core.words import joined
from dicelens.table.answers import Answers
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.store_policy import StorePolicy
from dicelens.table.table import Table
from dicelens.table.turn import Turn

_DRAWN_SIDE = 1600


def seat_for(
    table: Table, request: Request, *, secret: bool = False, standing_choices: Sequence[str] = ()
) -> Seat:
    """A seat that stores only a character's rolls, and takes defaults if nobody can be asked."""
    policy = StorePolicy(
        "characters", takes_defaults=not can_ask(), standing_choices=standing_choices
    )
    return Seat(table, request, policy, secret=secret)


def finish(
    seats: Sequence[Seat],
    answers: Answers,
    *,
    as_json: bool,
    draw: Path | None = None,
    also: Mapping[str, Any] | None = None,
    rethrow: Callable[[], None] | None = None,
    takes_corrections: bool = True,
) -> Status:
    """Settle one throw for each seat in it, store the characters' rolls, and print them all.

    While any roll is held by a question or a choice, none is stored and the status is `DOUBT`.
    The keys of `also` are added to the JSON. A command that `takes_corrections` has `--fix`
    and its like.
    """
    reading = seats[0].open and seats[0].open.shot and seats[0].open.shot.reading
    if reading and (can_ask() or not as_json):
        console(stderr=as_json).print(reading_table(reading), "")
    steps_shown = settle(seats, answers, rethrow)
    drawn = _draw(seats[0], draw)
    held = next((seat.turn for seat in seats if not seat.policy.is_ready(seat.turn)), None)
    for seat, shown in zip(seats, steps_shown, strict=True):
        turn = seat.turn
        entry = None if held else seat.finish()
        if as_json:
            record = {**turn.to_json(), "changes": [], "entry": None, **drawn, **(also or {})}
            record |= {**entry.result, "entry": entry.id} if entry else {}
            print_json(record | ({"reading": reading.to_json()} if reading else {}))
            continue
        out = console()
        out.print(turn_view(turn, shown if out.is_terminal else 0))
        if entry:
            _tell_stored(entry)
        elif turn.changes and not held:
            out.print(text("Nothing is stored, since the roll was not made --as anyone.", "dim"))
    if drawn and not as_json:
        console().print(text(f"Drawn in {drawn['drawn']}", "dim"), soft_wrap=True)
    if held:
        remedy = _remedy(held, as_json, takes_corrections)
        console(stderr=True).print(text(remedy), soft_wrap=True)
    return Status.DOUBT if held else Status.DONE


def _tell_stored(entry: Entry) -> None:
    changes = "".join(f" {change}." for change in entry.result["changes"])
    console().print(text(f"Stored as entry {entry.id}.{changes}", "dim"))
    if entry.lessons:
        learnt = f'The set "{entry.lessons[0][0]}" has learnt from the correction.'
        console().print(text(learnt, "dim"))


def _draw(seat: Seat, folder: Path | None) -> dict[str, str]:
    shot = seat.open and seat.open.shot
    if not (folder and shot and (jpeg := shot.drawn(seat.turn, _DRAWN_SIDE))):
        return {}
    path = folder / f"{Path(shot.reading.file or 'camera').stem[:60]}-roll.jpg"
    write_atomically(path, jpeg)
    return {"drawn": str(path)}


def _remedy(turn: Turn, with_questions: bool, takes_corrections: bool) -> str:
    if turn.outcome:
        keys = ", ".join(option.key for option in turn.outcome.options)
        return f"Nothing is stored until you choose. Add --choose with one of: {keys}."
    asked = "".join(f"{question.text} " for question in turn.questions) if with_questions else ""
    if not takes_corrections:
        return f"{asked}This roll has no result. To score it, type its dice with `roll` or `cast`."
    if turn.questions[0].kind == "repeat":
        return f"{asked}Nothing was stored. Add --again to score it a second time."
    if turn.answers.rethrows and turn.reading is None:
        return f"{asked}There is no result yet. Give just the dice thrown again with --push."
    ways = ["correct --dice" if turn.answers.typed else "give the dice with --dice"]
    if turn.reading and any(die.value is not None for die in turn.reading.all_dice):
        ways = ["correct a die with --fix 2=5 (or 2=blue)", "leave one out with --drop 2"]
        ways.append("add one with --dice")
        if any(question.kind == "sides" for question in turn.questions):
            ways[0] = "correct a die with --fix 2=d8 (or 2=5)"
    elif turn.reading:
        ways = ["take another picture", "type the dice with --dice"]
    if all(question.passes_with_all for question in turn.questions):
        ways.append("go on as it is with --accept")
    return f"{asked}There is no result yet. You can {joined(ways, 'or')}."
