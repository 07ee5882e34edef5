"""Exports, and the test of fairness."""

import csv
import io
import json
import shutil
import uuid
from collections import Counter
from itertools import islice, repeat
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dicelens import Answers
from dicelens.campaign.entry import Entry
from dicelens.campaign.export import csv_chunks
from dicelens.campaign.log import CampaignLog
from dicelens.campaign.logged_dice import die_to_log
from dicelens.campaign.stats import FaceCounts, Fairness, chi_squared_tail
from dicelens.rules.core.dice import RolledDie
from tests.games.playing import keep, seen, table_with

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.mark.parametrize("name", ["=1+1", "+Ada", "-Ada", "@Ada", 'Zoë, "the";=Bold'])
def test_csv_keeps_names_as_text(cli, tmp_path, name):
    keep(table_with(name), "dad6", "6,3", actor=name)
    assert cli("history", "--export", tmp_path / "log.CSV").status == 0
    content = (tmp_path / "log.CSV").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    assert cli("history", "--csv").out.encode() == content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert rows[1]["character"].removeprefix("'") == name
    assert (rows[1]["dice"], rows[1]["outcome"], rows[1]["source"]) == ("6 | 3", "success", "typed")


def test_json_export_and_filters(cli, tmp_path):
    table = table_with("Ada", "Bo")
    for actor in ("Ada", "Bo", "Ada"):
        keep(table, "glasspunk", "6", actor=actor)
    table.edit("remove-character", {"name": "Ada"})
    cli("history", "--export", tmp_path / "log.json")
    exported = json.loads((tmp_path / "log.json").read_text(encoding="utf-8"))
    assert exported == {"version": 1, "entries": cli("history", "--json").records}
    assert [each["id"] for each in cli("history", "--as", "ada", "--json").records] == [3, 5]
    assert [each["id"] for each in cli("history", "--limit", 2, "--json").records] == [5, 6]
    assert "The highest is 6" in cli("history", 4).out


@pytest.mark.parametrize("freedom", [1, 2, 5, 19, 29])
def test_the_tail_agrees_with_scipy(freedom):
    for statistic in (0, 0.3, 11.07, 80, 5000):
        wanted = stats.chi2.sf(statistic, freedom)
        assert chi_squared_tail(statistic, freedom) == pytest.approx(wanted, rel=1e-9, abs=1e-300)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ((0, 0, 0, 0, 0, 29), "too few to test: 29 of the 30 rolls needed"),
        ((5, 8, 9, 8, 10, 20), "no sign of bias in 60 rolls (chi-squared 13.4, p = 0.020)"),
        ((0, 0, 0, 0, 0, 30), "looks biased in 30 rolls (chi-squared 150.0, p < 0.001)"),
    ],
)
def test_verdicts(counts, verdict):
    assert Fairness("red", counts).verdict == verdict


def test_stats_count_each_known_face_once(cli):
    table = table_with("Ada")
    setup = table.prepare("storyteller", actor="Ada")
    reading = seen("red 6", "red 6", "red 2 value", "blue 1")
    for _ in range(2):
        table.commit(table.play(setup, reading, Answers().accept("repeat"), digest="abc"))
    keep(table, "dcc", "RED=3,7", raises=1)
    keep(table, "glasspunk", "red=1")
    table.undo()
    assert FaceCounts(table.campaign).fairness() == [
        Fairness("blue", (1, 0, 0, 0, 0, 0)),
        Fairness("red", (0, 0, 1, 0, 0, 2)),
        Fairness(None, (0, 0, 0, 0, 0, 0, 1, 0)),
    ]
    assert [tally["p_value"] for tally in cli("stats", "--json").records] == [None] * 3
    assert "red d6: too few to test: 3 of the 30" in cli("stats").out


def record(log, *dice, digest=None):
    result = {"dice": [die_to_log(die) for die in dice]}
    return log.record(lambda _: Entry("roll", "", result=result, digest=digest))


def test_each_shape_is_tested_on_its_own_faces(cli):
    even = [RolledDie(face, "red", sides=100) for face in range(0, 100, 10)] * 5
    record(CampaignLog(), *even, *[RolledDie(8, "red", sides=8)] * 40, RolledDie(1, "red"))
    d6, d8, tens = cli("stats", "--json").records
    assert [(each["shape"], each["rolls"]) for each in (d6, d8)] == [("d6", 1), ("d8", 40)]
    assert d8["verdict"].startswith("looks biased")
    assert (tens["sides"], tens["faces"][-1], tens["counts"]) == (100, 90, [5] * 10)
    assert "red d%: no sign of bias in 50 rolls" in cli("stats").out


ROLLS = st.tuples(st.sampled_from([None, "a", "b"]), st.sets(st.integers(1, 3)))


@settings(max_examples=15)
@given(st.lists(ROLLS | st.integers(0, 9), min_size=6, max_size=10))
def test_a_running_count_agrees_with_counting_what_stands(steps):
    log, standing = CampaignLog(uuid.uuid4().hex), []
    running = FaceCounts(log)
    for turn, step in enumerate(steps):
        if isinstance(step, tuple):
            dice = [RolledDie(turn % 6 + 1, number=number) for number in step[1]]
            standing.append(record(log, *dice, digest=step[0]))
        elif standing:
            log.undo(standing.pop(step % len(standing)).id)
        first = {(e.digest or e.id, d.number): d.value for e in standing[::-1] for d in e.dice}
        counts = tuple(Counter(first.values())[face] for face in range(1, 7))
        assert (
            running.fairness()
            == FaceCounts(log).fairness()
            == [Fairness(None, counts)] * bool(first)
        )


def test_a_running_count_reads_only_what_is_new_and_notices_a_restored_backup():
    read = []

    class Watched(CampaignLog):
        def since(self, number):
            return (read.append(entry.id) or entry for entry in super().since(number))

    log = Watched()
    running = FaceCounts(log)
    for _ in range(3):
        backup = log.path.read_bytes() if read else None
        record(log, RolledDie(6))
        running.fairness()
    assert read == [1, 2, 3]
    log.path.write_bytes(backup)
    assert running.fairness()[0].rolls == 2


def test_csv_comes_in_whole_rows_before_the_log_is_read_to_its_end():
    text = b"".join(islice(csv_chunks(repeat(Entry("roll", "é" * 999))), 3)).decode("utf-8-sig")
    assert {row["summary"] for row in csv.DictReader(io.StringIO(text))} == {"é" * 999}


@pytest.mark.parametrize("name", ["history-v1.csv", "history-v1.json"])
def test_an_export_still_holds_all_that_version_1_did(cli, home, tmp_path, name):
    def rows(path):
        """Less the changes in words, which may be reworded."""
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".json":
            return json.loads(text, object_hook=lambda each: each | {"text": ""})["entries"]
        return [row | {"changes": ""} for row in csv.DictReader(io.StringIO(text))]

    (home / "campaigns").mkdir()
    shutil.copyfile(FIXTURES / "campaign-v1.sqlite3", home / "campaigns" / "default.sqlite3")
    assert cli("history", "--export", tmp_path / name).status == 0
    for then, now in zip(rows(FIXTURES / name), rows(tmp_path / name), strict=True):
        assert then.items() <= now.items()
