"""`dicelens read`: the dice in each of any number of photos."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from dicelens.cli.camera import TrayOption
from dicelens.cli.output import (
    JsonFlag,
    Status,
    console,
    print_error,
    print_json,
    print_lines,
    printable,
)
from dicelens.cli.readings import SetOption, reading_lines, reading_summary
from dicelens.errors import DicelensError
from dicelens.files import write_atomically
from dicelens.names import fold
from dicelens.vision.io.photo_files import NoPhotosError, find_photos
from dicelens.vision.types import Reading


def register(app: typer.Typer) -> None:
    """Add `read`."""
    app.command()(read)


def read(
    photos: Annotated[
        list[str], typer.Argument(metavar="PHOTO", help="Photos, folders or wildcards.")
    ],
    set_name: SetOption = None,
    tray: TrayOption = None,
    draw: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Save each photo there with its dice numbered and labelled."
        ),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="Make only the quick pass that a camera's frame gets.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Read the dice in photos: each one's value and colour, and any doubt.

    A bad file is reported, the rest are still read, and the exit status is then 1.

    Example: dicelens read roll.jpg --draw drawn
    """
    from dicelens.calibration.sets.store import choose_set
    from dicelens.table.photos import draw_reading, look
    from dicelens.vision.io.photo import PhotoError, encode_jpeg, load_photo
    from dicelens.vision.track.tray import parse_tray

    dice_set, area = choose_set(set_name), parse_tray(tray)
    batch = list(_expand(photos))
    taken = {_identity(Path(file)) for file, _ in batch} if draw else set()

    def read_one(file: str) -> tuple[Reading, Path | None] | DicelensError:
        try:
            photo = load_photo(file)
            reading = replace(look(photo, dice_set, fast=fast, tray=area).reading, file=file)
            if draw is None:
                return reading, None
            drawing = encode_jpeg(draw_reading(area.shade(photo.pixels()), reading))
        except PhotoError as error:
            return error
        write_atomically(drawn := _free_name(draw, Path(file), taken), drawing)
        return reading, drawn

    status = Status.DONE
    working = _progress_bar(len(batch))
    for index, (file, error) in enumerate(batch):
        with working():
            result = error or read_one(file)
        if isinstance(result, DicelensError):
            status = Status.FAULT
            _show_error(file, result, as_json)
        else:
            _show(*result, as_json=as_json, first=index == 0)
    raise typer.Exit(status)


def _expand(arguments: Sequence[str]) -> Iterator[tuple[str, DicelensError | None]]:
    for argument in arguments:
        try:
            yield from ((file, None) for file in find_photos(argument))
        except NoPhotosError as error:
            yield argument, error


def _free_name(folder: Path, photo: Path, taken: set[str]) -> Path:
    """A path that is neither one of the photos being read nor another photo's drawing."""
    stem = photo.stem.encode(errors="replace")[:200].decode(errors="ignore")
    paths = (folder / f"{stem}-dice{f'-{n}' if n > 1 else ''}.jpg" for n in count(1))
    path = next(path for path in paths if _identity(path) not in taken)
    taken.add(_identity(path))
    return path


def _identity(path: Path) -> str:
    """Folded, because the disks of Windows and macOS tell neither cases nor normal forms apart."""
    return fold(str(path.parent.resolve() / path.name))


def _progress_bar(total: int) -> Callable[[], AbstractContextManager[None]]:
    """Gives a context for each photo's work. The bar shows only then, so results print freely."""
    if total < 2 or not sys.stderr.isatty():
        return nullcontext
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    bar = Progress(
        *("Reading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
        console=console(stderr=True),
        auto_refresh=False,
        transient=True,
    )
    task = bar.add_task("", total=total)

    @contextmanager
    def working() -> Iterator[None]:
        with bar:
            yield
            bar.advance(task)

    return working


def _show_error(file: str, error: DicelensError, as_json: bool) -> None:
    if as_json:
        print_json({"file": file, "error": str(error)})
    print_error(str(error))


def _show(reading: Reading, drawn: Path | None, *, as_json: bool, first: bool) -> None:
    if as_json:
        print_json(reading.to_json() | ({"drawn": str(drawn)} if drawn else {}))
        return
    heading = printable(f"{reading.file}: {reading_summary(reading)}")
    lines = [(heading if first else f"\n{heading}", "bold"), *reading_lines(reading)]
    print_lines([*lines, (printable(f"Drawn in {drawn}"), "dim")] if drawn else lines)
