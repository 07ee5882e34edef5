"""The elements that colours, items and scenes may hold. Each goes by the name of its own colour."""

from collections.abc import Mapping

from dicelens.names import find
from dicelens.rules.core.words import pick

ELEMENTS = {
    "red": "fiery",
    "white": "airy",
    "blue": "aqueous",
    "black": "tellurian",
    "green": "living",
    "purple": "holy",
}
_PLAIN_WORDS = {"fire": "red", "air": "white", "water": "blue", "earth": "black", "life": "green"}
ELEMENT_NAMES = (
    {colour: colour for colour in ELEMENTS}
    | {name: colour for colour, name in ELEMENTS.items()}
    | _PLAIN_WORDS
)

Recipe = Mapping[str, int]


def element(typed: str) -> str:
    """The element that `red`, `fiery` or `fire` stands for."""
    return ELEMENT_NAMES[pick("element", typed, ELEMENT_NAMES)]


def element_or_none(typed: str) -> str | None:
    """As `element`, where anything else is no error."""
    name = find(typed, ELEMENT_NAMES)
    return ELEMENT_NAMES[name] if name else None


def describe(colour: str, called: str | None = None) -> str:
    """`red (fiery)`, or `ember (fiery)` where the player's die is `called` that."""
    return f"{called or colour} ({ELEMENTS[colour]})"


def recipe_words(recipe: Recipe) -> str:
    """`red 4, white 4`."""
    return ", ".join(f"{colour} {number}" for colour, number in recipe.items())
