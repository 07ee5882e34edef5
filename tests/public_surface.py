"""Lists everything public. `python -m tests.public_surface` adds what is new to the record."""

import enum
import inspect
import io
import json
import os
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import dicelens
from dicelens.cli.app import main
from dicelens.cli.doctor import Finding, Health
from dicelens.rules.core.game import Game
from dicelens.rules.core.outcome import Choice
from dicelens.rules.core.terms import terms_of
from dicelens.rules.games.registry import EDITS
from dicelens.table.question import Question
from dicelens.vision.sources.cameras import Webcam
from dicelens.vision.sources.source import SourceStatus
from tests.cli.commands import all_commands, arguments_of, flags_of
from tests.web.serving import route_names

RECORD = Path(__file__).parent / "fixtures" / "public-surface.txt"

# The members that are promised, as docs/python.md lists them. Any other is private.
MEMBERS = {
    "Answers": "fix drop add accept choose push",
    "Campaign": "__init__ name edit state odds spells resolve roll undo history stats luck",
    "DiceSet": "name colours bindings",
    "Die": "value sides marks colour confidence doubts x y size moved to_json",
    "Odds": "chances details compare to_json",
    "Outcome": "name headline steps details options chosen choose to_json",
    "Reading": "dice others all_dice doubts width height file to_json",
    "RollHeld": "questions",
    "Spot": "x y size",
    "Throw": "reading moved unclear time_s image_rgb to_json",
}
# Values that a user is handed, though their types have no public name.
HANDED = {
    "an option": (Choice, "key label cost"),
    "a question": (Question, "id kind text dice acceptable"),
    "a status": (SourceStatus, "state message"),
}
# Run in order in an empty data folder. The words before the first option name each line's keys.
JSON_LINES = """
    character add --magic 6 Ada
    inventory add --element red Ada torch
    condition set --level minor Ada Limp
    cast --as Ada --choose tilt --dice red=5,white=4 "Blast of flame"
    roll glasspunk --pool 2 --dice 6
    roll dad6 --dice 1 --choose buy
    roll dad6 --dice 6,6 --pool 2 --time 2 --choose time
    roll bane --dice 1
    roll storyteller --dice 6
    roll recovery --dice 6
    roll dcc --dice 6,6
    roll oracle --dice red=1,orange=1,yellow=1,green=1,blue=1,purple=1 stranger
    roll game --dice red=1,white=1 pockets
    roll dice --dice 3 d6
    roll plain --dice red=1
    odds game -- duel
    odds dice -- d6
    games list
    stats --luck
    odds cast --magic 1 Mire
    odds glasspunk --pool 1
    odds dad6 --pool 8
    odds storyteller --pool 1
    odds recovery --pool 1
    odds dcc
    spells list
    oracles list
    character show -- Ada
    campaign show
    campaign list
    history
    stats
    undo
"""


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def surface():
    routes = (f"route {route}" for route in route_names())
    return {*python_names(), *command_lines(), *json_keys(), *routes}


def python_names():
    for name in dicelens.__all__:
        thing = getattr(dicelens, name)
        yield from _described(f"python {name}", thing)
        if isinstance(thing, enum.EnumType):
            yield from (f"python {name}.{member.name} = {member.value}" for member in thing)
        elif inspect.isclass(thing) and issubclass(thing, Game):
            yield from _described(f"python {name}", thing.__init__)
        yield from _members(name, thing, MEMBERS.get(name, ""))
    for name, (thing, members) in HANDED.items():
        yield from _members(name, thing, members)
    for edit in EDITS.values():
        yield from (f"python edit {edit.command}({term.name})" for term in terms_of(edit))


def _members(name, thing, members):
    for member in members.split():
        if hasattr(thing, member) or member in inspect.get_annotations(thing):
            yield from _described(f"python {name}.{member}", getattr(thing, member, None))


def _described(title, thing):
    yield title
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
        for place, parameter in enumerate(parameters, start=1):
            yield f"{title}({parameter.name})"
            if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                yield f"{title}({parameter.name}) may be argument {place}"
            if parameter.default is not parameter.empty:
                yield f"{title}({parameter.name}) may be left out"


def command_lines():
    for words, command in all_commands().items():
        title = " ".join(("command dicelens", *words))
        yield title
        yield from (f"{title} {flag}" for flag in flags_of(command))


def json_keys():
    die = dicelens.Die(0, 0, 1, 1, "red", 1)
    reading = dicelens.Reading(1, 1, (die,), (dicelens.Spot(0, 0, 1),))
    throw = dicelens.Throw(reading, None, mock.Mock(moved=(True,), time_s=0.0))
    yield from _keys("read", reading.to_json())
    yield from _keys("watch", throw.to_json())
    yield from _keys("cameras", Webcam(0, None).to_json())
    yield from _keys("doctor", Finding(Health.OK, "").to_json("video"))
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, DICELENS_HOME=home):
        for line in map(str.strip, JSON_LINES.strip().splitlines()):
            command, dashes, rest = line.partition(" --")
            printed = io.StringIO()
            no_terminal = mock.patch("sys.stdin", io.StringIO())
            with no_terminal, redirect_stdout(printed), redirect_stderr(io.StringIO()):
                main(arguments_of(f"dicelens {command} --json{dashes}{rest}"))
            for record in printed.getvalue().splitlines():
                yield from _keys(command, json.loads(record))


def _keys(command, record):
    for key, value in record.items():
        yield f"json {command} {key}"
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield from (f"json {command} {key}[].{inner}" for inner in value[0])


if __name__ == "__main__":
    known = recorded() if RECORD.exists() else set()
    print("\n".join(f"+ {line}" for line in sorted(surface() - known)) or "Nothing is new.")
    lines = "".join(f"{line}\n" for line in sorted(known | surface()))
    RECORD.write_text(lines, encoding="utf-8", newline="\n")
