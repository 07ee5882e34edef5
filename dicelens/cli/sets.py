"""`dicelens sets`: the taught dice sets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSetError
from dicelens.cli import set_views
from dicelens.cli.output import JsonFlag, console, print_json, printable
from dicelens.cli.set_views import DrawOption, SetArgument


def register(app: typer.Typer) -> None:
    """Add `sets` and its commands."""
    sets = typer.Typer()
    sets.callback(invoke_without_command=True)(_sets)
    sets.command("list")(list_sets)
    for command in (show, default, bind, undo, remove, export):
        sets.command()(command)
    sets.command("import")(import_set)
    app.add_typer(sets, name="sets")


def _sets(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, show, share and remove taught dice sets.

    Example: dicelens sets show mine
    """
    if context.invoked_subcommand is None:
        list_sets(as_json)
    elif as_json:
        raise typer.BadParameter(f"Put --json after {context.invoked_subcommand}.")


def list_sets(as_json: JsonFlag = False) -> None:
    """List the sets, with their colours.

    Example: dicelens sets list
    """
    names, chosen = store.set_names(), store.default_set_name()
    if not names and not as_json:
        console().print("No dice set yet. Teach one with: dicelens calibrate SET PHOTO")
    for name in names:
        record: dict[str, object] = {"set": name, "default": name == chosen}
        try:
            colours = store.load_set(name).colours
            record["colours"], words = list(colours), ", ".join(colours)
        except DiceSetError as error:
            record["error"] = words = str(error)
        _tell(record, f"{name}{' (default)' * (name == chosen)}: {words}", as_json)


def show(name: SetArgument, draw: DrawOption = None, as_json: JsonFlag = False) -> None:
    """Show a set's colours, how well they are told apart, and its lessons.

    Example: dicelens sets show mine --draw .
    """
    dice_set = store.load_set(name)
    set_views.show_set(dice_set, draw, as_json=as_json)
    if not as_json:
        console().print("\nLessons", style="bold")
        for lesson in dice_set.lessons:
            console().print(f"{lesson.id}  {lesson.time[:10]}  {set_views.lesson_in_words(lesson)}")


def default(
    name: Annotated[
        str | None, typer.Argument(metavar="[SET]", help="A set's name, or 'none'.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Choose the set that is used when --set is not given, or show which it is.

    Example: dicelens sets default mine
    """
    chosen = store.default_set_name() if name is None else store.make_default(name)
    words = f"The default set is {chosen}." if chosen else "There is no default set."
    _tell({"default": chosen}, words, as_json)


def bind(
    name: SetArgument,
    bindings: Annotated[
        list[str], typer.Argument(metavar="COLOUR=TARGET", help="An empty TARGET unbinds.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Bind a set's colours to elements or pools.

    Example: dicelens sets bind mine amber=fiery teal=helper
    """
    dice_set = lessons.bind(name, set_views.parse_bindings(bindings))
    set_views.note_pools(target for _, target in dice_set.lessons[-1].bindings)
    words = f"Stored the {set_views.lesson_in_words(dice_set.lessons[-1])}."
    _tell({"set": dice_set.name, "bindings": dice_set.bindings}, words, as_json)


def undo(
    name: SetArgument,
    lesson: Annotated[
        str | None,
        typer.Argument(metavar="[LESSON]", help="An id from `sets show`; by default the last."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Take back a set's last teaching, correction or binding.

    Example: dicelens sets undo mine
    """
    undone = lessons.take_back(name, lesson)
    left = store.load_or_start(name)
    state = set_views.summary(left) if left.examples else "no examples, and is gone"
    words = f"Took back the {set_views.lesson_in_words(undone)}. {left.name} now has {state}."
    record = {"set": left.name, "undone": set_views.lesson_json(undone), "colours": left.colours}
    _tell(record, words, as_json)


def remove(name: SetArgument, as_json: JsonFlag = False) -> None:
    """Remove a set. Its file is set aside, and can be imported again.

    Example: dicelens sets remove mine
    """
    kept = store.remove_set(name)
    _tell({"set": name, "file": str(kept)}, f"Removed {name}. Its file is kept as {kept}", as_json)


def export(
    name: SetArgument,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default SET.json, here.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a set to a file, to share or to keep.

    Example: dicelens sets export mine mine.json
    """
    path = file or Path(store.set_path(name).name)
    store.export_set(name, path, overwrite=overwrite)
    _tell({"set": name, "file": str(path)}, f"Exported {name} to {path}", as_json)


def import_set(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An exported set.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="SET", help="Store it under this name.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Store a set that was exported.

    Example: dicelens sets import mine.json --name borrowed
    """
    dice_set = store.import_set(file, name)
    record = {"set": dice_set.name, "colours": dice_set.colours, "bindings": dice_set.bindings}
    _tell(record, f"Imported {dice_set.name}: {set_views.summary(dice_set)}.", as_json)


def _tell(record: Mapping[str, object], words: str, as_json: bool) -> None:
    if as_json:
        print_json(record)
    else:
        console().print(printable(words), soft_wrap=True)
