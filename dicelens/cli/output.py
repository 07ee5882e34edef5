"""What every command shares when it prints: `--json`, text for people, and the exit statuses."""

import json
import os
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console

Line = tuple[str, str]  # text, and its style: none, or one of `_STYLES` as rich names them
_STYLES: dict[str, dict[str, Any]] = {
    "bold": {"bold": True},
    "dim": {"dim": True},
    "yellow": {"fg": "yellow"},
}
JsonFlag = Annotated[
    bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")
]


class Status(IntEnum):
    """The program's exit statuses, beside the 2 that Typer gives for wrong usage."""

    DONE = 0
    FAULT = 1
    DOUBT = 3
    INTERRUPTED = 130


def print_json(record: Mapping[str, Any]) -> None:
    """One line on standard output, at once. It is ASCII, so no console's encoding can spoil it."""
    print(json.dumps(record), flush=True)


def print_lines(lines: Sequence[Line]) -> None:
    """Unwrapped lines on standard output, without the wait for rich's import."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    for text, style in lines:  # echo drops the styles where no terminal would show them
        typer.echo(typer.style(text, **_STYLES[style]) if style and not plain else text)


def print_error(message: str) -> None:
    """One unwrapped message on standard error."""
    console(stderr=True).print(f"Error: {printable(message)}", style="red", soft_wrap=True)


def print_warning(message: str) -> None:
    """One unwrapped message on standard error, about something that does not stop the command."""
    console(stderr=True).print(f"Warning: {printable(message)}", style="yellow", soft_wrap=True)


def console(*, stderr: bool = False) -> "Console":
    """A rich console on which strings are plain text: style them with `rich.text.Text`."""
    from rich.console import Console  # `--json` runs need not pay for this import

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(
        ascii(letter)[1:-1]
        if letter != "\n" and unicodedata.category(letter) in {"Cc", "Cs"}
        else letter
        for letter in text
    )


def can_ask() -> bool:
    """Whether a person is at a terminal, to see a question on standard error and answer it."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))
