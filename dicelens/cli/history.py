"""`dicelens history`, `undo` and `stats`: the campaign's log."""

import sys
from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from dicelens.campaign.entry import Entry
from dicelens.campaign.errors import CampaignError
from dicelens.campaign.export import csv_chunks, json_chunks
from dicelens.campaign.log import CampaignLog
from dicelens.campaign.stats import FaceCounts
from dicelens.cli.forms import CampaignOption
from dicelens.cli.output import JsonFlag, console, print_json
from dicelens.cli.results import bar, columns, stack, text
from dicelens.files import write_atomically
from dicelens.names import find
from dicelens.rules.core.words import counted
from dicelens.rules.games.registry import GAMES
from dicelens.table.table import Table

_STORED_IF = "A roll made --as a character is stored."
_USUAL_LIMIT = 20
_WhoseOption = Annotated[
    str | None, typer.Option("--as", metavar="CHARACTER", help="Only this character's rolls.")
]


def register(app: typer.Typer) -> None:
    """Add `history`, `undo` and `stats`."""
    for command in (history, undo, stats):
        app.command()(command)


def history(
    number: Annotated[
        int | None, typer.Argument(metavar="ENTRY", help="Show this entry with its working.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Only the last N. People get 20, programs all."),
    ] = None,
    actor: _WhoseOption = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a .csv or .json file, or ENTRY's .jpg picture."),
    ] = None,
    campaign: CampaignOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the rolls and edits of a campaign, oldest first, or export them.

    Example: dicelens history --export evening.csv
    """
    if as_csv and as_json:
        raise typer.BadParameter("Give --csv or --json, not both.")
    store = CampaignLog(campaign)
    actor = _whose(store, actor)
    for_people = not (as_csv or as_json or export)
    entries: Iterable[Entry]
    if number is not None:
        entries = [store.entry(number)]
    elif limit or for_people:
        entries = store.history(limit or _USUAL_LIMIT, actor=actor)[::-1]
    else:
        entries = (entry for entry in store.entries() if actor in (None, entry.actor))
    if export is not None:
        write_atomically(export, _exported(store, entries, export.suffix.lower(), number))
        if as_json:
            print_json({"file": str(export)})
        else:
            console().print(text(f"Wrote {export}"), soft_wrap=True)
    elif as_csv:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(csv_chunks(entries))
    elif as_json:
        for entry in entries:
            print_json(entry.to_json())
    else:
        _show(list(entries), _nothing_in(store, actor), working=number is not None)


def undo(campaign: CampaignOption = None, as_json: JsonFlag = False) -> None:
    """Reverse the latest roll or edit. Run it again to go further back.

    Example: dicelens undo
    """
    entry = Table(campaign).undo()
    if as_json:
        print_json(entry.to_json())
    else:
        changes = (text(str(change), indent=2) for change in entry.changes)
        console().print(stack([text(entry.summary), *changes]))


def stats(
    actor: _WhoseOption = None,
    luck: Annotated[
        bool, typer.Option("--luck", help="Only each character's results against their odds.")
    ] = False,
    no_typed: Annotated[bool, typer.Option("--no-typed", help="Leave typed dice out.")] = False,
    campaign: CampaignOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Test whether the dice of each colour and shape are fair, and show each character's luck.

    Example: dicelens stats --no-typed
    """
    store = CampaignLog(campaign)
    actor = _whose(store, actor)
    counts = FaceCounts(store, actor=actor, typed=not no_typed)
    tallies = [] if luck else counts.fairness()
    # A program that reads the lines of `--json` gets those of one kind.
    lucks = counts.luck() if luck or not as_json else []
    if not (tallies or lucks or as_json):
        console().print(text(_nothing_in(store, actor, seen=no_typed)))
    for tally in tallies:
        if as_json:
            print_json(tally.to_json())
            continue
        rows = (
            (
                f"{face:>2}",
                f"{count:>{len(str(tally.rolls))}}",
                bar(Fraction(count, max(tally.counts))),
            )
            for face, count in zip(tally.faces, tally.counts, strict=True)
        )
        title = f"{tally.colour or 'no colour'} {tally.shape}: {tally.verdict}"
        console().print(text(title, "bold"), columns(rows, "dim", "", "cyan"))
    for each in lucks:
        if as_json:
            print_json(each.to_json())
            continue
        results = (
            (name, str(each.got[name]), f"{n:.1f} expected") for name, n in each.expected.items()
        )
        game = GAMES[each.game].title if each.game in GAMES else each.game
        title = f"{each.actor}'s luck in {counted(each.rolls, 'roll')} of {game}"
        console().print(text(title, "bold"), columns(results, "", "bold", "dim"))


def _whose(store: CampaignLog, typed: str | None) -> str | None:
    """A character who has since been removed still has a history."""
    if typed is None:
        return None
    return find(typed, store.actors()) or store.state().named(typed)


def _exported(
    store: CampaignLog, entries: Iterable[Entry], suffix: str, number: int | None
) -> bytes:
    if suffix in (".jpg", ".jpeg") and number is not None:
        if (picture := store.picture(number)) is None:
            raise CampaignError(f"Entry {number} has no picture: only rolls that were seen do.")
        return picture
    if suffix not in (".csv", ".json"):
        raise typer.BadParameter("--export takes a .csv or .json file, or a .jpg for one ENTRY.")
    return b"".join((csv_chunks if suffix == ".csv" else json_chunks)(entries))


def _show(entries: list[Entry], if_none: str, *, working: bool) -> None:
    if not entries:
        console().print(text(if_none))
        return
    rows = []
    for entry in entries:
        lines = [entry.title]
        lines[0] += " (secret)" * entry.secret + " (undone)" * entry.undone
        if entry.kind == "roll":
            faces = ", ".join(map(str, entry.dice)) or "no dice"
            lines.append(f"  {entry.game}, {entry.source}: {faces}")
            lines += [f"  {step}" for step in entry.result["steps"] if working]
            lines += [f"  {each}" for each in (*entry.changes, entry.note) if each]
        time = datetime.fromisoformat(entry.time).astimezone().strftime("%Y-%m-%d %H:%M")
        rows.append((str(entry.id), time, "\n".join(lines)))
    console().print(columns(rows, "cyan", "dim", "", indent=0))


def _nothing_in(store: CampaignLog, actor: str | None, *, seen: bool = False) -> str:
    rolls = "rolls" + f" by {actor}" * bool(actor) + " from a photo or a camera" * seen
    remedy = "Typed dice count without --no-typed." if seen else _STORED_IF
    return f'No {rolls} yet in the campaign "{store.name}". {remedy}'
