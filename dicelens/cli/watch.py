"""`dicelens watch`: every throw under a camera, as it lands."""

from contextlib import suppress
from itertools import count
from typing import Annotated

import typer

from dicelens.cli.camera import TrayOption, make_watch
from dicelens.cli.live_panel import LivePanel
from dicelens.cli.output import JsonFlag, Status, console, print_json
from dicelens.cli.readings import SetOption, reading_summary, reading_table
from dicelens.table.throw import Throw
from dicelens.vision.types import Motion


def register(app: typer.Typer) -> None:
    app.command()(watch)


def _for_game(flag: str, metavar: str, help_text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=help_text, rich_help_panel="Playing")


def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="[SOURCE]", help="A camera's number, a video file, or an MJPEG or RTSP URL."
        ),
    ] = "0",
    set_name: SetOption = None,
    tray: TrayOption = None,
    game: Annotated[
        str | None,
        _for_game(
            "--game",
            "GAME",
            "Resolve each roll: cast, any game of `dicelens roll`, one of your own, or 2d6.",
        ),
    ] = None,
    terms: Annotated[
        list[str] | None,
        _for_game("--term", "NAME=VALUE", "One of the game's options, such as difficulty=2."),
    ] = None,
    actor: Annotated[
        str | None, _for_game("--as", "CHARACTER", "Store the rolls as theirs.")
    ] = None,
    choose: Annotated[
        list[str] | None,
        _for_game("--choose", "OPTION", "Take this option whenever a roll offers it."),
    ] = None,
    campaign: Annotated[
        str | None, _for_game("--campaign", "NAME", "Play in this campaign.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Report each throw under a camera, until Ctrl-C or the end of a video.

    A throw is dice that moved and came to rest with the hand gone.

    Examples:
    dicelens watch
    dicelens watch http://phone.local:8080/video --tray 10,20,90,80
    dicelens watch --game dad6 --term level=2 --as Ada
    dicelens watch --game duel --term attack=4
    dicelens watch --game cast --term "spell=Blast of flame"
    """
    if game is None and (terms or actor or choose or campaign):
        raise typer.BadParameter("--term, --as, --choose and --campaign go with --game.")
    panel, status = LivePanel(), Status.DONE
    watched = make_watch(source, set_name, tray, panel.show_status)
    # Ctrl-C is how a watch is meant to end. Each result is printed and stored as it comes.
    with suppress(KeyboardInterrupt):
        if game is not None:
            from dicelens.cli.watch_game import play, sit_down
            from dicelens.table.table import Table

            table = Table(campaign, dice_set=watched.dice_set, open_paths=True)
            seat = sit_down(table, game, terms or (), actor, choose or ())
            status = play(seat, watched, panel, as_json=as_json)
        else:
            with watched:
                for number in count(1):
                    with panel.showing():
                        throw = watched.next_throw()
                    if throw is None:
                        break
                    _report(number, throw, as_json)
    raise typer.Exit(status)


def _report(number: int, throw: Throw, as_json: bool) -> None:
    if as_json:
        print_json(throw.to_json())
        return
    out = console()
    out.print(f"Throw {number}: {reading_summary(throw.reading)}", style="bold")
    out.print(reading_table(throw.reading))
    dice = throw.reading.all_dice
    thrown = [str(n) for n, die in enumerate(dice, start=1) if die.motion is Motion.THROWN]
    if throw.unclear:
        out.print("Dice have moved, but no throw was seen.", style="yellow")
    elif len(thrown) < len(dice):
        which = f"die {thrown[0]} was" if len(thrown) == 1 else f"dice {', '.join(thrown)} were"
        out.print(f"Only {which} thrown.", style="dim")
    out.print()
