"""What a long log, a large spellbook and a deep TOML key cost, against small ones in the same run.

python -m benchmarks.growth [--rolls 100000]
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import httpx

from benchmarks.bars import report
from benchmarks.commands import Usage, finish, run, start

MOST_EXPORT_GROWTH, MOST_STATS_GROWTH, MOST_SPELLS_GROWTH = 1.25, 2.0, 3.0
MOST_OVER_A_TYPO, MOST_OVER_THE_STARTER_BOOK = 1.5, 1.5
ROUNDS = 5


def main() -> int:
    """Print each figure beside its bar; the status is 1 if one is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rolls", type=int, default=100_000, help="compared with 100")
    rolls = parser.parse_args().rolls
    # A child's peak memory starts from its parent's, so the logs are handled only in a worker.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as worker:
        os.environ["DICELENS_HOME"] = scratch
        folder, campaigns = Path(scratch), {"short": 100, "long": rolls}
        short_ms, long_ms = (worker.submit(_stats_ms, *each).result() for each in campaigns.items())
        short_mb, long_mb = (_export_megabytes(*each) for each in campaigns.items())
        few, many = _least([_cast(folder, spells) for spells in (30, 3000)], status=0)
        starter_ms, book_ms = worker.submit(_action_ms, folder).result()
        keys = "a b", ".".join("a" * 20_000)
        typo, deep = _least([_list_spells(folder, key) for key in keys], status=1)
    pairs = [
        (f"the page's CSV of {rolls:,} rolls over 100, MB", long_mb, short_mb, MOST_EXPORT_GROWTH),
        ("the statistics after one more roll, ms", long_ms, short_ms, MOST_STATS_GROWTH),
        ("a cast with 3,000 spells over 30, s", many.cpu_s, few.cpu_s, MOST_SPELLS_GROWTH),
        (
            "a page's action with them over none, ms",
            book_ms,
            starter_ms,
            MOST_OVER_THE_STARTER_BOOK,
        ),
        ("refusing a key of 20,000 parts over a typo, s", deep.cpu_s, typo.cpu_s, MOST_OVER_A_TYPO),
        ("the same, MB", deep.megabytes, typo.megabytes, MOST_OVER_A_TYPO),
    ]
    met = [report(f"{title} ({a:.3g} and {b:.3g})", a / b, bar) for title, a, b, bar in pairs]
    return 0 if all(met) else 1


def _stats_ms(campaign: str, rolls: int) -> float:
    """Fill a campaign, and give the CPU time that the page's statistics then take after a roll."""
    from benchmarks.campaign import fill, roll, timed
    from dicelens.campaign.stats import FaceCounts
    from dicelens.table.table import Table

    table = Table(campaign)
    table.edit("add-character", {"name": "Ada"})
    fill(campaign, rolls)
    counts = FaceCounts(table.campaign, secrets=False)
    counts.fairness()
    times_ms = []
    for _ in range(4 * ROUNDS):
        roll(campaign)
        times_ms.append(timed(counts.fairness)[1])
    return statistics.median(times_ms)


def _action_ms(folder: Path) -> list[float]:
    """The CPU time of a change of terms on a page, without and with the book of 3,000 spells."""
    from benchmarks.campaign import timed
    from dicelens.web.cameras import Cameras
    from dicelens.web.roll_actions import SetUp
    from dicelens.web.room import Room
    from dicelens.web.views import Fittings, Views

    def act(room: Room, magic: int) -> None:
        SetUp(action="set-up", terms={"magic": magic}).perform(room, "")
        json.dumps(Views(room, Fittings(Cameras(None, print))).page(""))

    rooms = Room("few"), Room("many", spellbooks=[folder / "3000.toml"])
    rounds = [[timed(partial(act, room, n))[1] for room in rooms] for n in range(4 * ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _export_megabytes(campaign: str, rolls: int) -> float:
    """The peak memory of a server that does nothing but export."""
    options = ("--campaign", campaign, "--source", "none", "--port", 0, "--no-browser", "--json")
    server = start("serve", *options, stdout=subprocess.PIPE)
    try:
        assert server.stdout is not None
        url = json.loads(server.stdout.readline())["url"].rstrip("/") + "/page/history?format=csv"
        with httpx.stream("GET", url, trust_env=False, timeout=60) as answer:
            rows = sum(chunk.count(b"\n") for chunk in answer.iter_bytes())
    finally:
        server.send_signal(signal.SIGINT)
        usage = finish(server, statuses=(0, 130))
    if rows < rolls:
        raise SystemExit(
            f"The export has {rows} rows for {rolls} rolls, so its size means nothing."
        )
    return usage.megabytes


def _cast(folder: Path, spells: int) -> list[object]:
    spell = '[[spell]]\nname = "Spell {}"\nrecipe = {{ red = 4, white = 4 }}\n'
    (book := folder / f"{spells}.toml").write_text("".join(map(spell.format, range(spells))))
    return ["cast", "Spell 7", "--spellbook", book, "--dice", "red=4,white=4", "--json"]


def _list_spells(folder: Path, key: str) -> list[object]:
    (book := folder / f"key-{len(key)}.toml").write_text(f"{key} = 1\n")
    return ["spells", "list", "--spellbook", book]


def _least(commands: list[list[object]], status: int) -> list[Usage]:
    """Each command's quickest run. They take turns, so that a busy machine slows all alike."""
    rounds = [[run(*command, statuses=[status]) for command in commands] for _ in range(ROUNDS)]
    return [min(runs, key=lambda usage: usage.cpu_s) for runs in zip(*rounds, strict=True)]


if __name__ == "__main__":
    sys.exit(main())
