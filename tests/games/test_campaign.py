"""The log: what it keeps, undo, and what it survives."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens import Answers, DicelensError
from dicelens.campaign.changes import apply
from dicelens.campaign.database import writing
from dicelens.rules.core.state import State
from dicelens.table.table import Table
from tests.games.playing import APPROACHES, keep, kinds, seen, table_with, turn_of

FIXTURE = Path(__file__).parent.parent / "fixtures" / "campaign-v1.sqlite3"
BLAST = {"spell": "Blast of flame"}
WRITER = """
import sys
from dicelens import Answers
from dicelens.table.table import Table
table = Table()
for _ in range(int(sys.argv[1])):
    turn = table.play(table.prepare("bane", actor="Ada"), answers=Answers().add("3"))
    print(table.commit(turn, picture=bytes(100_000)).id, flush=True)
"""


def run_sql(table, statement):
    with closing(sqlite3.connect(table.campaign.path)) as db, db:
        return db.execute(statement).fetchall()


def garble(table, which):
    """Damage that leaves valid JSON, so that only a checksum can tell."""
    run_sql(table, f"UPDATE {which} SET body = replace(body, 'magic\":', 'magic\":1')")


def test_reading_and_unstored_rolls_make_no_file(cli, home):
    for line in ("history", "stats", "campaign", "roll bane --dice 1", "undo", "clock tick Dawn"):
        cli(*line.split())
    assert not list(home.iterdir())


def test_a_roll_keeps_its_faces_source_picture_and_changes():
    table = table_with("Ada")
    reading, answers = seen("red 1", "white 4", "blue 2"), Answers().fix(1, 6)
    turn = turn_of(table, "cast", reading, "tilt", actor="Ada", answers=answers, **BLAST)
    written = table.commit(turn, picture=b"jpeg", secret=True, note="at the gate")
    entry = Table().campaign.entry(written.id)
    assert entry == written
    assert [(die.value, die.read_as) for die in entry.dice] == [(6, "red 1"), (4, None)]
    assert (entry.source, table.campaign.picture(entry.id)) == ("corrected", b"jpeg")
    assert [str(change) for change in entry.changes] == ["Ada's Magic: 6 -> 4"]
    table.undo()
    assert [each.kind for each in table.campaign.history(secrets=False)] == ["edit"]


def test_a_roll_that_is_held_or_waits_on_a_choice_cannot_be_committed():
    table = table_with("Ada")
    for dice, message in [("red=4", "held by a question"), ("red=4,white=1", "waits on a choice")]:
        with pytest.raises(DicelensError, match=message):
            table.commit(turn_of(table, "cast", dice, actor="Ada", **BLAST))


def test_rolls_made_at_once_spend_in_turn_and_never_overspend():
    table = table_with("Ada", magic=5)
    turns = [turn_of(table, "cast", "red=2,white=4", "tilt", actor="Ada", **BLAST) for _ in "abc"]
    table.commit(turns[0])
    table.commit(turns[1])
    with pytest.raises(DicelensError, match="changed meanwhile"):
        table.commit(turns[2])
    assert table.state().characters["Ada"].magic == 1


def test_the_same_photo_asks_before_it_spends_twice():
    table = table_with("Ada", "Bo")

    def play(actor, colour, answers):
        setup = table.prepare("glasspunk", actor=actor, only=[colour])
        return table.play(setup, seen("red 6", "blue 1"), answers, digest="abc")

    first, racing = play("Ada", "red", Answers()), play("Ada", "red", Answers())
    table.commit(first)
    with pytest.raises(DicelensError, match="scored meanwhile"):
        table.commit(racing)
    assert kinds(play("Ada", "red", Answers().accept())) == ["repeat"]
    assert not kinds(play("Ada", "red", Answers().accept("repeat")))
    assert not kinds(play("Bo", "blue", Answers()))
    table.undo()
    assert not kinds(play("Ada", "red", Answers()))


_FACE = st.integers(1, 6)
_SPELLS = st.tuples(
    _FACE, _FACE, st.sampled_from([{}, {"supply": "red"}, {"scarce": "white"}])
).map(lambda each: ("cast", f"red={each[0]},white={each[1]}", BLAST | each[2]))
_POOLS = st.tuples(
    st.sampled_from(
        [("dad6", {"difficulty": 1}), ("storyteller", {"clock": "Dawn"}), ("recovery", {})]
    ),
    _FACE,
    _FACE,
).map(lambda each: (each[0][0], f"{each[1]},{each[2]}", each[0][1]))
_EDITS = st.sampled_from(
    [
        ("rest", {}),
        ("set-character", {"name": "Ada", "magic": 1, "level": 2, "ability": "luck=1"}),
        ("add-item", {"character": "Ada", "item": "torch", "element": "red"}),
        ("remove-item", {"character": "Ada", "item": "torch"}),
        ("set-condition", {"character": "Ada", "name": "Cut"}),
        ("set-condition", {"character": "Ada", "name": "Cut", "approach": "Force"}),
        ("remove-condition", {"character": "Ada", "name": "Cut"}),
        ("remove-character", {"name": "Ada"}),
        ("set-scene", {"scarce": "red=1"}),
        ("set-scene", {"new": True, "absent": "red"}),
        ("set-clock", {"name": "Dawn", "size": 3}),
        ("remove-clock", {"name": "Dawn"}),
        ("set-bane", {"name": "Injury", "steps": 2}),
        ("settings", {"subsets": True}),
        ("bind", {"bindings": "pink=Ada,pink=holy"}),
        ("unbind", {"colour": "pink"}),
        ("save-spell", {"name": "Spark"}),
        ("forget-spell", {"name": "Spark"}),
    ]
)
_numbers = count()


@settings(max_examples=25)
@given(st.lists(_SPELLS | _POOLS | _EDITS, min_size=6, max_size=14), st.randoms())
def test_magic_stays_above_zero_the_state_is_the_replay_and_undo_restores_it(actions, random):
    table = Table(f"run {next(_numbers)}")
    table.edit("add-character", {"name": "Ada", "magic": 3, **APPROACHES})
    before = []
    for action in actions:
        state = table.state()
        with suppress(DicelensError):
            if len(action) == 2:
                table.edit(*action)
            else:
                turn = turn_of(table, *action[:2], actor="Ada", **action[2])
                while turn.outcome and not turn.settled:
                    key = random.choice(turn.outcome.options).key
                    turn = table.play(turn.setup, None, turn.answers.choose(key))
                table.commit(turn)
                assert table.state() == turn.outcome.after
            before.append(state)
        assert all(sheet.magic >= 0 for sheet in table.state().characters.values())
    log = list(table.campaign.entries())
    assert apply(State(), [change for entry in log for change in entry.changes]) == table.state()
    for state in reversed(before):
        assert all(map(str, table.undo().changes))
        assert table.state() == state
    assert table.campaign.last_id() == len(log) + len(before)


def test_two_processes_writing_at_once_lose_nothing():
    table = table_with("Ada")
    command = [sys.executable, "-c", WRITER, "25"]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    acknowledged = [int(line) for writer in writers for line in writer.communicate()[0].split()]
    assert sorted(acknowledged) == list(range(2, 52))
    assert table.state().banes == {"Injury": 50}


def test_killing_a_writer_in_mid_write_loses_no_acknowledged_roll():
    table = table_with("Ada")
    journal, acknowledged = Path(f"{table.campaign.path}-journal"), []
    for _ in range(20):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, "500"], stdout=subprocess.PIPE
        ) as writer:
            acknowledged.append(writer.stdout.readline())
            while not journal.exists() and writer.poll() is None:
                time.sleep(0)
            writer.kill()
            acknowledged += writer.stdout.readlines()
        caught_writing = journal.exists()
        rolls = [entry.id for entry in table.campaign.entries() if entry.kind == "roll"]
        assert set(map(int, acknowledged)) <= set(rolls)
        assert table.state().banes == {"Injury": len(rolls)}
        if caught_writing:
            break
    assert caught_writing
    assert run_sql(table, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda t: t.campaign.path.write_bytes(b"not a database" * 99), "is damaged"),
        (lambda t: t.campaign.path.write_bytes(t.campaign.path.read_bytes()[:9000]), "is damaged"),
        (lambda t: [garble(t, "state"), garble(t, "entries")], "is damaged"),
        (lambda t: run_sql(t, "PRAGMA application_id = 7"), "other program's database"),
        (lambda t: run_sql(t, "PRAGMA user_version = 3"), "newer dicelens"),
    ],
    ids=["overwritten", "truncated", "garbled", "foreign", "newer"],
)
def test_a_damaged_or_newer_campaign_is_explained_and_left_alone(cli, harm, message):
    table = table_with("Ada")
    harm(table)
    content = table.campaign.path.read_bytes()
    for line in ("character add Bo", "character show Ada", "roll bane --dice 1 --as Ada", "undo"):
        run = cli(*line.split())
        assert run.status == 1
        assert message in run.err
        assert str(table.campaign.path) in run.err
    assert table.campaign.path.read_bytes() == content
    assert cli("character", "add", "Bo", "--campaign", "another").status == 0


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("query_only = ON", "read-only"), ("max_page_count = 1", "disk is full")],
)
def test_a_disk_that_takes_no_write_is_explained_and_loses_nothing(monkeypatch, pragma, message):
    """SQLite is made to refuse, since file permissions do not stop a test that runs as root."""
    table = table_with("Ada")
    turn = turn_of(table, "cast", "red=2,white=4", "tilt", actor="Ada", **BLAST)
    connect = sqlite3.connect

    def hampered(path, **options):
        db = connect(path, **options)
        db.execute(f"PRAGMA {pragma}")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", hampered)
        with pytest.raises(DicelensError, match=message):
            table.commit(turn, picture=bytes(50_000))
        assert (table.campaign.last_id(), table.state().characters["Ada"].magic) == (1, 6)
    assert table.commit(turn).id == 2


def test_a_damaged_snapshot_is_rebuilt_from_the_log():
    table = table_with("Ada")
    keep(table, "cast", "red=2,white=4", "tilt", **BLAST)
    garble(table, "state")
    assert table.state().characters["Ada"].magic == 4


def test_a_version_1_campaign_opens_plays_on_and_undoes_to_nothing(home):
    (home / "campaigns").mkdir()
    shutil.copyfile(FIXTURE, home / "campaigns" / "Old.sqlite3")
    table = Table("old")
    state = table.state()
    assert (state.characters["Zoë"].magic, state.clocks["Dawn"].left) == (3, 3)
    assert table.campaign.picture(9) == b"a picture"
    assert [str(die) for die in table.campaign.entry(9).dice] == ["red 6", "white 3"]
    assert keep(table, "bane", "3", actor="zoë")["changes"] == ['Bane "Injury": 1 -> 2']
    with pytest.raises(DicelensError, match="nothing to undo"):
        while True:
            table.undo()
    assert table.state() == State()


def test_a_commit_is_flushed_to_the_drive_on_every_system(tmp_path):
    with writing(tmp_path / "new.sqlite3") as db:
        flushing = [
            db.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")
        ]
    assert flushing == [(3,), (1,)]


@pytest.mark.parametrize("saved", ["Old\n", "\ufeffold\r\n"])
def test_the_current_campaigns_name_is_read_however_it_was_saved(home, cli, saved):
    (home / "campaigns").mkdir()
    shutil.copyfile(FIXTURE, home / "campaigns" / "Old.sqlite3")
    (home / "campaigns" / "current.txt").write_bytes(saved.encode())
    assert cli("character", "show", "zoë", "--json").json["magic"] == 3


def test_a_misspelt_campaign_is_not_played_in_silence(cli):
    cli("scene", "set", "--scarce", "red", "--campaign", "winter")
    cast = ("cast", "red=4", "--dice", 4, "--json", "--campaign")
    assert 'Did you mean "winter"?' in cli(*cast, "wintr").err
    assert cli(*cast, "WINTER").err == cli(*cast, "spring").err == ""


def test_bindings_are_reported_in_words(cli):
    cli("character", "add", "Ada")
    bound = cli("campaign", "bind", "orange=fire", "blue=ada").out
    assert bound == "orange stands for fiery; blue stands for Ada.\n"
    assert cli("campaign", "unbind", "orange").out == "orange no longer stands for fiery.\n"
