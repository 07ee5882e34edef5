"""The spellbook and oracle formats."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from dicelens.names import find, fold
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import new_name
from dicelens.rules.games.glasspunk.spells import Spell, make_recipe, parse_recipe, spell_name
from dicelens.rules.games.oracle import OracleSheet, Prompt
from dicelens.table.library.toml_file import checked, entry, load


class TomlTable(BaseModel):
    """A table of a player's file. Its fields' descriptions say how each is written."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)


class _Book(TomlTable):
    name: str = Field("", description='Write it in quotes: name = "My spells".')
    spell: list[Any] = Field([], description="Begin each spell with a line [[spell]].")


class _Spell(TomlTable):
    name: str = Field(description='Write it in quotes: name = "Blast of flame".')
    recipe: dict[str, StrictInt] | str = Field(
        description="Write it with whole numbers: recipe = { red = 4, white = 4 }."
    )
    text: str = Field("", description='Write it in quotes: text = "What it does."')


class _Oracle(TomlTable):
    name: str = Field("", description='Write it in quotes: name = "My oracle".')
    text: str = Field("", description='Write it in quotes: text = "What it is for."')
    die: list[Any] = Field(min_length=1, description="Begin each colour with a line [[die]].")


class _Die(TomlTable):
    colour: str = Field(description='Write it in quotes: colour = "red".')
    question: str = Field(min_length=1, description='Write it in quotes: question = "Who?"')
    answers: list[str] = Field(description='Write six in a list: answers = ["a", "b", ...].')


def read_spellbook(path: Path) -> dict[str, Spell]:
    """The spells of one file by their folded names, in its order."""
    with entry(path, "at the top"):
        book = checked(_Book, load(path))
    spells: dict[str, Spell] = {}
    for number, table in enumerate(book.spell, start=1):
        with entry(path, label("spell", number, table, "name")):
            written = checked(_Spell, table)
            name, recipe = spell_name(written.name), written.recipe
            if fold(name) in spells:
                raise RuleError("An earlier spell has that name. Rename one of them.")
            numbers = (
                parse_recipe(recipe) if isinstance(recipe, str) else make_recipe(recipe.items())
            )
            spells[fold(name)] = Spell(name, numbers, written.text, book.name or path.stem)
    return spells


def read_oracle(path: Path) -> OracleSheet:
    """One oracle, with its colours in the file's order."""
    with entry(path, "at the top"):
        oracle = checked(_Oracle, load(path))
    prompts: dict[str, Prompt] = {}
    for number, table in enumerate(oracle.die, start=1):
        with entry(path, label("die", number, table, "colour")):
            die = checked(_Die, table)
            colour = new_name("colour", die.colour.rstrip("."))
            if find(colour, prompts):
                raise RuleError("An earlier die has that colour. Give each colour one question.")
            if len(die.answers) != 6 or not all(die.answers):
                given = sum(map(bool, die.answers))
                raise RuleError(f"It has {given} answers. Give exactly six, one for each face.")
            prompts[colour] = Prompt(die.question, tuple(die.answers))
    return OracleSheet(oracle.name or path.stem, prompts, oracle.text)


def label(kind: str, number: int, table: object, key: str) -> str:
    """Names one of a list of tables: `spell 2 ("Mire")`."""
    name = table.get(key) if isinstance(table, dict) else None
    return f'{kind} {number} ("{name}")' if name else f"{kind} {number}"
