"""Glasspunk's elemental spells."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from dicelens.names import find, fold
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds, percent
from dicelens.rules.core.outcome import Choice, Outcome
from dicelens.rules.core.state import DEFAULT_MAGIC
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import counted, joined, pick
from dicelens.rules.games.glasspunk.scene import Sources, sources
from dicelens.rules.games.glasspunk.spells import (
    Recipe,
    Spell,
    describe,
    looks_like_recipe,
    parse_recipe,
    recipe_words,
)

MOST_MAGIC = 999
SUBSETS = About(
    "Offer spells that use only some of the elements rolled.",
    label="Offer spells of fewer elements",
)


@dataclass(frozen=True, slots=True)
class Cast(Game):
    """Cast a Glasspunk spell: one die for each element, and 1 Magic to tilt a die by one."""

    key: ClassVar[str] = "cast"
    title: ClassVar[str] = "Glasspunk spell"
    example: ClassVar[str] = '"Blast of flame" --dice red=6,white=3 --magic 4'
    own_command: ClassVar[bool] = True
    uses: ClassVar[tuple[str, ...]] = ("magic", "max_magic", "inventory", "spells", "scene")

    spell: Annotated[
        str,
        About(
            "A spell's name, or a recipe such as red=3,white=4.", suggest="spells", everyday=True
        ),
    ]
    _: KW_ONLY
    magic: Annotated[
        int | None,
        About("Magic in hand: 6, or the character's, if left out.", 0, MOST_MAGIC, lasts="roller"),
    ] = None
    scarce: Annotated[
        Sequence[str],
        About("A scarce element: blue, or blue=2 for a penalty other than 3.", suggest="elements"),
    ] = ()
    absent: Annotated[Sequence[str], About("An absent element.", suggest="elements")] = ()
    supply: Annotated[
        Sequence[str],
        About(
            "An element, or an item, to take from inventory.",
            suggest="items",
            lasts="roll",
            label="Supply from inventory",
            everyday=True,
        ),
    ] = ()
    subsets: Annotated[bool | None, SUBSETS] = None

    def plan(self, at: Situation) -> Plan:
        spell, drawn = self._spell_and_sources(at)
        steps = (self._magic(at)[1], *drawn.steps)
        if spell.book:
            steps = (f"{spell.name} needs {recipe_words(spell.recipe)}.", *steps)
        pick_up = f"Pick up one die of each: {joined(map(describe, spell.recipe))}."
        return Plan(pick_up, tuple(map(Need, spell.recipe)), steps, match="element")

    def odds(self, at: Situation) -> Odds:
        spell, drawn = self._spell_and_sources(at)
        return _price(spell.recipe, drawn.penalties, self._magic(at)[0])

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        spell, drawn = self._spell_and_sources(at)
        magic = self._magic(at)[0]
        steps, results = list(self.plan(at).steps), {}
        for (colour, wanted), die in zip(spell.recipe.items(), dice, strict=True):
            results[colour] = die.value - drawn.penalties[colour]
            steps.append(_working(colour, die, results[colour], wanted))
        cost = _tilt(spell.recipe, results)
        cancel_cost = sum(result >= 4 for result in results.values())
        if cost == 0:
            name, headline = "exact", f"{spell.name}: an exact match"
        elif cost <= magic:
            name, headline = "tiltable", f"{spell.name}: tilt for {cost} Magic"
        else:
            name, headline = "out-of-reach", f"{spell.name}: out of reach"
        steps.append(f"Tilting costs {cost} of {magic} Magic." if cost else "No tilt is needed.")
        steps.append(
            f"Cancelling costs {cancel_cost}, for {counted(cancel_cost, 'result')} of 4 or more."
        )
        details = {
            "spell": spell.name,
            "recipe": dict(spell.recipe),
            "results": results,
            "magic": magic,
            "cost": cost,
            "cancel_cost": cancel_cost,
        }
        rolled = Outcome(name, headline, tuple(steps), drawn.after, details)
        return self._with_options(rolled, spell, at)

    def _with_options(self, rolled: Outcome, spell: Spell, at: Situation) -> Outcome:
        results, magic = rolled.details["results"], rolled.details["magic"]
        subsets = at.state.settings.subsets if self.subsets is None else self.subsets
        others = [
            other
            for other in known_spells(at)
            if other.name != spell.name
            and (
                set(other.recipe) <= set(results) if subsets else set(other.recipe) == set(results)
            )
        ]
        others.sort(key=lambda other: (_tilt(other.recipe, results), -len(other.recipe)))
        options = [_casting(rolled, at, spell, "tilt", ("cast", spell.name))]
        options += [_casting(rolled, at, other, other.name) for other in others]
        if all(each.recipe != results for each in (spell, *others)):
            label = f"Let it surge as rolled ({recipe_words(results)}), for free"
            options.append(Choice("surge", label, partial(_surge, rolled), 0))
        cost = rolled.details["cancel_cost"]
        cancelled = partial(_pay, rolled, at, cost, f"{spell.name} is cancelled", None)
        options.append(Choice("cancel", f"Cancel {_for(cost)}", cancelled, cost))
        refusals = {
            name: f'"{name}" costs {option.cost} Magic, and there is only {magic}.'
            for option in options
            for name in (option.key, *option.aliases)
        }
        payable = [option for option in options if (option.cost or 0) <= magic]
        default = "tilt" if rolled.name == "exact" else None
        return replace(rolled.offer(payable, default), refusals=refusals)

    def _spell_and_sources(self, at: Situation) -> tuple[Spell, Sources]:
        book = {} if "=" in self.spell else {spell.name: spell for spell in known_spells(at)}
        if looks_like_recipe(self.spell) and not find(self.spell, book):
            recipe = parse_recipe(self.spell)
            spell = Spell(recipe_words(recipe), recipe)
        else:
            spell = book[pick("spell", self.spell, book, "List them with: dicelens spells list")]
        return spell, sources(spell.recipe, at, self.scarce, self.absent, self.supply)

    def _magic(self, at: Situation) -> tuple[int, str]:
        if at.sheet is None:
            if self.magic is None:
                return DEFAULT_MAGIC, f"Magic in hand: {DEFAULT_MAGIC}, the default."
            return self.magic, f"Magic in hand: {self.magic}."
        if self.magic is None or self.magic == at.sheet.magic:
            return at.sheet.magic, f"{at.actor} has {at.sheet.magic} Magic."
        if self.magic > at.sheet.magic:
            raise RuleError(
                f"{at.actor} has only {at.sheet.magic} Magic. "
                "Leave the Magic out, rest, or set it on the character's sheet."
            )
        return self.magic, f"{at.actor} has {at.sheet.magic} Magic, and risks {self.magic}."


@dataclass(frozen=True, slots=True)
class SpellChance:
    """A spell with its chance for so much Magic, or None and `why` the scene forbids it."""

    spell: Spell
    magic: int
    success: Fraction | None
    why: str = ""

    def to_json(self) -> dict[str, Any]:
        """The line that `dicelens spells list --json` prints."""
        return {
            "name": self.spell.name,
            "recipe": dict(self.spell.recipe),
            "text": self.spell.text,
            "book": self.spell.book,
            "magic": self.magic,
            "allowed": self.success is not None,
            "why": self.why,
            "success": None if self.success is None else str(self.success),
            "percent": None if self.success is None else percent(self.success),
        }


def known_spells(at: Situation) -> list[Spell]:
    """The spellbooks' spells, and those saved in the campaign, which hide any of the same name."""
    spells = {fold(spell.name): spell for spell in at.library.spells()}
    for name, recipe in at.state.spells.items():
        spells[fold(name)] = Spell(name, recipe, book="this campaign")
    return list(spells.values())


