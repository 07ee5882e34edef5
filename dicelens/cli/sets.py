"""`dicelens sets`: the taught dice sets."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dicelens.calibration.sets import editing, lessons, store
from dicelens.calibration.sets.model import DiceSet, DiceSetError
from dicelens.cli import set_views
from dicelens.cli.output import JsonFlag, can_ask, console, print_json, printable
from dicelens.cli.set_views import DrawOption, SetArgument

ColourArgument = Annotated[str, typer.Argument(metavar="COLOUR", help="One of the set's colours.")]


def register(app: typer.Typer) -> None:
    """Add `sets` and its commands."""
    sets = typer.Typer()
    sets.callback(invoke_without_command=True)(_sets)
    sets.command("list")(list_sets)
    for command in (show, examples, default, bind, rename, merge, move, undo, remove, export):
        sets.command()(command)
    sets.command("import")(import_set)
    app.add_typer(sets, name="sets")


def _sets(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, show, mend, share and remove taught dice sets.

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


def examples(name: SetArgument, as_json: JsonFlag = False) -> None:
    """List a set's examples with their ids, and say which look like another colour.

    Example: dicelens sets examples mine
    """
    set_views.show_examples(store.load_set(name), as_json=as_json)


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
    words = f"Stored the {set_views.lesson_in_words(dice_set.lessons[-1])}."
    _tell({"set": dice_set.name, "bindings": dice_set.bindings}, words, as_json)


def rename(
    name: SetArgument,
    colour: ColourArgument,
    new: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")],
    as_json: JsonFlag = False,
) -> None:
    """Rename one of a set's colours. Its binding goes with it.

    Example: dicelens sets rename mine red ember
    """
    _tell_of_edit(editing.rename(name, colour, new), as_json)


def merge(
    name: SetArgument,
    colour: ColourArgument,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The colour that stays.")],
    as_json: JsonFlag = False,
) -> None:
    """Put one colour's examples with another's.

    Example: dicelens sets merge mine crimson ember
    """
    _tell_of_edit(editing.merge(name, colour, into), as_json)


def move(
    name: SetArgument,
    example: Annotated[str, typer.Argument(metavar="EXAMPLE", help="An id from `sets examples`.")],
    colour: Annotated[str, typer.Argument(metavar="COLOUR", help="Its right name, new or not.")],
    as_json: JsonFlag = False,
) -> None:
    """Put an example that was given the wrong name under the right one.

    Example: dicelens sets move mine 3fa2b1c0.2 ember
    """
    _tell_of_edit(editing.move(name, example, colour), as_json)


def undo(
    name: SetArgument,
    lesson: Annotated[
        str | None,
        typer.Argument(metavar="[LESSON]", help="An id from `sets show`; by default the last."),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Do not ask if that would remove the set.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Take back a set's last teaching, correction, binding or other change.

    Example: dicelens sets undo mine
    """
    take_back = partial(lessons.take_back, name, lesson)
    ask = can_ask() and not yes
    undone = set_views.asking_before_the_last(take_back) if ask else take_back(True)
    if undone is None:
        raise typer.Abort
    left = store.load_or_start(name)
    gone = f"no examples, and is gone. Its file is kept in {store.removed_folder()}"
    state = gone if left.is_empty else f"{set_views.summary(left)}."
    words = f"Took back the {set_views.lesson_in_words(undone)}. {left.name} now has {state}"
    record = {"set": left.name, "undone": set_views.lesson_json(undone), "colours": left.colours}
    _tell(record, words, as_json)


def remove(
    name: SetArgument,
    colour: Annotated[
        str | None, typer.Argument(metavar="[COLOUR]", help="Remove only this colour.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove a set, or one of its colours. A set's file is set aside, and can be imported again.

    Examples:
    dicelens sets remove mine
    dicelens sets remove mine crimson
    """
    if colour is not None:
        _tell_of_edit(editing.remove(name, colour), as_json)
        return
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
    words = f"Exported {name} to {path}"
    if pictures := len(store.load_set(name).faces):
        words += f"\nThe file holds small pictures of your dice ({pictures}), for its taught faces."
    _tell({"set": name, "file": str(path), "pictures": pictures}, words, as_json)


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


def _tell_of_edit(dice_set: DiceSet, as_json: bool) -> None:
    lesson = dice_set.lessons[-1]
    words = f"Stored the {set_views.lesson_in_words(lesson)}."
    for colour, target in lesson.bindings:
        words += f" {colour} is now bound to {target}." if target else ""
    words += f" {dice_set.name} now has {set_views.summary(dice_set)}."
    record = {"set": dice_set.name, "colours": dice_set.colours, "bindings": dice_set.bindings}
    _tell(record | {"lesson": set_views.lesson_json(lesson)}, words, as_json)


def _tell(record: Mapping[str, object], words: str, as_json: bool) -> None:
    if as_json:
        print_json(record)
    else:
        console().print(printable(words), soft_wrap=True)
