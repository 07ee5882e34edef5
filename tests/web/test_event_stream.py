"""`GET /api/events`, as a script follows it."""

import json
import re
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.web.serving import PATIENCE_S, serving

MANUAL = Path(__file__).parents[2] / "docs" / "table-page.md"


@contextmanager
def listening(table, after=None):
    """Gives each event as `(name, id, data)`."""

    def events(lines):
        fields = {}
        for line in lines:
            name, _, value = line.partition(": ")
            fields[name] = value
            if not line and "event" in fields:
                yield fields["event"], fields.get("id"), json.loads(fields["data"])
                fields = {}

    headers = {} if after is None else {"Last-Event-ID": str(after)}
    options = {"headers": headers, "timeout": PATIENCE_S, "trust_env": False}
    with httpx.stream("GET", f"{table.origin}/api/events", **options) as answer:
        assert answer.headers["content-type"].startswith("text/event-stream")
        lines = answer.iter_lines()
        next(lines)
        yield events(lines)


def test_rolls_and_undos_come_live_or_replayed_and_secrets_never(ada, cli):
    referee = ada.seated("referee")
    referee.act("set-secret", secret=True)
    ada.roll("dcc", "1,1")
    with listening(ada) as events:
        secret = referee.roll("dcc", "6,6")["entry"]
        referee.act("undo", entry=secret)
        printed = cli("roll", "dcc", "--dice", "1,2", "--as", "Ada", "--json").json
        ada.roll("dcc", "3,4")
        ada.answer("fix-die", number=1, value=5)
        ada.act("undo", entry=ada.act("edit", edit="rest")["undo"]["entry"])
        ada.act("undo", entry=8)
        ada.act("redo", entry=8)
        live = [next(events) for _ in range(6)]
    assert [(name, number, data["entry"]) for name, number, data in live] == [
        ("roll", "5", 5),
        ("roll", "6", 6),
        ("undo", "7", 6),
        ("roll", "8", 8),
        ("undo", "11", 8),
        ("roll", "12", 12),
    ]
    assert live[0][2] == printed
    with listening(ada, after=2) as events:
        ada.roll("dcc", "2,2")
        assert [next(events) for _ in range(6)] == live
        assert next(events)[:2] == ("roll", "13")
    bad = ada.request("GET", "/api/events", headers={"Last-Event-ID": "soon"})
    assert (bad.status_code, "last-event-id" in bad.json()["error"]) == (422, True)


def test_a_listener_starts_the_video_and_hears_what_watch_prints(film, cli):
    with serving(source=film) as table, listening(table) as events:
        name, number, data = next(events)
    printed = cli("watch", film, "--json").json
    assert (name, number, data.keys()) == ("throw", None, printed.keys())
    for one, other in zip(data["dice"], printed["dice"], strict=True):
        assert one.keys() == other.keys()
        assert all(one[key] == other[key] for key in ("value", "colour", "moved"))


def test_the_manuals_example_follows_a_table(ada):
    example = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    assert len(example.splitlines()) <= 10
    script = example.replace("http://127.0.0.1:8666", ada.origin)
    command = [sys.executable, "-uc", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            while not select.select([bot.stdout], [], [], 0.3)[0]:  # until it is listening
                ada.act("undo", entry=ada.roll("dcc", "3,4")["entry"])
            ada.act("undo", entry=ada.roll("dcc", "3,4")["entry"])
            said = {bot.stdout.readline().lstrip("0123456789") for _ in range(2)}
        finally:
            bot.kill()
    assert said == {": Ada: Success with a complication: 7\n", " was taken back\n"}
