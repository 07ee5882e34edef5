"""`dicelens cast`, `roll` and `odds`: one command for each game."""

import mimetypes
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from dicelens.calibration.sets.store import NO_SET, choose_set
from dicelens.cli.books import ActorOption, SpellbookOption, list_spells
from dicelens.cli.camera import TrayOption, make_watch
from dicelens.cli.finishing import finish, seat_for
from dicelens.cli.forms import CampaignOption, add_command
from dicelens.cli.live_panel import LivePanel
from dicelens.cli.output import JsonFlag, can_ask, console, print_json
from dicelens.cli.readings import SetOption
from dicelens.cli.results import setup_view
from dicelens.cli.throwing import Throwing
from dicelens.rules.core.dice import parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game
from dicelens.rules.core.terms import terms_of
from dicelens.rules.games.registry import GAMES
from dicelens.table.answers import Answers
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.shot import see_photo
from dicelens.table.table import Table
from dicelens.vision.sources.source import SourceError

# With no terminal a question cannot be typed away, and a script must not wait for ever.
_UNANSWERED_S = 30.0


def register(app: typer.Typer) -> None:
    """Add `cast`, and `roll` and `odds` with a command for each game."""
    rolls = typer.Typer(
        no_args_is_help=True,
        help="Resolve a roll in a game, from a photo, the camera or typed dice.\n\n"
        "Example: dicelens roll dad6 roll.jpg --difficulty 2",
    )
    prices = typer.Typer(
        no_args_is_help=True,
        help="Say which dice to pick up, and the exact odds.\n\n"
        "Example: dicelens odds dad6 --level 2 --tools 1",
    )
    for key, game in GAMES.items():
        without: tuple[str, ...] = () if "spells" in game.uses else ("spellbook",)
        without += () if game.pushable else ("push",)
        example = f"Example: dicelens {'' if game.own_command else 'roll '}{key} {game.example}"
        about = f"{game.summary()}\n\n{example}"
        add_command(app if game.own_command else rolls, key, game, _roll, about, without=without)
        before_dice = game.example.partition("--dice")[0]
        about = f"The odds of a roll: {game.title}.\n\nExample: dicelens odds {key} {before_dice}"
        add_command(prices, key, game, _odds, about, optional=_spell_terms(game), without=without)
    app.add_typer(rolls, name="roll")
    app.add_typer(prices, name="odds")


def _spell_terms(game: type[Game]) -> list[str]:
    """With no spell named, `odds` gives those of every spell."""
    return [term.name for term in terms_of(game) if term.about.suggest == "spells"]


def _option(flag: str, metavar: str | None, help_text: str, panel: str) -> object:
    return typer.Option(flag, metavar=metavar, help=help_text, rich_help_panel=panel)


