"""What `--camera` does, for each command that takes it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.cli.keyboard import enter_pressed
from dicelens.cli.live_panel import LivePanel, tell_status
from dicelens.cli.output import can_ask
from dicelens.table.handfuls import Handfuls
from dicelens.vision.sources.source import OnStatus, SourceError

if TYPE_CHECKING:
    from dicelens.calibration.sets.model import DiceSet
    from dicelens.table.camera import Camera
    from dicelens.table.throw import Throw
    from dicelens.vision.pixels import Pixels
    from dicelens.vision.types import Reading

TrayOption = Annotated[
    str | None,
    typer.Option(
        "--tray",
        metavar="L,T,R,B",
        help="Count only dice in this part of the camera's picture: its left, top, right and "
        "bottom edges in per cent, such as 10,20,90,80.",
    ),
]
# With no terminal a question cannot be typed away, and a script must not wait for ever.
UNANSWERED_S = 30.0


def make_watch(
    source: str, dice_set: DiceSet | str | None, tray: str | None, on_status: OnStatus
) -> Camera:
    """A watch for the command line, not yet open."""
    from dicelens.table.camera import Camera, spare_cpu

    spare_cpu()
    return Camera(source, dice_set=dice_set, tray=tray, on_status=on_status)


@contextmanager
def throws(
    source: str, *, dice_set: DiceSet | str | None = None, tray: str | None = None
) -> Iterator[Iterator[Throw]]:
    """Throws, one for each `next`. What is done to the dice between two of them is no throw."""

    def awaited(watch: Camera) -> Iterator[Throw]:
        for throw in iter(watch.next_throw, None):
            yield throw
            watch.start_afresh()

    with make_watch(source, dice_set, tray, tell_status) as watch:
        yield awaited(watch)


def throw_roll(
    source: str,
    question: Callable[[Reading], str | None],
    *,
    pool: int | None = None,
    dice_set: DiceSet | None = None,
    one_each: Sequence[str] = (),
    tray: str | None = None,
) -> tuple[Reading, Pixels]:
    """Open a source for one roll, and give its dice with their frame. See `collect`."""
    panel = LivePanel()
    with make_watch(source, dice_set, tray, panel.show_status) as watch:
        thrown = collect(watch, panel, question, pool, one_each, patience_s=UNANSWERED_S)
    if thrown is None:
        raise SourceError(
            "No throw was seen. Dice count once they roll into view and rest with the hand gone; "
            "for dice that already lie there, give a photo."
        )
    return thrown


def collect(
    watch: Camera,
    panel: LivePanel,
    question: Callable[[Reading], str | None],
    pool: int | None,
    one_each: Sequence[str],
    *,
    patience_s: float = math.inf,
) -> tuple[Reading, Pixels] | None:
    """Gather handfuls until there is no `question` about them. None if the source ends first.

    Enter at a terminal, the source's end, or with no terminal `patience_s` spent on a question,
    gives the roll as it stands.
    """
    roll, thrown, asked_s = Handfuls(pool), None, None
    at_terminal = can_ask()

    def given_up() -> bool:
        if asked_s is None:
            return False
        return enter_pressed() if at_terminal else time.monotonic() - asked_s > patience_s

    with panel.showing():
        while throw := watch.next_throw(given_up):
            roll = roll.add(throw)
            reading = roll.reading(watch.dice_set, one_each)
            thrown, asked = (reading, throw.image_rgb), question(reading)
            if asked is None:
                break
            if watch.is_live:
                asked_s = time.monotonic()
                asked += " Throw, or press Enter to type the answer." if at_terminal else ""
            panel.show_question(reading, asked)
    return thrown
