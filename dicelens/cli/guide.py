"""The conversation in which a person mends one throw's groups at the terminal."""

import re
from itertools import product
from pathlib import Path
from string import ascii_uppercase

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from dicelens.calibration.faces.learning import Claim, ContradictionError
from dicelens.calibration.sets.model import DiceSetError
from dicelens.calibration.sets.swatches import with_close_ups
from dicelens.calibration.teaching import SKIPPED, Draft, Group, Teaching
from dicelens.cli import set_views
from dicelens.cli.output import console, print_error
from dicelens.errors import DicelensError
from dicelens.table.photos import draw_reading
from dicelens.table.set_bindings import check_bindings
from dicelens.table.sets import claim_of
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, Marks

_HELP = """\
Enter         accept these names
A=ruby        rename a group         3,5=ruby    rename single dice
split A       split a group          merge A B   put A's dice with B's
split A 3 5   split off these dice   skip 3 B    leave out dice or groups
bind A fiery  bind a group to an element or a pool
3 shows 6     teach the logo on die 3, or with its shape: 3 shows d20=20
open          open the picture       drop        do not teach this throw
undo          take back the last change, or else the last teaching"""
_LETTERS = ["".join(each) for n in (1, 2) for each in product(ascii_uppercase, repeat=n)]
# A group's letters or a die's number; several of those; and what may stand before a name.
_ONE = r"(?:[a-z]+|\d{1,3})"
_SOME = rf"{_ONE}(?:[\s,]+{_ONE})*"
_TO = r"(?:\s*=\s*|\s+to\s+|\s+)"


def mend(teaching: Teaching, image_rgb: Pixels, folder: Path | None) -> bool:
    """Take the person's changes until they accept the throw, which stores it, or drop it."""
    drawn = show_groups(teaching, image_rgb, folder)
    console(stderr=True).print(f"\n{_HELP}", style="dim")
    earlier: list[Draft] = []
    while True:
        line = typer.prompt(
            "\nChange, or Enter to accept", "", show_default=False, err=True
        ).strip()
        before = teaching.draft
        try:
            match line.casefold():
                case "" | "accept" | "y" | "yes":
                    teaching.accept()
                    return True
                case "drop" | "quit" | "q":
                    return False
                case "help" | "?":
                    console(stderr=True).print(_HELP)
                case "open" if drawn:
                    typer.launch(str(drawn))
                case "undo" if earlier:
                    teaching.go_back(earlier.pop())
                    drawn = show_groups(teaching, image_rgb, folder)
                case "undo":
                    _undo_lesson(teaching)
                case _:
                    _change(teaching, line)
                    earlier.append(before)
                    drawn = show_groups(teaching, image_rgb, folder)
        except DicelensError as error:
            teaching.go_back(before)
            print_error(str(error))


def show_groups(teaching: Teaching, image_rgb: Pixels, folder: Path | None) -> Path | None:
    """Print the groups on standard error, draw the numbered dice, and return the picture's path."""
    reading = teaching.reading

    def listed(numbers: tuple[int, ...]) -> Text:
        return Text(", ".join(f"{n} ({_shows(reading.all_dice[n - 1])})" for n in numbers))

    table = Table("Group", "Name", "Dice", "Bound to", box=box.SIMPLE_HEAD, show_edge=False)
    for letter, group in _lettered(teaching).items():
        name = set_views.swatch_text(group.name, group.swatch)
        table.add_row(letter, name, listed(group.numbers), Text(group.bound_to or ""))
    if teaching.skipped:
        table.add_row("", "left out", listed(teaching.skipped), style="dim")
    console(stderr=True).print(table)
    picture = draw_reading(image_rgb, reading, [die.colour or "" for die in reading.all_dice])
    close_ups = [
        (reading.all_dice[g.numbers[0] - 1].crop, f"{letter}  {g.name}", listed(g.numbers).plain)
        for letter, g in _lettered(teaching).items()
    ]
    picture = with_close_ups(picture, close_ups)
    if drawn := set_views.save_picture(picture, f"{teaching.dice_set.name}-throw", folder):
        console(stderr=True).print(f"Dice numbered in {drawn}", style="dim", soft_wrap=True)
    return drawn


def _shows(die: Die) -> str:
    shape = "" if die.marks is Marks.PIPS or die.shape is None else f"{die.shape} "
    return "not read" if die.value is None else f"{shape}shows {die.face}{'?' * bool(die.doubts)}"


def _undo_lesson(teaching: Teaching) -> None:
    """Asks first: the lesson may be weeks old, and taking it back is for good."""
    if stored := teaching.dice_set.lessons:
        last = set_views.lesson_in_words(stored[-1])
        if not typer.confirm(f"This throw is unchanged. Take back the {last}?", err=True):
            return
    if undone := set_views.asking_before_the_last(teaching.undo):
        console(stderr=True).print(f"Took back the {set_views.lesson_in_words(undone)}.")


def _teach_face(teaching: Teaching, number: int, claim: Claim) -> None:
    try:
        teaching.teach_face(number, claim)
    except ContradictionError as objection:
        if set_views.insists(str(objection)):
            teaching.teach_face(number, claim, insist=True)


def _lettered(teaching: Teaching) -> dict[str, Group]:
    """A group's letter follows from its first die, so that changing one group moves no other."""
    return {_LETTERS[group.numbers[0] - 1]: group for group in teaching.groups}


def _change(teaching: Teaching, line: str) -> None:
    groups = _lettered(teaching)

    def group(letter: str) -> Group:
        if letter.upper() not in groups:
            raise DiceSetError(f"There is no group {letter}. Use a letter from the first column.")
        return groups[letter.upper()]

    def dice(listed: str) -> list[int]:
        numbers: list[int] = []
        for which in re.findall(r"\w+", listed):
            numbers += [int(which)] if which.isdecimal() else group(which).numbers
        return numbers

    def written(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, line, re.IGNORECASE)

    if typed := written(r"(\d{1,3})\s+shows\s+(.*)"):
        _teach_face(teaching, int(typed[1]), claim_of(typed[2]))
    elif typed := written(rf"skip\s+({_SOME})") or written(rf"({_SOME})\s*=\s*{SKIPPED}"):
        for number in dice(typed[1]):
            teaching.skip(number)
    elif typed := written(rf"split\s+({_ONE})((?:[\s,]+\d{{1,3}})*)"):
        teaching.split(group(typed[1]).name, dice(typed[2]))
    elif typed := written(rf"merge\s+({_ONE})(?:\s+into\s+|[\s,]+)({_ONE})"):
        teaching.merge(group(typed[1]).name, group(typed[2]).name)
    elif typed := written(rf"bind\s+({_ONE})(?:{_TO}(.*))?"):
        check_bindings({group(typed[1]).name: typed[2]})
        teaching.bind(group(typed[1]).name, typed[2] or None)
    elif typed := written(rf"rename\s+({_ONE}){_TO}(.*)") or written(rf"({_SOME})\s*=\s*(.*)"):
        if typed[1].isalpha():
            teaching.rename(group(typed[1]).name, typed[2])
        else:
            for number in dice(typed[1]):
                teaching.rename_die(number, typed[2])
    else:
        raise DiceSetError(f"{line!r} is not one of the changes. Type ? for the list.")