def _roll(
    game: type[Game],
    terms: Mapping[str, object],
    photo: Annotated[
        str | None, typer.Argument(metavar="PHOTO", help="A photo of the dice.", show_default=False)
    ] = None,
    dice: Annotated[
        list[str] | None,
        _option(
            "--dice",
            "DICE",
            "Typed dice: 6,3 or red=4 or d8=7. Each stands for a numeral die that it fits,"
            " or adds to those seen.",
            "Dice",
        ),
    ] = None,
    push: Annotated[
        list[str] | None,
        _option("--push", "DICE", "Push the roll: the dice that were thrown again.", "Dice"),
    ] = None,
    camera: Annotated[
        str | None,
        _option("--camera", "[SOURCE]", "Throw under a camera: a number, file or URL.", "Dice"),
    ] = None,
    fix: Annotated[
        list[str] | None, _option("--fix", "N=TO", "Correct a die: 2=5, 2=blue or 2=d8.", "Dice")
    ] = None,
    drop: Annotated[list[str] | None, _option("--drop", "N", "Leave a die out.", "Dice")] = None,
    accept: Annotated[
        bool, _option("--accept", None, "Take the dice as read, in spite of doubts.", "Dice")
    ] = False,
    bind: Annotated[
        list[str] | None,
        _option("--bind", "COLOUR=TO", "Bind a colour: orange=fiery, or blue=helpers.", "Dice"),
    ] = None,
    only: Annotated[
        list[str] | None,
        _option("--only", "NAME", "Count only the dice of this colour or pool.", "Dice"),
    ] = None,
    actors: Annotated[
        list[str] | None,
        _option("--as", "CHARACTER", "Store the roll as theirs. Twice: both threw.", "Campaign"),
    ] = None,
    choose: Annotated[
        list[str] | None,
        _option("--choose", "OPTION", "Take this option. Repeat it for each round.", "Campaign"),
    ] = None,
    again: Annotated[
        bool, _option("--again", None, "Score a photo that was scored before.", "Campaign")
    ] = False,
    secret: Annotated[
        bool, _option("--secret", None, "Keep the roll from other players' pages.", "Campaign")
    ] = False,
    note: Annotated[
        str, _option("--note", "TEXT", "Words to keep with the roll.", "Campaign")
    ] = "",
    campaign: CampaignOption = None,
    spellbook: SpellbookOption = None,
    set_name: SetOption = None,
    tray: TrayOption = None,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Save the picture there, with its dice numbered."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    if photo is None:
        terms, photo = _photo_among(game, terms)
    if photo is not None and camera is not None:
        raise typer.BadParameter("Give a photo or --camera, not both.")
    if tray is not None and camera is None and photo is None:
        raise typer.BadParameter("--tray is a part of a picture. Add a photo or --camera.")
    if (note or secret) and not actors:
        raise typer.BadParameter("--note and --secret are for a stored roll. Add --as CHARACTER.")
    table = Table(
        campaign, dice_set=choose_set(set_name), spellbooks=spellbook or (), open_paths=True
    )
    names = tuple(dict.fromkeys(map(table.state().named, actors))) if actors else ()
    request = Request(game.key, terms, None, tuple(bind or ()), tuple(only or ()), note, names)
    seats = [
        seat_for(table, replace(request, actor=name), secret=secret) for name in names or [None]
    ]
    setups = [seat.setup for seat in seats]
    answers = Answers(
        typed=tuple(dice or ()), choices=tuple(choose or ()), pushes=tuple(push or ())
    )
    answers = answers.correct(fix or (), drop or ())
    answers = answers.accept() if accept else answers
    answers = answers.accept("repeat") if again else answers

    shot = None
    if photo is not None:
        shot = see_photo(_one_photo(photo), table.dice_set, setups[0].one_each, tray)
    elif any(setup.plan.count != 0 for setup in setups) and (camera is not None or not dice):
        if camera is None and not can_ask():
            raise typer.BadParameter(f"{setups[0].plan.pick_up} Give a photo, --camera or --dice.")
        for setup in setups:
            console(stderr=True).print(setup_view(setup, for_camera=camera is not None))
        if camera is not None:
            with _thrown(seats, answers, camera, tray) as throwing:
                rethrow = throwing.gather_rethrow
                raise typer.Exit(
                    finish(seats, answers, as_json=as_json, draw=draw, rethrow=rethrow)
                )
    for seat in seats:
        seat.begin(shot, replace(answers, choices=()))
    raise typer.Exit(finish(seats, answers, as_json=as_json, draw=draw))


def _odds(
    game: type[Game],
    terms: Mapping[str, object],
    actor: ActorOption = None,
    campaign: CampaignOption = None,
    spellbook: SpellbookOption = None,
    set_name: SetOption = None,
    as_json: JsonFlag = False,
) -> None:
    if any(terms[name] is None for name in _spell_terms(game)):
        list_spells(game, terms, actor, campaign, spellbook, as_json)
        return
    table = Table(
        campaign, dice_set=choose_set(set_name), spellbooks=spellbook or (), open_paths=True
    )
    setup = table.prepare(game.key, terms, actor=actor)
    odds = setup.stated_odds()
    if as_json:
        print_json(odds.to_json() | {"game": game.key})
    else:
        console().print(setup_view(setup))


@contextmanager
def _thrown(
    seats: Sequence[Seat], said: Answers, source: str, tray: str | None
) -> Iterator[Throwing]:
    """Opens a roll with a camera's dice. The camera stays on, for a push."""
    panel = LivePanel()
    camera = make_watch(source, seats[0].table.dice_set or NO_SET, tray, panel.show_status)
    throwing = Throwing(seats, camera, panel, said, patience_s=_UNANSWERED_S)
    throwing.check()
    with camera:
        if not throwing.gather():
            moved = " Add --accept to count dice that were moved." * bool(seats[0].offers)
            raise SourceError(
                "No throw was seen. Dice count once they roll into view and rest with the hand "
                f"gone; for dice that already lie there, give a photo.{moved}"
            )
        throwing.await_stragglers()
        yield throwing


def _photo_among(
    game: type[Game], terms: Mapping[str, object]
) -> tuple[Mapping[str, object], str | None]:
    """Where a game's one argument may be left out, a picture in its place is the photo."""
    for term in terms_of(game):
        typed = str(terms.get(term.name) or "")
        if term.positional and not term.required and typed:
            kind = mimetypes.guess_type(typed)[0] or ""
            if kind.startswith("image/") or ("." in typed and os.path.isfile(typed)):  # noqa: PTH113
                return {**terms, term.name: None}, typed
    return terms, None


def _one_photo(argument: str) -> str:
    """The photo that an argument names, which may be the only one of a folder or a wildcard."""
    from dicelens.vision.io.photo_files import find_photos

    typed: Sequence[object] = ()
    with suppress(RuleError):
        typed = parse_dice(argument)
    if typed and not Path(argument).exists():
        raise RuleError(
            f'"{argument}" was taken for a photo, but looks like dice. Put all typed dice after '
            '--dice, in quotes if they hold a space: --dice "red=4, white=2".'
        )
    photos = find_photos(argument)
    if len(photos) > 1:
        raise RuleError(f"{argument} stands for {len(photos)} photos. Name the one of this roll.")
    return photos[0]
