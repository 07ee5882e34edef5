"""Showing a reading to a person, for every command that sees dice."""

from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.cli.output import printable
from dicelens.vision.types import DieDoubt, PictureDoubt, Reading

if TYPE_CHECKING:
    from rich.console import RenderableType

SetOption = Annotated[
    str | None,
    typer.Option(
        "--set",
        metavar="NAME",
        help="Name colours by this taught dice set; 'none' gives the default names.",
    ),
]

_WORDS: dict[DieDoubt | PictureDoubt, str] = {
    DieDoubt.VALUE: "unsure of the value",
    DieDoubt.COLOUR: "unsure of the colour",
    DieDoubt.MAYBE_NOT_A_DIE: "may not be a die",
    DieDoubt.CUT_OFF: "cut off by the picture's edge",
    DieDoubt.COCKED: "not lying flat",
    DieDoubt.SIDES: "unsure of the shape",
    PictureDoubt.NO_DICE: "No dice with pips were found.",
    PictureDoubt.TOO_DARK: "The picture is too dark to be sure.",
    PictureDoubt.BLURRED: "The picture is too blurred to be sure.",
    PictureDoubt.LOW_CAMERA: "The camera is too low to tell the top faces from the sides.",
    PictureDoubt.MAYBE_MISSED: "A die may have been missed.",
}


def reading_summary(reading: Reading) -> str:
    """`5 dice, total 17`."""
    count, total = len(reading.dice), sum(die.value or 0 for die in reading.dice)
    return f"{count} {'die' if count == 1 else 'dice'}, total {total}" if count else "no dice"


def reading_table(reading: Reading) -> "RenderableType":
    """The numbered dice, then every doubt in words and what would help."""
    from rich import box
    from rich.console import Group
    from rich.table import Table
    from rich.text import Text

    from dicelens.vision.advice import advice

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
    table.add_column("Die", justify="right", style="dim")
    table.add_column("Colour", overflow="fold")
    table.add_column("Value", justify="right", style="bold")
    doubted = any(die.doubts for die in reading.dice)
    if doubted:
        table.add_column("Check", style="yellow")
    for number, die in enumerate(reading.dice, start=1):
        cells = [str(number), printable(die.colour or ""), str(die.value)]
        if doubted:
            cells.append("\n".join(_WORDS[doubt] for doubt in die.doubts))
        table.add_row(*map(Text, cells))

    warnings = [_WORDS[doubt] for doubt in reading.doubts]
    if count := len(reading.others):
        which = "1 other die was" if count == 1 else f"{count} other dice were"
        warnings.append(f"{which} seen but not read: only six-sided dice with pips are.")
    return Group(
        *([table] if reading.dice else []),
        *(Text(warning, style="yellow") for warning in warnings),
        *map(Text, advice(reading.doubts, reading.dice)),
    )
