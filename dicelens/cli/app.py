"""The `dicelens` command: gathers the commands, and turns every failure into one message."""

import atexit
import gc
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from dicelens.cli.output import Status, print_error, print_warning
from dicelens.errors import DicelensError
from dicelens.files import explain

# Each module of dicelens.cli that has a `register(app)`, with the commands it adds, in the order
# of `--help`. Only the module of the command typed is imported.
COMMANDS: dict[str, tuple[str, ...]] = {
    "read": ("read",),
    "serve": ("serve",),
    "watch": ("watch",),
    "cameras": ("cameras",),
    "doctor": ("doctor",),
    "playing": ("cast", "roll", "odds"),
    "books": ("spells", "oracles", "games"),
    "trackers": ("character", "inventory", "condition", "scene", "bane", "clock", "campaign"),
    "history": ("history", "undo", "stats"),
    "calibrate": ("calibrate",),
    "sets": ("sets",),
    "corrections": ("corrections",),
}

# Typer has no options whose value may be left out, so these get theirs before it parses the line.
OPTIONAL_VALUES = {"--camera": "0"}
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main(args: Sequence[str] | None = None) -> int:
    """Run one command line (by default the process's own) and return its exit status."""
    if args is None:
        _start_and_stop_quickly()
    words = fill_optional_values(sys.argv[1:] if args is None else args)
    if sys.platform == "win32":
        words = expand_home(words)
    _survive_narrow_encodings()
    try:
        try:
            command = typer.main.get_command(build_app(words[0] if words else None))
            warn_of_repeats(command, words)
            command.main(words, prog_name="dicelens")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        _abandon_stdout()
        return Status.FAULT
    except Exception as error:
        if os.environ.get("DICELENS_DEBUG") and not isinstance(error, DicelensError):
            raise
        print_error(_describe(error))
        return Status.FAULT
    return Status.DONE


def build_app(command: str | None = None) -> typer.Typer:
    """The application with every command, or only with the module that holds `command`."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode="rich")
    app.callback()(_root)
    needed = [module for module, commands in COMMANDS.items() if command in commands]
    for module in needed or COMMANDS:
        import_module(f"dicelens.cli.{module}").register(app)
    return app


def fill_optional_values(args: Sequence[str]) -> list[str]:
    """Give its default to each option of `OPTIONAL_VALUES` that no value follows."""
    words = list(args)
    for index, (word, following) in enumerate(zip(args, [*args[1:], "--"], strict=False)):
        if word == "--":
            break
        if word in OPTIONAL_VALUES and following.startswith("-"):
            words[index] = f"{word}={OPTIONAL_VALUES[word]}"
    return words


def warn_of_repeats(command: Any, words: Sequence[str]) -> None:
    """Say so where an option that takes one value is given again, since the last one wins."""
    context = typer.Context(command, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(words))
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple:
            print_warning(f"{option.opts[0]} is given {times} times. Only the last one counts.")
    if rest and (inner := getattr(command, "commands", {}).get(rest[0])):
        warn_of_repeats(inner, rest[1:])


def expand_home(args: Sequence[str]) -> list[str]:
    """Put the home folder for a path's leading `~`, as other shells do and Windows' do not."""
    return [str(Path.home() / word[2:]) if word[:2] in ("~/", "~\\") else word for word in args]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dicelens {version('dicelens')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Real dice, read by any camera, resolved by the rules.

    Example: dicelens cast "Blast of flame" roll.jpg
    """


def _describe(error: Exception) -> str:
    if isinstance(error, DicelensError):
        return str(error)
    if isinstance(error, OSError):
        return f"Cannot use {error.filename or 'a file or device'}: {explain(error)}"
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs and try again."
    return (
        f"dicelens met a fault of its own ({type(error).__name__}: {error}). "
        "Run it again with DICELENS_DEBUG=1 and report what that prints."
    )


def _start_and_stop_quickly() -> None:
    """For a process of our own, most of whose short life goes on importing and exiting."""
    # Our matrices are too small to share out, and OpenBLAS's threads spin from the moment it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The collector would go over every module's objects many times, and twice more at the exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _survive_narrow_encodings() -> None:
    """A name that the console cannot show, or sends in another encoding, must not be a crash."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):  # it has been read from already
            sys.stdin.reconfigure(errors="surrogateescape")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _abandon_stdout() -> None:
    """Python flushes once more as it exits, which would fail aloud on a closed pipe."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
