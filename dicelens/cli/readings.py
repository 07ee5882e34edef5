"""Showing a reading to a person, for every command that sees dice."""

from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.cli.output import printable
from dicelens.vision.types import NOT_READ, Die, DieDoubt, Marks, PictureDoubt, Reading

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
    PictureDoubt.NO_DICE: "No dice were found.",
    PictureDoubt.TOO_DARK: "The picture is too dark to be sure.",
    PictureDoubt.BLURRED: "The picture is too blurred to be sure.",
    PictureDoubt.LOW_CAMERA: "The camera is too low to tell the top faces from the sides.",
    PictureDoubt.MAYBE_MISSED: "A die may have been missed.",
}


def reading_summary(reading: Reading) -> str:
    """`5 dice, total 17`, or `5 dice (1 not read), total 12 without it`."""
    if not (dice := reading.all_dice):
        return "no dice"
    count = f"{len(dice)} {'die' if len(dice) == 1 else 'dice'}"
    values = [die.value for die in dice if die.value is not None]
    if not values:
        return f"{count}, not read"
    if unread := len(dice) - len(values):
        without = "it" if unread == 1 else "them"
        return f"{count} ({unread} not read), total {sum(values)} without {without}"
    return f"{count}, total {sum(values)}"


def reading_table(reading: Reading) -> "RenderableType":
    """The numbered dice, then every doubt in words and what would help."""
    from rich import box
    from rich.console import Group
    from rich.table import Table
    from rich.text import Text

    from dicelens.vision.advice import advice

    dice = reading.all_dice
    # A column is shown only where it has something to say.
    shapes = any(die.marks is not Marks.PIPS and die.shape for die in dice)
    checks = any(map(_checks, dice))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
    table.add_column("Die", justify="right", style="dim")
    table.add_column("Colour", overflow="fold")
    if shapes:
        table.add_column("Shape")
    table.add_column("Value", justify="right", style="bold")
    if checks:
        table.add_column("Check", style="yellow")
    for number, die in enumerate(dice, start=1):
        cells = [str(number), printable(die.colour or ""), *[die.shape or ""] * shapes, die.face]
        table.add_row(*map(Text, cells + ["\n".join(_checks(die))] * checks))

    # Beside numeral dice, that there is no pip die is no news.
    doubts = [doubt for doubt in reading.doubts if not (dice and doubt is PictureDoubt.NO_DICE)]
    return Group(
        *([table] if dice else []),
        *(Text(_WORDS[doubt], style="yellow") for doubt in doubts),
        *map(Text, advice(doubts, dice)),
    )


def _checks(die: Die) -> list[str]:
    return [NOT_READ] * (die.value is None) + [_WORDS[doubt] for doubt in die.doubts]
