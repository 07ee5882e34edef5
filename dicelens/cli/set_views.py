"""Shows a taught set to a person, for `calibrate` and `sets`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.calibration.sets.model import DiceSet, Lesson
from dicelens.cli.output import console, print_json
from dicelens.files import WriteError, write_atomically
from dicelens.home import data_home
from dicelens.names import near_miss

if TYPE_CHECKING:
    from rich.text import Text

    from dicelens.calibration.sets.report import Report
    from dicelens.vision.pixels import Pixels

SetArgument = Annotated[str, typer.Argument(metavar="SET", help="The dice set's name.")]
DrawOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Save the pictures there, and not in the data folder."),
]


def parse_bindings(typed: Sequence[str]) -> dict[str, str | None]:
    """`red=fiery` binds, and `red=` unbinds."""
    bindings: dict[str, str | None] = {}
    for pair in typed:
        colour, equals, target = pair.rpartition("=")
        if not equals or not colour.strip():
            raise typer.BadParameter(
                f"{pair!r} is no binding. Write COLOUR=TARGET, as in red=fiery."
            )
        bindings[colour] = target.strip() or None
    return bindings


def note_pools(targets: Iterable[str | None]) -> None:
    """Any word may name a pool, so a misspelt element would pass for one unnoticed."""
    from dicelens.rules.core.elements import ELEMENTS, element_or_none

    for target in filter(None, targets):
        if not element_or_none(target) and (guess := near_miss(target, ELEMENTS.values())):
            note = f'"{target}" is no element, so it is taken as a pool. Did you mean "{guess}"?'
            console(stderr=True).print(note, style="yellow", soft_wrap=True)


def save_picture(image_rgb: "Pixels", name: str, folder: Path | None) -> Path | None:
    """Write `name.jpg`. One that nobody asked for is no reason to fail on a read-only disk."""
    from dicelens.vision.io.photo import encode_jpeg

    path = (folder or data_home() / "cache") / f"{name}.jpg"
    try:
        write_atomically(path, encode_jpeg(image_rgb, quality=95))
    except WriteError:
        if folder:
            raise
        return None
    return path


def show_set(dice_set: DiceSet, folder: Path | None, *, as_json: bool) -> None:
    """The set's colours, its closest pairs, any warning, and where its swatches are drawn."""
    from dicelens.calibration.sets.report import report
    from dicelens.calibration.sets.swatches import draw_swatches

    described = report(dice_set)
    drawn = save_picture(draw_swatches(described), f"{dice_set.name}-swatches", folder)
    if as_json:
        lessons = [lesson_json(lesson) for lesson in dice_set.lessons]
        print_json(described.to_json() | {"lessons": lessons, "drawn": drawn and str(drawn)})
        return
    out = console()
    out.print(f"{dice_set.name}: {summary(dice_set)}", style="bold")
    _print_colours(described)
    for warning in described.warnings:
        out.print(f"Warning: {warning}", style="yellow")
    if drawn:
        out.print(f"Swatches drawn in {drawn}", style="dim", soft_wrap=True)


def summary(dice_set: DiceSet) -> str:
    """`6 colours, 12 examples`."""
    return f"{_some(len(dice_set.colours), 'colour')}, {_some(len(dice_set.examples), 'example')}"


def lesson_json(lesson: Lesson) -> dict[str, object]:
    """A lesson without its measures."""
    return {
        "id": lesson.id,
        "kind": lesson.kind,
        "time": lesson.time,
        "names": [example.name for example in lesson.examples],
        "bindings": dict(lesson.bindings),
    }


def lesson_in_words(lesson: Lesson) -> str:
    """`teaching of 3 dice (red, blue)`, and what it bound."""
    count = len(lesson.examples)
    names = ", ".join(dict.fromkeys(example.name for example in lesson.examples))
    parts = [f"{lesson.kind} of {count} {'die' if count == 1 else 'dice'} ({names})"] * bool(count)
    parts += [f"binding of {name} to {target or 'nothing'}" for name, target in lesson.bindings]
    return ", ".join(parts)


def swatch_text(name: str, swatch: str) -> "Text":
    """A name, after a patch of its colour where the terminal can show one."""
    from rich.text import Text

    return (
        Text.assemble(("  ", f"on {swatch}"), " ", name) if console().color_system else Text(name)
    )


def _print_colours(described: "Report") -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
    for heading in ("Colour", "Examples", "Bound to", "Most like", "Told apart"):
        numeric = heading in ("Examples", "Told apart")
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for swatch in described.colours:
        cells = [Text(str(swatch.examples)), Text(swatch.bound_to or "")]
        if nearest := described.most_like(swatch.name):
            other, pair = nearest
            cells += [Text(other), Text(pair.percent, style="yellow" if pair.too_close else "")]
        table.add_row(swatch_text(swatch.name, swatch.body), *cells)
    console().print(table)


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