def spell_chances(terms: Mapping[str, object], at: Situation) -> list[SpellChance]:
    """Every known spell under a cast's terms, the likeliest first and the forbidden last."""
    others = {name: value for name, value in terms.items() if not find(name, ["spell"])}
    cast = Cast.from_json({**others, "spell": "any"})
    magic, chances = cast._magic(at)[0], []
    for spell in known_spells(at):
        drawn = sources(spell.recipe, at, cast.scarce, cast.absent, cast.supply, strict=False)
        if drawn.lacking:
            chances.append(SpellChance(spell, magic, None, drawn.lacking))
        else:
            success = _price(spell.recipe, drawn.penalties, magic).details["success"]
            chances.append(SpellChance(spell, magic, success))
    return sorted(chances, key=lambda each: 1 if each.success is None else -each.success)


def _price(recipe: Recipe, penalties: Mapping[str, int], magic: int) -> Odds:
    ways = Counter({0: 1})
    for colour, wanted in recipe.items():
        further: Counter[int] = Counter()
        for cost, count in ways.items():
            for face in range(1, 7):
                further[cost + abs(face - penalties[colour] - wanted)] += count
        ways = further
    exact = Fraction(ways[0], ways.total())
    success = Fraction(sum(n for cost, n in ways.items() if cost <= magic), ways.total())
    chances = {"exact": exact, "tiltable": success - exact, "out-of-reach": 1 - success}
    return Odds(chances, {"success": success, "magic": magic})


