"""What `--camera` does, for each command that takes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from dicelens.calibration.sets.model import DiceSet
    from dicelens.table.camera import Camera
    from dicelens.table.throw import Throw
    from dicelens.vision.sources.source import OnStatus

TrayOption = Annotated[
    str | None,
    typer.Option(
        "--tray",
        metavar="L,T,R,B",
        help="Count only dice in this part of the picture: its left, top, right and "
        "bottom edges in per cent, such as 10,20,90,80.",
    ),
]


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
    from dicelens.cli.live_panel import tell_status

    def awaited(watch: Camera) -> Iterator[Throw]:
        for throw in iter(watch.next_throw, None):
            yield throw
            watch.start_afresh()

    with make_watch(source, dice_set, tray, tell_status) as watch:
        yield awaited(watch)
