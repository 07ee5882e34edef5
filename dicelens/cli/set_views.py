"""Shows a taught set to a person, for `calibrate` and `sets`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.calibration.sets.lessons import LastLessonError
from dicelens.calibration.sets.model import DiceSet, Lesson
from dicelens.cli.output import console, print_json
from dicelens.files import WriteError, write_atomically
from dicelens.home import data_home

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
    from dicelens.table.set_bindings import check_bindings

    check_bindings(bindings)
    return bindings


def insists(objection: str) -> bool:
    """Ask whether a value that looks like a slip is meant."""
    return typer.confirm(f"{objection} Teach it all the same?", err=True)


def asking_before_the_last(take_back: Callable[[bool], Lesson]) -> Lesson | None:
    """Take a lesson back; but one that the set cannot outlive, only if the person agrees."""
    try:
        return take_back(False)
    except LastLessonError as warning:
        return take_back(True) if typer.confirm(f"{warning} Go on?", err=True) else None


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
    if described.colours:
        _print_colours(described)
    for face in described.faces:
        out.print(f"Knows {face}, from {_some(face.examples, 'picture')}.")
    for warning in described.warnings:
        out.print(f"Warning: {warning}", style="yellow")
    if drawn:
        out.print(f"Swatches drawn in {drawn}", style="dim", soft_wrap=True)


def show_examples(dice_set: DiceSet, *, as_json: bool) -> None:
    """Each example with its id and its swatch, and the colour that it fits better, if any."""
    from dicelens.calibration.sets.report import example_notes

    for note in example_notes(dice_set):
        if as_json:
            print_json(asdict(note))
        else:
            remark = f"  (looks like {note.more_like})" if note.more_like else ""
            console().print(f"{note.id:<12}", swatch_text(note.name, note.body) + remark)


def summary(dice_set: DiceSet) -> str:
    """`6 colours, 12 examples, 1 face`."""
    colours, examples = len(dice_set.taught_colours), len(dice_set.examples)
    faces = len({(face.sides, face.value) for face in dice_set.faces})
    parts = (
        [_some(colours, "colour"), _some(examples, "example")] if colours else ["default colours"]
    )
    return ", ".join(parts + [_some(faces, "face")] * bool(faces))


def lesson_json(lesson: Lesson) -> dict[str, object]:
    """A lesson without its measures and its pictures."""
    return {
        "id": lesson.id,
        "kind": lesson.kind,
        "time": lesson.time,
        "names": [example.name for example in lesson.examples],
        "bindings": dict(lesson.bindings),
        "faces": [{"sides": face.sides, "value": face.value} for face in lesson.faces],
        "moves": [move.to_json() for move in lesson.moves],
    }


def lesson_in_words(lesson: Lesson) -> str:
    """`teaching of 3 dice (red, blue)` and what it bound, or `renaming of red to ruby`."""
    if lesson.moves:
        move, link = lesson.moves[0], " into " if lesson.kind == "merging" else " to "
        what = f"one example of {move.old}" if lesson.kind == "move" else move.old
        return f"{lesson.kind} of {what}{link + move.new if move.new else ''}"
    taught = []
    if count := len(lesson.examples):
        names = ", ".join(dict.fromkeys(example.name for example in lesson.examples))
        taught.append(f"{count} {'die' if count == 1 else 'dice'} ({names})")
    if lesson.faces:
        values = ", ".join(dict.fromkeys(str(face.value) for face in lesson.faces))
        taught.append(f"{_some(len(lesson.faces), 'face')} (showing {values})")
    parts = [f"{lesson.kind} of {' and '.join(taught)}"] * bool(taught)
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