def _tilt(recipe: Recipe, results: Recipe) -> int:
    return sum(abs(results[colour] - wanted) for colour, wanted in recipe.items())


def _working(colour: str, die: RolledDie, result: int, wanted: int) -> str:
    stand_in = f" on the {die.colour} die" if die.colour not in (None, colour) else ""
    penalty = f", less {die.value - result} is {result}" if result != die.value else ""
    gap = f"{abs(result - wanted)} {'over' if result > wanted else 'short of'} {wanted}"
    verdict = "as needed" if result == wanted else gap
    return f"{describe(colour).capitalize()} shows {die.value}{stand_in}{penalty}: {verdict}."


def _for(cost: int) -> str:
    return f"for {cost} Magic" if cost else "for free"


def _casting(
    rolled: Outcome, at: Situation, spell: Spell, key: str, aliases: tuple[str, ...] = ()
) -> Choice:
    cost = _tilt(spell.recipe, rolled.details["results"])
    recipe = f" ({recipe_words(spell.recipe)})" if spell.book else ""
    label = f"{'Tilt to' if cost else 'Cast'} {spell.name}{recipe} {_for(cost)}"
    paid = partial(_pay, rolled, at, cost, f"{spell.name} is cast", spell)
    # To cast what was rolled is to cast this spell, if that is what was rolled.
    as_rolled = ("surge",) if spell.recipe == rolled.details["results"] else ()
    return Choice(key, label, paid, cost, (*aliases, *as_rolled))


def _pay(rolled: Outcome, at: Situation, cost: int, headline: str, spell: Spell | None) -> Outcome:
    left = (at.sheet.magic if at.sheet else rolled.details["magic"]) - cost
    return rolled.then(
        f"{headline} {_for(cost)}, which leaves {left}{'' if cost else ' Magic'}.",
        *([spell.text] if spell and spell.text else []),
        headline=headline,
        after=rolled.after.with_sheet(at.actor, magic=left),
        details={**rolled.details, "cast": spell.name if spell else None, "spent": cost},
    )


def _surge(rolled: Outcome) -> Outcome:
    results = rolled.details["results"]
    return rolled.then(
        "The roll matches no spell: the referee narrates it. It can be saved as a spell.",
        headline=f"A surge of {recipe_words(results)}",
        after=replace(rolled.after, last_surge=results),
        details={**rolled.details, "cast": None, "spent": 0},
    )
