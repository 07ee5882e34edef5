"""Showing a reading to a person, for every command that sees dice."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated
from unicodedata import east_asian_width

import typer

from dicelens.cli.output import Line, printable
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
    """`reading_lines`, for a rich console."""
    from rich.console import Group
    from rich.text import Text

    return Group(*(Text(line, style) for line, style in reading_lines(reading)))


def reading_lines(reading: Reading) -> list[Line]:
    """The numbered dice, then every doubt in words and what would help.

    It is laid out without rich, whose import would be a tenth of a cold `read`.
    """
    from dicelens.vision.advice import advice

    dice = reading.all_dice
    # Beside numeral dice, that there is no pip die is no news.
    doubts = [doubt for doubt in reading.doubts if not (dice and doubt is PictureDoubt.NO_DICE)]
    return [
        *(_table(dice) if dice else []),
        *((_WORDS[doubt], "yellow") for doubt in doubts),
        *((sentence, "") for sentence in advice(doubts, dice)),
    ]


def _table(dice: Sequence[Die]) -> list[Line]:
    checks = [", ".join(_checks(die)) for die in dice]
    columns = {
        "Die": [str(number) for number in range(1, len(dice) + 1)],
        "Colour": [printable(die.colour or "") for die in dice],
        "Shape": [die.shape or "" for die in dice],
        "Value": [die.face for die in dice],
        "Check": checks,
    }
    if all(die.marks is Marks.PIPS or not die.shape for die in dice):
        del columns["Shape"]
    if not any(checks):
        del columns["Check"]
    padded = (_column(title, cells) for title, cells in columns.items())
    heading, *rows = (f" {'   '.join(cells)}".rstrip() for cells in zip(*padded, strict=True))
    styles = ["yellow" if check else "" for check in checks]
    return [(heading, "dim"), ("-" * (len(heading) + 1), "dim"), *zip(rows, styles, strict=True)]


def _column(title: str, cells: Sequence[str]) -> list[str]:
    """The title and its cells, each as wide on a terminal as the widest."""
    texts = [title, *cells]
    extras = [sum(east_asian_width(letter) in "WF" for letter in text) for text in texts]
    widest = max(len(text) + extra for text, extra in zip(texts, extras, strict=True))
    pad = str.rjust if title in ("Die", "Value") else str.ljust
    return [pad(text, widest - extra) for text, extra in zip(texts, extras, strict=True)]


def _checks(die: Die) -> list[str]:
    return [NOT_READ] * (die.value is None) + [_WORDS[doubt] for doubt in die.doubts]
