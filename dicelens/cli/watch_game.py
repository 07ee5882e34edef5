"""`dicelens watch --game`: one roll after another, each resolved as it is completed."""

from collections.abc import Sequence
from dataclasses import replace

from dicelens.calibration.sets.store import choose_set
from dicelens.cli.finishing import finish, seat_for
from dicelens.cli.live_panel import LivePanel, tell
from dicelens.cli.output import Status, can_ask, console
from dicelens.cli.results import setup_view
from dicelens.cli.throwing import Throwing
from dicelens.rules.core.errors import RuleError
from dicelens.rules.games.registry import GAMES
from dicelens.table.camera import Camera
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.table import Table


def sit_down(
    table: Table, game: str, terms: Sequence[str], actor: str | None, choices: Sequence[str]
) -> Seat:
    """The seat for a whole watch. A mistake in the terms should not have to wait for a camera."""
    key, meant = table.game_meant_by(game)
    agreed = meant | GAMES[key].terms_from_pairs(terms)
    setup = table.prepare(key, agreed, actor=actor)
    if setup.plan.count == 0:
        raise RuleError("These terms leave no dice to throw. Use `dicelens roll` for this one.")
    request = Request(key, agreed, setup.at.actor)
    return seat_for(table, request, standing_choices=choices)


def play(seat: Seat, camera: Camera, panel: LivePanel, *, as_json: bool) -> Status:
    """Resolve rolls until the source ends. The status is `DOUBT` if any was left unresolved."""
    throwing, status = Throwing([seat], camera, panel), Status.DONE
    throwing.check()
    with camera:
        while True:
            panel.set_heading(setup_view(seat.setup, for_camera=True))
            if not throwing.gather():
                return status
            # A roll that is finished at once can be amended later. One that must be asked cannot.
            if not seat.policy.is_ready(seat.turn):
                throwing.await_stragglers()
            prompts = can_ask() and not seat.policy.is_ready(seat.turn)
            if throwing.amended:
                tell("A late die has joined the last roll, and this result replaces that one.")
            printed = {"amends": throwing.amended}
            said, rethrow = replace(seat.turn.answers, choices=()), throwing.gather_rethrow
            finished = finish(
                [seat],
                said,
                as_json=as_json,
                also=printed,
                rethrow=rethrow,
                takes_corrections=False,
            )
            status = max(status, finished)
            if camera.ended:
                return status
            if seat.open:
                seat.discard()
            if not as_json:
                console().print()
            if seat.request.due:
                tell(f"{seat.request.due}.", "bold")
            if prompts:  # Whatever was done to the dice meanwhile is no throw.
                camera.start_afresh()
                if (dice_set := seat.table.dice_set) is not None:  # It may have learnt a colour.
                    camera.dice_set = seat.table.dice_set = choose_set(dice_set.name)
                seat.catch_up()
