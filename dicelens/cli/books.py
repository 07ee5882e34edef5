"""`dicelens spells` and `oracles`: listing them, and starting a file of one's own."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.cli.forms import CampaignOption, add_command
from dicelens.cli.groups import add_group
from dicelens.cli.output import JsonFlag, Status, console, print_error, print_json
from dicelens.cli.results import bar, columns, percentage, stack, text
from dicelens.rules.core.elements import recipe_words
from dicelens.rules.core.game import Game
from dicelens.rules.core.library import FileKind
from dicelens.rules.games.glasspunk.cast import Cast, SpellChance
from dicelens.rules.games.oracle import OracleSheet
from dicelens.table.library.errors import LibraryError
from dicelens.table.library.shelf import Shelf, start_file
from dicelens.table.table import Table

if TYPE_CHECKING:
    from rich.console import RenderableType

ActorOption = Annotated[
    str | None, typer.Option("--as", metavar="CHARACTER", help="Go by this character's sheet.")
]
SpellbookOption = Annotated[
    list[Path] | None,
    typer.Option("--spellbook", metavar="FILE", help="Read this spellbook too."),
]
_NewName = Annotated[
    str, typer.Argument(metavar="NAME", help="A name, or a path that ends in .toml.")
]


def register(app: typer.Typer) -> None:
    """Add `spells` and `oracles`."""
    about = "List spells, start a spellbook, or save a surge.\n\nExample: dicelens spells list"
    spells = add_group(app, "spells", about, partial(list_spells, Cast, {}))
    about = (
        "List the spells that the scene allows, with the chance of each for the Magic in hand.\n\n"
        "Example: dicelens spells list --magic 2 --absent blue"
    )
    add_command(spells, "list", Cast, list_spells, about, without=("spell", "subsets"))
    spells.command("new")(new_spellbook)
    about = "List colour oracles, or start one.\n\nExample: dicelens oracles list"
    oracles = add_group(
        app, "oracles", about, lambda campaign, as_json: list_oracles(None, as_json)
    )
    oracles.command("list")(list_oracles)
    oracles.command("new")(new_oracle)


def list_spells(
    game: type[Game],
    terms: Mapping[str, object],
    actor: ActorOption = None,
    campaign: CampaignOption = None,
    spellbook: SpellbookOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print every spell's chance under a cast's terms."""
    chances = Table(campaign, spellbooks=spellbook or ()).spells(terms, actor=actor)
    if as_json:
        for chance in chances:
            print_json(chance.to_json())
    elif not chances:
        console().print("There are no spells. Start a book with: dicelens spells new NAME")
    else:
        console().print(text(f"The chance of each spell with {chances[0].magic} Magic:"))
        console().print(_spells_view(chances))


def new_spellbook(name: _NewName, as_json: JsonFlag = False) -> None:
    """Start a spellbook to fill in. One in the data folder is always read.

    Example: dicelens spells new mine
    """
    _start("spellbook", name, as_json)


def list_oracles(
    name: Annotated[
        str | None, typer.Argument(metavar="ORACLE", help="Show only this one, with its answers.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the oracles with their questions, and report any mistake in their files.

    Example: dicelens oracles list stranger
    """
    shelf, status = Shelf(open_paths=True), Status.DONE
    for each in [name] if name else shelf.names("oracle"):
        try:
            _show_oracle(each, shelf.oracle(each), as_json, answers=name is not None)
        except LibraryError as error:
            print_error(str(error))
            status = Status.FAULT
    raise typer.Exit(status)


def new_oracle(name: _NewName, as_json: JsonFlag = False) -> None:
    """Start an oracle to fill in. One in the data folder is found by its name.

    Example: dicelens oracles new weather
    """
    _start("oracle", name, as_json)


def _spells_view(chances: Sequence[SpellChance]) -> "RenderableType":
    """Each spell with its recipe, and its chance or the reason that it has none."""
    rows = [
        (
            each.spell.name,
            recipe_words(each.spell.recipe),
            "" if each.success is None else percentage(each.success),
            each.why if each.success is None else f"{bar(each.success, 10):10} {each.success}",
        )
        for each in chances
    ]
    books = ", ".join(dict.fromkeys(each.spell.book for each in chances))
    return stack([columns(rows, "bold", "", "", "cyan", indent=0), text(f"From: {books}", "dim")])


def _show_oracle(name: str, sheet: OracleSheet, as_json: bool, *, answers: bool) -> None:
    if as_json:
        dice = [
            {"colour": colour, "question": prompt.question, "answers": list(prompt.answers)}
            for colour, prompt in sheet.prompts.items()
        ]
        print_json({"oracle": name, "name": sheet.name, "text": sheet.text, "dice": dice})
        return
    rows = []
    for colour, prompt in sheet.prompts.items():
        rows.append((colour, prompt.question))
        rows += [("", f"  {face} {each}") for face, each in enumerate(prompt.answers, 1) if answers]
    title = name if name == sheet.name else f"{name}: {sheet.name}"
    about = [text(sheet.text, indent=2)] if sheet.text else []
    console().print(stack([text(title, "bold"), *about, columns(rows, "cyan", "")]))


def _start(kind: FileKind, name: str, as_json: bool) -> None:
    path = start_file(kind, name)
    if as_json:
        print_json({"file": str(path)})
    else:
        console().print(text(f"Open the new {kind} in a text editor: {path}"), soft_wrap=True)
