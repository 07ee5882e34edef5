"""The games and hand edits described for a page, with one campaign's names to suggest."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from dicelens.rules.core.edits import EDITS
from dicelens.rules.core.state import State
from dicelens.rules.core.terms import Form, terms_of
from dicelens.rules.games.dad6.banes import MEANINGS
from dicelens.rules.games.glasspunk.spells import ELEMENTS
from dicelens.rules.games.registry import GAMES
from dicelens.table.library.errors import LibraryError
from dicelens.table.library.shelf import Shelf


def describe_forms(state: State, shelf: Shelf) -> dict[str, list[dict[str, Any]]]:
    """Every game and edit, with its terms."""
    suggestions = _suggestions(state, shelf)

    def describe(form: type[Form]) -> dict[str, Any]:
        terms = [
            term.to_json() | {"suggestions": suggestions.get(term.about.suggest or "", [])}
            for term in terms_of(form)
        ]
        return {"name": form.key, "title": form.title, "help": form.summary(), "terms": terms}

    return {
        "games": [describe(game) | {"uses": list(game.uses)} for game in GAMES.values()],
        "edits": [describe(edit) for edit in EDITS.values()],
    }


def _suggestions(state: State, shelf: Shelf) -> dict[str, list[str]]:
    spells: list[str] = []
    with suppress(LibraryError):  # a cast reports the mistake; the other games need not wait on it
        spells = [spell.name for spell in shelf.spells()]
    sheets = state.characters.values()
    lists: dict[str, Iterable[str]] = {
        "characters": state.characters,
        "spells": [*spells, *state.spells],
        "saved": state.spells,
        "oracles": shelf.oracle_files(),
        "clocks": state.clocks,
        "banes": MEANINGS,
        "elements": ELEMENTS,
        "bound": [*state.elements, *state.pools],
        "conditions": [name for sheet in sheets for name in sheet.conditions],
        "abilities": [name for sheet in sheets for name in sheet.abilities],
        "items": [item.name for sheet in sheets for item in sheet.inventory],
    }
    return {kind: list(dict.fromkeys(names)) for kind, names in lists.items()}
