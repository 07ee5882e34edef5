"""Turns what a user typed into a source."""

import re
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from dicelens.vision.sources.cameras import ChosenCamera, Machine
from dicelens.vision.sources.live import LiveSource, Timeouts
from dicelens.vision.sources.source import IsIdle, OnStatus, Source
from dicelens.vision.sources.video import VideoFile

Address = int | str | PathLike[str]


def choose_source(
    address: Address,
    on_status: OnStatus,
    *,
    unattended: bool = False,
    is_idle: IsIdle = lambda: False,
    machine: Machine | None = None,
    timeouts: Timeouts | None = None,
) -> Source:
    """A camera for a number, a stream for a URL, or else a video file. It is not yet open.

    An `unattended` source waits for a camera that is not there, and plays a file in real time.
    Frames are fewer while their reader `is_idle`.
    """
    if isinstance(address, int | str):
        typed = str(address).strip()
        live = partial(
            LiveSource, on_status=on_status, patient=unattended, is_idle=is_idle, timeouts=timeouts
        )
        if number := re.fullmatch(r"(?:/dev/video)?(-?[0-9]{1,9})", typed):
            machine = machine or Machine()
            camera = ChosenCamera(int(number[1]), machine)
            return live(camera.connect, camera.title, device=True, prepare=machine.ask_permission)
        if re.match(r"[A-Za-z][A-Za-z0-9+.-]+://|[^\s/\\]+:[^\s\\]*@", typed):
            # The HTTP client is slow to import, and only streams need it.
            from dicelens.vision.sources.streams import open_stream, stream_name

            return live(partial(open_stream, typed), stream_name(typed))
        address = str(address)
    return VideoFile(Path(fspath(address)), on_status, paced=unattended, is_idle=is_idle)
