"""The games and hand edits described for a page, with one campaign's names to suggest."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dicelens.rules.core.elements import ELEMENTS
from dicelens.rules.core.game import Situation
from dicelens.rules.core.sheet_edits import CLEARED
from dicelens.rules.core.terms import Form, terms_of
from dicelens.rules.games.registry import EDITS, GAMES
from dicelens.table.library.errors import LibraryError


def describe_forms(at: Situation) -> dict[str, list[dict[str, Any]]]:
    """Every game and edit, with its terms. A game's suggestions are those of the actor's sheet."""
    anyones = _suggestions(replace(at, actor=None))
    own = anyones | {"items": []} if at.actor is None else _suggestions(at)
    return {
        "games": [_describe(game, own) | {"uses": list(game.uses)} for game in GAMES.values()],
        "edits": [_describe(edit, anyones) for edit in EDITS.values()],
    }


def _describe(form: type[Form], suggestions: Mapping[str, list[str]]) -> dict[str, Any]:
    terms = [
        term.to_json() | {"suggestions": suggestions.get(term.about.suggest or "", [])}
        for term in terms_of(form)
    ]
    return {"name": form.key, "title": form.title, "help": form.summary(), "terms": terms}


def _suggestions(at: Situation) -> dict[str, list[str]]:
    state = at.state
    sheets = [at.sheet] if at.sheet else state.characters.values()
    abilities = [name for sheet in sheets for name in sheet.abilities]
    lists: dict[str, Iterable[str]] = {
        "characters": state.characters,
        "clocks": state.clocks,
        "elements": ELEMENTS,
        "bound": [*state.elements, *state.pools],
        "conditions": [name for sheet in sheets for name in sheet.conditions],
        "abilities": abilities,
        "clearable": [*CLEARED, *abilities],
        "items": [item.name for sheet in sheets for item in sheet.inventory],
    }
    for game in GAMES.values():
        with suppress(LibraryError):  # a roll reports the mistake; other games need not wait on it
            lists |= game.suggestions(at)
    return {kind: list(dict.fromkeys(names)) for kind, names in lists.items()}
