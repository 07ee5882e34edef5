"""How the program ends, whatever happens in a command."""

import errno
import io
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from dicelens import DicelensError
from dicelens.cli.app import expand_home, fill_optional_values, main
from dicelens.cli.output import printable


def program(*args, env=None, **options):
    command = [sys.executable, "-m", "dicelens", *args]
    return subprocess.run(command, env=os.environ | (env or {}), stderr=subprocess.PIPE, **options)


@pytest.fixture
def failing(cli, monkeypatch):
    def run(error):
        def fail(_):
            raise error

        monkeypatch.delenv("DICELENS_DEBUG")
        monkeypatch.setattr("dicelens.cli.read.find_photos", fail)
        return cli("read", "roll.jpg", "--json")

    return run


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (DicelensError("No [bold]spell[/] :fire:. Check it."), "No [bold]spell[/] :fire:."),
        (DicelensError("x" * 300), "x" * 300),
        (OSError(errno.ENOSPC, "No space", "log.db"), "log.db: the disk is full"),
        (MemoryError(), "not enough memory"),
        (KeyError("oops"), "DICELENS_DEBUG=1"),
    ],
)
def test_a_failure_is_one_line_and_status_1(failing, error, words):
    run = failing(error)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert words in run.err


def test_ctrl_c_is_quiet(failing):
    run = failing(KeyboardInterrupt())
    assert (run.status, run.out, run.err) == (130, "", "")


def test_wrong_usage_is_status_2_with_a_suggestion(cli):
    run = cli("raed", "roll.jpg")
    assert (run.status, run.out) == (2, "")
    assert "Did you mean 'read'" in run.err


def test_version(cli):
    assert cli("--version").out == f"dicelens {version('dicelens')}\n"


def test_a_closed_pipe_is_quiet():
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    done = program("--version", stdout=writing_end)
    os.close(writing_end)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_console_that_is_not_utf8_still_gets_the_message():
    done = program("read", "骰子é.jpg", env={"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 1
    assert rb"Cannot read \u9ab0\u5b50" + b"\xe9.jpg" in done.stderr


@pytest.mark.parametrize(
    ("typed", "parsed"),
    [
        ("", ""),
        ("cast x --camera", "cast x --camera=0"),
        ("cast x --camera --json", "cast x --camera=0 --json"),
        ("cast x --camera 1", "cast x --camera 1"),
        ("cast x --camera=2", "cast x --camera=2"),
        ("read -- --camera", "read -- --camera"),
    ],
)
def test_an_optional_value(typed, parsed):
    assert fill_optional_values(typed.split()) == parsed.split()


def test_users_text_cannot_steer_the_terminal():
    assert printable("\x1b[2Jrouge\r é\udcff") == r"\x1b[2Jrouge\r é\udcff"


def test_a_leading_tilde_is_the_home_folder_where_no_shell_expands_it():
    words = expand_home(["--draw", "~\\drawn", "~/roll.jpg", "~Ada", "a~/b"])
    home = Path.home()
    assert words == ["--draw", str(home / "drawn"), str(home / "roll.jpg"), "~Ada", "a~/b"]


def test_an_answer_in_another_encoding_is_asked_again(monkeypatch, capsys):
    keyboard = io.TextIOWrapper(io.BytesIO(b"gr\xfcn=6\n6\n"), encoding="utf-8")
    monkeypatch.setattr(keyboard, "isatty", lambda: True)
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["roll", "glasspunk"]) == 0
    assert "Type it again" in capsys.readouterr().err


def test_a_repeated_option_gets_a_warning_and_the_last_wins(cli):
    run = cli("roll", "dcc", "--modifier", 1, "--modifier=3", "--dice", 1, "--dice", 2, "--json")
    assert run.json["total"] == 6
    assert run.err == "Warning: --modifier is given 2 times. Only the last one counts.\n"
    assert "--campaign is given 2" in cli("character", "--campaign=a", "--campaign=b").err


def test_every_helper_and_clock_counts_with_no_warning(cli):
    for name in ("Ada", "Bo", "Cy"):
        cli("character", "add", name)
        cli("clock", "set", f"{name} is caught")
    helping = ("--as=Ada", "--pool=1", "--assist=Bo", "--assist=Cy", "--assist-pool=1")
    clocks = ("--clock=Bo is caught", "--clock=Cy is caught")
    run = cli("roll", "storyteller", *helping, *clocks, "--dice=1,1,1", "--json")
    assert (run.json["terms"]["assists"], len(run.json["changes"])) == (["Bo", "Cy"], 2)
    assert run.err == ""
