"""`dicelens character`, `scene`, `clock` and the rest: showing a campaign's sheets and trackers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from dicelens.campaign.catalogue import campaign_names, current_name, make_current
from dicelens.campaign.log import CampaignLog
from dicelens.cli.forms import CampaignOption
from dicelens.cli.groups import add_group
from dicelens.cli.output import JsonFlag, console, print_json
from dicelens.cli.results import columns, text
from dicelens.names import near_miss
from dicelens.rules.core.elements import ELEMENTS, describe
from dicelens.rules.core.state import Character, State
from dicelens.rules.games.dad6.banes import meanings

Rows = Iterator[tuple[str, str]]


def register(app: typer.Typer) -> None:
    """Add a group of commands for each tracker."""

    def group(name: str, about: str, example: str, show: Callable[..., None]) -> typer.Typer:
        return add_group(app, name, f"{about}\n\nExample: dicelens {name} {example}", show)

    sheets = group("character", "Add, show and edit characters.", "add Ada", list_characters)
    sheets.command("show")(show_character)
    sheets.command("list")(list_characters)
    group("inventory", "Fill and empty inventory slots.", "add Ada rope", list_characters)
    group("condition", "Set and clear conditions.", "set Ada Shaken", list_characters)
    group(
        "scene", "Show or set the scene's elements.", "set --scarce blue", partial(_show, "scene")
    )
    group("bane", "Show or set the banes in play.", "set Injury", partial(_show, "banes"))
    group("clock", "Show, start and move clocks.", "set Dawn --size 6", partial(_show, "clocks"))
    whole = group("campaign", "Show, switch and set up campaigns.", "use winter", show_campaign)
    whole.command("show")(show_campaign)
    whole.command("list")(list_campaigns)
    whole.command("use")(use_campaign)


def show_character(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The character's name.")],
    campaign: CampaignOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a character's sheet.

    Example: dicelens character show Ada
    """
    state = CampaignLog(campaign).state()
    _show_sheet(state, state.named(name), as_json)


def list_characters(campaign: CampaignOption = None, as_json: JsonFlag = False) -> None:
    """Show every character's sheet.

    Example: dicelens character list
    """
    state = CampaignLog(campaign).state()
    for name in state.characters:
        _show_sheet(state, name, as_json)
    if not state.characters and not as_json:
        console().print("No characters yet. Add one with: dicelens character add NAME")


def show_campaign(campaign: CampaignOption = None, as_json: JsonFlag = False) -> None:
    """Show a campaign's characters, trackers, settings and bound colours.

    Example: dicelens campaign show
    """
    store = CampaignLog(campaign)
    state = store.state()
    if as_json:
        print_json({"campaign": store.name, "file": str(store.path), **state.to_json()})
        return
    console().print(text(f"Campaign {store.name}, in {store.path}", "dim"), soft_wrap=True)
    for name in state.characters:
        _show_sheet(state, name, as_json)
    for part, rows in _PARTS.items():
        if part == "settings" or getattr(state, part):
            _print(_TITLES.get(part, part.capitalize()), rows(state))


def list_campaigns(as_json: JsonFlag = False) -> None:
    """List the campaigns.

    Example: dicelens campaign list
    """
    current = CampaignLog(current_name()).name
    for name in dict.fromkeys([*campaign_names(), current]):
        if as_json:
            print_json({"campaign": name, "current": name == current})
        else:
            console().print(text(name + " (current)" * (name == current)))


def use_campaign(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An old campaign, or a new one.")],
    as_json: JsonFlag = False,
) -> None:
    """Make a campaign the current one. A new one is created when it is first written to.

    Example: dicelens campaign use winter
    """
    known = campaign_names()
    name = make_current(name)
    if as_json:
        print_json({"campaign": name, "current": True, "new": name not in known})
        return
    words = f"Now playing {name}."
    if name not in known:
        guess = near_miss(name, known)
        words += " It is a new campaign." + f' Did you mean "{guess}"?' * bool(guess)
    console().print(text(words))


def _show(part: str, campaign: str | None, as_json: bool) -> None:
    state = CampaignLog(campaign).state()
    if as_json:
        print_json({part: state.to_json()[part]})
    else:
        _print(part.capitalize(), _PARTS[part](state))


def _show_sheet(state: State, name: str, as_json: bool) -> None:
    if as_json:
        print_json({"name": name, **state.to_json()["characters"][name]})
    else:
        _print(name, _sheet(state.characters[name]))


def _print(title: str, rows: Rows) -> None:
    filled = [row for row in rows if row[1]] or [("none", "")]
    console().print(text(title, "bold"), columns(filled, "cyan", ""))


def _sheet(sheet: Character) -> Rows:
    yield "Magic", f"{sheet.magic} of {sheet.max_magic}"
    yield "Level", str(sheet.level or "")
    yield "Boons", str(sheet.boons or "")
    yield "Approaches", ", ".join(f"{name} {dice}" for name, dice in sheet.approaches.items())
    yield "Abilities", ", ".join(f"{name} {each:+}" for name, each in sheet.abilities.items())
    items = (f"{i.name} ({ELEMENTS[i.element]})" if i.element else i.name for i in sheet.inventory)
    yield "Inventory", ", ".join(items)
    yield "Spells", "" if sheet.spells is None else ", ".join(sheet.spells) or "none"
    for name, condition in sheet.conditions.items():
        yield "Condition", f"{name}: {condition.level}, {condition.approach or 'every approach'}"


def _scene(state: State) -> Rows:
    for colour in ELEMENTS:
        scarcity = state.scene.get(colour)
        penalty = (
            f", penalty {scarcity.penalty}" if scarcity and scarcity.status == "scarce" else ""
        )
        yield describe(colour), scarcity.status + penalty if scarcity else "available"


def _banes(state: State) -> Rows:
    for name in dict.fromkeys([*state.banes, *state.bane_kinds]):
        yield name, f"{state.banes.get(name, 'not in play')}: {meanings(state)[name]}"


def _settings(state: State) -> Rows:
    for name, value in state.to_json()["settings"].items():
        yield name.replace("_", "-"), {True: "on", False: "off"}.get(value, value)


_TITLES = {"elements": "Colours bound to elements", "pools": "Colours bound to pools"}
_PARTS: dict[str, Callable[[State], Rows]] = {
    "scene": _scene,
    "banes": _banes,
    "clocks": lambda state: (
        (name, f"{c.left} of {c.size} left{', linked to every roll' * c.linked}")
        for name, c in state.clocks.items()
    ),
    "elements": lambda state: ((colour, ELEMENTS[to]) for colour, to in state.elements.items()),
    "pools": lambda state: iter(state.pools.items()),
    "carried": lambda state: (
        (game, ", ".join(f"{term} {n}" for term, n in terms.items()))
        for game, terms in state.carried.items()
    ),
    "settings": _settings,
}
