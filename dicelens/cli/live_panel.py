"""What the player sees while the camera waits: its state, the dice so far, and any question."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dicelens.cli.output import console, printable
from dicelens.cli.readings import reading_table
from dicelens.vision.sources.source import SourceState, SourceStatus

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

    from dicelens.vision.types import Reading

FAULTS = (SourceState.LOST, SourceState.FROZEN)


def tell(words: str, style: str | None = None) -> None:
    """A line for the player on standard error, clear of any JSON."""
    if sys.stderr.isatty():
        console(stderr=True).print(printable(words), style=style, soft_wrap=True)
    else:  # A program that listens need not wait for rich's import.
        print(printable(words), file=sys.stderr, flush=True)


def tell_status(status: SourceStatus) -> None:
    """Say that the camera is ready, or what is wrong with it."""
    if status.state is not SourceState.OPENING:
        tell(status.message, "yellow" if status.state in FAULTS else "dim")


class LivePanel:
    """A box on standard error that is redrawn in place. With no terminal, it is plain lines.

    It is drawn only when something changes, so it costs nothing while the table is still.
    """

    def __init__(self) -> None:
        self._status = SourceStatus(SourceState.OPENING, "Opening the camera.")
        self._heading: RenderableType | None = None
        self._asked: tuple[Reading, str] | None = None
        self._live: Live | None = None

    def set_heading(self, heading: RenderableType) -> None:
        """What to throw next, to stand at the top of the box."""
        self._heading = heading

    @contextmanager
    def showing(self, *, heading: bool = True) -> Iterator[None]:
        """Show the box for the length of the block, and leave no trace of it.

        With no terminal, the heading is printed only if `heading` asks for it.
        """
        self._asked = None
        err = console(stderr=True) if sys.stderr.isatty() else None
        if err is None or not err.is_terminal or err.is_dumb_terminal:
            if heading and self._heading is not None:
                console(stderr=True).print(self._heading)
            yield
            return
        from rich.live import Live

        live = Live(self._box(), console=err, auto_refresh=False, transient=True)
        with live:
            self._live = live
            try:
                live.refresh()
                yield
            finally:
                self._live = None

    def show_status(self, status: SourceStatus) -> None:
        """The camera's state has changed."""
        self._status = status
        if self._live is None:
            tell_status(status)
        else:
            self._live.update(self._box(), refresh=True)

    def show_question(self, reading: Reading, question: str) -> None:
        """These dice are in, and the roll is not yet complete."""
        self._asked = reading, question
        if self._live is None:
            tell(question, "yellow")
        else:
            self._live.update(self._box(), refresh=True)

    def _box(self) -> RenderableType:
        from rich.console import Group
        from rich.constrain import Constrain
        from rich.panel import Panel
        from rich.text import Text

        parts = [] if self._heading is None else [self._heading, Text()]
        if self._asked is not None:
            reading, question = self._asked
            parts += [reading_table(reading), Text(printable(question), "bold yellow"), Text()]
        fault = self._status.state in FAULTS
        parts.append(Text(printable(self._status.message), "bold yellow" if fault else "green"))
        border = "yellow" if fault or self._asked else "dim"
        panel = Panel(Group(*parts), subtitle="Ctrl-C stops", border_style=border, expand=False)
        # At the full width, the terminal's own "^C" would wrap and leave a line of the box behind.
        return Constrain(panel, console(stderr=True).width - 3)
