"""Glasspunk's elements and recipes. An element goes by the name of its own colour."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dicelens.names import find, fold
from dicelens.rules.core.dice import parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import new_name, pick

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
_CHOICE_WORDS = ("tilt", "cast", "surge", "cancel")

Recipe = Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Spell:
    """A number for each of some elements. `book` is where it is written."""

    name: str
    recipe: Recipe
    text: str = ""
    book: str = ""


def element(typed: str) -> str:
    """The element that `red`, `fiery` or `fire` stands for."""
    return ELEMENT_NAMES[pick("element", typed, ELEMENT_NAMES)]


def element_or_none(typed: str) -> str | None:
    """As `element`, where anything else is no error."""
    name = find(typed, ELEMENT_NAMES)
    return ELEMENT_NAMES[name] if name else None


def make_recipe(numbers: Iterable[tuple[str, int]]) -> Recipe:
    """A checked recipe: at least one element, each once, each with a face of a d6."""
    recipe: dict[str, int] = {}
    for typed, number in numbers:
        colour = element(typed)
        if colour in recipe:
            raise RuleError(f"The recipe names {describe(colour)} twice. Keep one number.")
        if not 1 <= number <= 6:
            raise RuleError(f"The recipe asks for {colour} {number}. Give 1 to 6.")
        recipe[colour] = number
    if not recipe:
        raise RuleError("The recipe is empty. Give a number for at least one element.")
    return recipe


def looks_like_recipe(typed: str) -> bool:
    """Whether this is written as `red=3,white=4`, or as results print it: `red 3, white 4`."""
    start = re.match(r"\s*(\w+)[\s:]+\d", typed)
    return "=" in typed or bool(start and element_or_none(start[1]))


def parse_recipe(typed: str) -> Recipe:
    """A recipe typed as `red=3,white=4`."""
    dice = parse_dice(typed)
    if not all(die.colour for die in dice):
        raise RuleError(f'A number in "{typed}" has no element. Write it as red=3,white=4.')
    return make_recipe((die.colour or "", die.value) for die in dice)


def spell_name(typed: str) -> str:
    """A name for a new spell, which must not be mistaken for a recipe or a choice."""
    name = new_name("spell", typed)
    if "=" in name or fold(name) in _CHOICE_WORDS:
        raise RuleError(f'"{name}" would be read as a recipe or a choice. Choose another name.')
    return name


def describe(colour: str) -> str:
    """`red (fiery)`."""
    return f"{colour} ({ELEMENTS[colour]})"


def recipe_words(recipe: Recipe) -> str:
    """`red 4, white 4`."""
    return ", ".join(f"{colour} {number}" for colour, number in recipe.items())
