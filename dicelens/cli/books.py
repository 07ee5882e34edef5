"""`dicelens spells`, `oracles` and `games`: listing them, and starting a file of one's own."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.calibration.sets.store import choose_set
from dicelens.cli.forms import CampaignOption, add_command
from dicelens.cli.groups import add_group
from dicelens.cli.output import JsonFlag, Status, console, print_error, print_json
from dicelens.cli.results import bar, columns, percentage, stack, text
from dicelens.rules.core.elements import recipe_words
from dicelens.rules.core.game import Game, Situation
from dicelens.rules.core.library import FileKind
from dicelens.rules.games.glasspunk.cast import Cast, SpellChance
from dicelens.table.library.errors import LibraryError
from dicelens.table.library.shelf import Shelf, start_file
from dicelens.table.setup import in_own_words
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
    """Add `spells`, `oracles` and `games`."""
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
    about = "List the games of your own, or start one.\n\nExample: dicelens games list"
    games = add_group(app, "games", about, lambda campaign, as_json: list_games(None, as_json))
    games.command("list")(list_games)
    games.command("new")(new_game)


def list_spells(
    game: type[Game],
    terms: Mapping[str, object],
    actor: ActorOption = None,
    campaign: CampaignOption = None,
    spellbook: SpellbookOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print every spell's chance under a cast's terms."""
    table = Table(campaign, dice_set=choose_set(None), spellbooks=spellbook or ())
    chances = table.spells(terms, actor=actor)
    if as_json:
        for chance in chances:
            print_json(chance.to_json())
    elif not chances:
        console().print("There are no spells. Start a book with: dicelens spells new NAME")
    else:
        console().print(text(f"The chance of each spell with {chances[0].magic} Magic:"))
        console().print(_spells_view(chances, in_own_words(table.situation(None), table.dice_set)))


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
    _list("oracle", name, partial(_show_oracle, as_json=as_json, answers=name is not None))


def new_oracle(name: _NewName, as_json: JsonFlag = False) -> None:
    """Start an oracle to fill in. One in the data folder is found by its name.

    Example: dicelens oracles new weather
    """
    _start("oracle", name, as_json)


def _spells_view(chances: Sequence[SpellChance], at: Situation) -> "RenderableType":
    """Each spell with its recipe, and its chance or the reason that it has none."""
    rows = [
        (
            each.spell.name,
            recipe_words({at.called(colour): n for colour, n in each.spell.recipe.items()}),
            "" if each.success is None else percentage(each.success),
            each.why if each.success is None else f"{bar(each.success, 10):10} {each.success}",
        )
        for each in chances
    ]
    books = ", ".join(dict.fromkeys(each.spell.book for each in chances))
    return stack([columns(rows, "bold", "", "", "cyan", indent=0), text(f"From: {books}", "dim")])


def list_games(
    name: Annotated[str | None, typer.Argument(metavar="GAME", help="Show only this one.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the games with their terms, dice and outcomes, and report any mistake in their files.

    Example: dicelens games list duel
    """
    _list("game", name, partial(_show_game, as_json=as_json))


def new_game(name: _NewName, as_json: JsonFlag = False) -> None:
    """Start a game to fill in. One in the data folder is found by its name.

    Example: dicelens games new mine
    """
    _start("game", name, as_json)


def _list(kind: FileKind, name: str | None, show: Callable[[Shelf, str], None]) -> None:
    shelf, status = Shelf(open_paths=True), Status.DONE
    for each in [name] if name else shelf.names(kind):
        try:
            show(shelf, each)
        except LibraryError as error:
            print_error(str(error))
            status = Status.FAULT
    raise typer.Exit(status)


def _show_game(shelf: Shelf, name: str, *, as_json: bool) -> None:
    file, path = shelf.game(name), str(shelf.path("game", name))
    if as_json:
        print_json({"game": name, "file": path, **file.to_json()})
        return
    rows = {
        "terms": ", ".join(f"{term} {default}" for term, default in file.terms.items()),
        "pools": ", ".join(file.pools),
        "outcomes": ", ".join(dict.fromkeys(case.name for case in file.outcomes)),
        "tables": ", ".join(table.name for table in file.tables),
        "file": path,
    }
    _show_file(name, file.name, file.text, [row for row in rows.items() if row[1]])


def _show_oracle(shelf: Shelf, name: str, *, as_json: bool, answers: bool) -> None:
    sheet = shelf.oracle(name)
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
    _show_file(name, sheet.name, sheet.text, rows)


def _show_file(name: str, title: str, about: str, rows: Sequence[tuple[str, str]]) -> None:
    heading = text(name if name == title else f"{name}: {title}", "bold")
    told = [text(about, indent=2)] if about else []
    console().print(stack([heading, *told, columns(rows, "cyan", "")]))


def _start(kind: FileKind, name: str, as_json: bool) -> None:
    path = start_file(kind, name)
    if as_json:
        print_json({"file": str(path)})
    else:
        console().print(text(f"Open the new {kind} in a text editor: {path}"), soft_wrap=True)
