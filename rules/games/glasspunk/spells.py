"""Glasspunk's spells: their recipes, and which of them a caster knows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dicelens.names import fold
from dicelens.rules.core.dice import parse_dice
from dicelens.rules.core.elements import Recipe, describe, element, element_or_none
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Situation
from dicelens.rules.core.words import new_name, pick_by_start

_CHOICE_WORDS = ("tilt", "cast", "surge", "cancel")


@dataclass(frozen=True, slots=True)
class Spell:
    """A number for each of some elements. `book` is where it is written."""

    name: str
    recipe: Recipe
    text: str = ""
    book: str = ""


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
    if not all(die.colour and die.sides == 6 for die in dice):
        raise RuleError(f'A number in "{typed}" has no element. Write it as red=3,white=4.')
    return make_recipe((die.colour or "", die.value) for die in dice)


def spell_name(typed: str) -> str:
    """A name for a new spell, which must not be mistaken for a recipe or a choice."""
    name = new_name("spell", typed)
    if "=" in name or fold(name) in _CHOICE_WORDS:
        raise RuleError(f'"{name}" would be read as a recipe or a choice. Choose another name.')
    return name


def world_spells(at: Situation) -> dict[str, Spell]:
    """The books' spells and the campaign's own, which hide their namesakes, by folded name."""
    spells = dict(at.library.spells(starter=at.state.settings.starter_book))
    for name, recipe in at.state.spells.items():
        spells[fold(name)] = Spell(name, recipe, book="this campaign")
    return spells


def known_spells(at: Situation) -> dict[str, Spell]:
    """Those of `world_spells` that the actor knows: all, unless their sheet lists some."""
    spells = world_spells(at)
    if at.sheet is None or at.sheet.spells is None:
        return spells
    return {key: spells[key] for key in map(fold, at.sheet.spells) if key in spells}


def spell_named(typed: str, spells: dict[str, Spell]) -> Spell:
    """The spell with that name, or the only one whose name starts so."""
    if (spell := spells.get(fold(typed))) is not None:
        return spell
    names = (spell.name for spell in spells.values())
    return spells[
        fold(pick_by_start("spell", typed, names, "List them with: dicelens spells list"))
    ]
