"""`dicelens watch --game`: one roll after another, each resolved as it is completed."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicelens.calibration.sets.store import choose_set
from dicelens.cli.camera import collect
from dicelens.cli.live_panel import LivePanel
from dicelens.cli.output import Status, console
from dicelens.cli.results import setup_view
from dicelens.cli.turns import Keeping, finish
from dicelens.names import find
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.terms import pairs
from dicelens.table.answers import Answers
from dicelens.table.awaiting import wanted_from_camera
from dicelens.table.camera import Camera
from dicelens.table.seen import Seen
from dicelens.table.setup import Setup
from dicelens.table.table import Table


@dataclass(frozen=True, slots=True)
class Playing:
    """What the command line says of every roll."""

    game: str
    terms: Sequence[str]
    actor: str | None
    choices: Sequence[str]
    campaign: str | None


def play(watch: Camera, panel: LivePanel, playing: Playing, *, as_json: bool) -> Status:
    """Resolve rolls until the source ends. The status is `DOUBT` if any was left unresolved."""
    table = Table(playing.campaign, dice_set=watch.dice_set, open_paths=True)
    # A mistake in the terms should not have to wait for a camera.
    setup, status = _prepare(table, playing), Status.DONE
    with watch:
        while True:
            panel.set_heading(setup_view(setup))
            pool, question = wanted_from_camera([setup], Answers())
            thrown = collect(watch, panel, question, pool, setup.one_each)
            if thrown is None:
                return status
            # The sheet may have been changed from another terminal during the wait.
            setup, seen = _prepare(table, playing), Seen(*thrown, "camera")
            answers = _standing_choices(table, setup, seen, playing.choices)
            status = max(status, finish(table, [setup], seen, answers, Keeping(as_json)))
            if watch.ended:
                return status
            if not as_json:
                console().print()
            # Whatever was done to the dice while a choice was pending is no throw.
            watch.start_afresh()
            if table.dice_set is not None:  # It may have learnt from a correction.
                watch.dice_set = table.dice_set = choose_set(table.dice_set.name)
            setup = _prepare(table, playing)


def _prepare(table: Table, playing: Playing) -> Setup:
    setup = table.prepare(playing.game, pairs(playing.terms), actor=playing.actor)
    if setup.plan.count == 0:
        raise RuleError("These terms leave no dice to throw. Use `dicelens roll` for this one.")
    return setup


def _standing_choices(table: Table, setup: Setup, seen: Seen, wanted: Sequence[str]) -> Answers:
    """In each round of choices, the first wanted option that this roll offers."""
    answers = Answers()
    while outcome := table.play(setup, seen.reading, answers).outcome:
        offered = [name for each in outcome.options for name in (each.key, *each.aliases)]
        key = next(filter(None, (find(typed, offered) for typed in wanted)), None)
        if key is None:
            break
        answers = answers.choose(key)
    return answers
