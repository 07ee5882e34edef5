"""Glasspunk's elemental spells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from dicelens.names import find, fold
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.elements import ELEMENTS, Recipe, describe, recipe_words
from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds, percent
from dicelens.rules.core.outcome import Choice, Outcome
from dicelens.rules.core.state import DEFAULT_MAGIC, MOST_MAGIC
from dicelens.rules.core.table_edits import SUBSETS
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import counted, joined
from dicelens.rules.games.glasspunk.scene import Sources, sources
from dicelens.rules.games.glasspunk.spells import (
    Spell,
    known_spells,
    looks_like_recipe,
    parse_recipe,
    spell_named,
    world_spells,
)
from dicelens.rules.games.glasspunk.tilt_cost import (
    LEAST_THAT_COSTS_TO_CANCEL,
    cancel_cost,
    tilt_cost,
    tilt_odds,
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
        str | None,
        About(
            "A spell's name, or a recipe such as red=3,white=4. With none: what is in reach.",
            suggest="spells",
            preset=True,
            everyday=True,
        ),
    ] = None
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

    @classmethod
    def suggestions(cls, at: Situation) -> Mapping[str, Iterable[str]]:
        return {
            "spells": [spell.name for spell in known_spells(at).values()],
            "saved": at.state.spells,
            "learnt": [name for each in at.state.characters.values() for name in each.spells or ()],
        }

    def plan(self, at: Situation) -> Plan:
        if (spell := self._spell(at)) is None:
            at_hand = [each for each in ELEMENTS if not self._sources([each], at, False).lacking]
            needs = tuple(Need(colour, 0, open=True) for colour in at_hand)
            pick_up = "Pick up one die for each element that you call on."
            return Plan(pick_up, needs, (self._magic(at)[1],), match="element")
        dice = joined(describe(colour, at.any_of(colour)) for colour in spell.recipe)
        steps = self._steps(spell, self._sources(spell.recipe, at), at)
        needs = tuple(map(Need, spell.recipe))
        return Plan(f"Pick up one die of each: {dice}.", needs, steps, match="element")

    def odds(self, at: Situation) -> Odds:
        if (spell := self._spell(at)) is None:
            raise NoOdds("The odds depend on the spell. Name one, or see: dicelens spells list")
        penalties = self._sources(spell.recipe, at).penalties
        return tilt_odds(spell.recipe, penalties, self._magic(at)[0])

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        spell, magic = self._spell(at), self._magic(at)[0]
        elements = spell.recipe if spell else [str(die.role) for die in dice]
        thrown = dict(zip(elements, dice, strict=True))
        drawn = self._sources(thrown, at)
        results = {colour: die.value - drawn.penalties[colour] for colour, die in thrown.items()}
        steps = list(self._steps(spell, drawn, at))
        for colour, die in thrown.items():
            steps.append(_working(colour, die, results[colour], spell, at))
        spells = self._spells_of(results, at)
        aimed = spell or next(iter(spells), None)
        cost = tilt_cost(aimed.recipe, results) if aimed else None
        name = "exact" if cost == 0 else "tiltable" if cost and cost <= magic else "out-of-reach"
        if spell:
            news = {"exact": "an exact match", "tiltable": f"tilt for {cost} Magic"}
            headline = f"{spell.name}: {news.get(name, 'out of reach')}"
            steps.append(
                f"Tilting costs {cost} of {magic} Magic." if cost else "No tilt is needed."
            )
        else:
            reach = [each for each in spells if tilt_cost(each.recipe, results) <= magic]
            headline = f"{_own_words(results, at).capitalize()}: {_in_reach(reach, cost)}"
            if not spells:
                steps.append(
                    "No spell uses just these elements. Subsets would offer those of fewer."
                )
        cancel = cancel_cost(results)
        high = f"{counted(cancel, 'result')} of {LEAST_THAT_COSTS_TO_CANCEL} or more"
        steps.append(f"Cancelling costs {cancel}, for {high}.")
        details = {
            "spell": aimed and aimed.name,
            "recipe": aimed and dict(aimed.recipe),
            "results": results,
            "magic": magic,
            "cost": cost,
            "cancel_cost": cancel,
        }
        rolled = Outcome(name, headline, tuple(steps), drawn.after, details)
        return _with_options(rolled, spell, spells, at)

    def _spell(self, at: Situation) -> Spell | None:
        if self.spell is None:
            return None
        known = {} if "=" in self.spell else known_spells(at)
        if looks_like_recipe(self.spell) and fold(self.spell) not in known:
            recipe = parse_recipe(self.spell)
            return Spell(recipe_words(recipe), recipe)
        if not any(name.startswith(fold(self.spell)) for name in known):
            other = spell_named(self.spell, world_spells(at))
            raise RuleError(
                f"{at.actor} does not know {other.name}. "
                f'Teach it with: dicelens spells learn "{at.actor}" "{other.name}"'
            )
        return spell_named(self.spell, known)

    def _spells_of(self, results: Recipe, at: Situation) -> list[Spell]:
        """The known spells that the elements rolled can be tilted to, the cheapest first."""
        subsets = at.state.settings.subsets if self.subsets is None else self.subsets
        fits = results.keys().__ge__ if subsets else results.keys().__eq__
        spells = [spell for spell in known_spells(at).values() if fits(spell.recipe.keys())]
        return sorted(spells, key=lambda each: (tilt_cost(each.recipe, results), -len(each.recipe)))

    def _sources(self, elements: Iterable[str], at: Situation, strict: bool = True) -> Sources:
        return sources(list(elements), at, self.scarce, self.absent, self.supply, strict=strict)

    def _steps(self, spell: Spell | None, drawn: Sources, at: Situation) -> tuple[str, ...]:
        steps = (self._magic(at)[1], *drawn.steps)
        if spell and spell.book:
            return (f"{spell.name} needs {_own_words(spell.recipe, at)}.", *steps)
        return steps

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


def spell_chances(terms: Mapping[str, object], at: Situation) -> list[SpellChance]:
    """Every known spell under a cast's terms, the likeliest first and the forbidden last."""
    cast = Cast.from_json({name: each for name, each in terms.items() if not find(name, ["spell"])})
    magic, chances = cast._magic(at)[0], []
    drawn: dict[tuple[str, ...], Sources] = {}
    for spell in known_spells(at).values():
        if (elements := tuple(spell.recipe)) not in drawn:
            drawn[elements] = cast._sources(elements, at, False)
        if lacking := drawn[elements].lacking:
            chances.append(SpellChance(spell, magic, None, lacking))
        else:
            success = tilt_odds(spell.recipe, drawn[elements].penalties, magic).details["success"]
            chances.append(SpellChance(spell, magic, success))
    return sorted(chances, key=lambda each: 1 if each.success is None else -float(each.success))


def _own_words(recipe: Recipe, at: Situation) -> str:
    return recipe_words({at.called(colour): number for colour, number in recipe.items()})


def _in_reach(spells: Sequence[Spell], least_cost: int | None) -> str:
    if least_cost == 0:
        return f"an exact match for {spells[0].name}"
    return f"{counted(len(spells), 'spell')} in reach" if spells else "no spell in reach"


def _working(colour: str, die: RolledDie, result: int, spell: Spell | None, at: Situation) -> str:
    called = at.called(colour)
    stand_in = f" on the {die.colour} die" if die.colour not in (None, colour, called) else ""
    penalty = f", less {die.value - result} is {result}" if result != die.value else ""
    shows = f"{describe(colour, called).capitalize()} shows {die.value}{stand_in}{penalty}"
    if spell is None:
        return f"{shows}."
    wanted = spell.recipe[colour]
    gap = f"{abs(result - wanted)} {'over' if result > wanted else 'short of'} {wanted}"
    return f"{shows}: {'as needed' if result == wanted else gap}."


def _with_options(
    rolled: Outcome, spell: Spell | None, spells: Sequence[Spell], at: Situation
) -> Outcome:
    results, magic = rolled.details["results"], rolled.details["magic"]
    others = [other for other in spells if spell is None or other.name != spell.name]
    options = [_casting(rolled, at, spell, "tilt", ("cast", spell.name))] if spell else []
    options += [_casting(rolled, at, other, other.name) for other in others]
    if all(each.recipe != results for each in (spell, *others) if each):
        label = f"Let it surge as rolled ({_own_words(results, at)}), for free"
        options.append(Choice("surge", label, partial(_surge, rolled, at), 0))
    cost = rolled.details["cancel_cost"]
    headline = f"{spell.name if spell else 'The casting'} is cancelled"
    cancelled = partial(_pay, rolled, at, cost, headline, None)
    options.append(Choice("cancel", f"Cancel {_for(cost)}", cancelled, cost))
    refusals = {
        name: f'"{name}" costs {option.cost} Magic, and there is only {magic}.'
        for option in options
        for name in (option.key, *option.aliases)
    }
    payable = [option for option in options if (option.cost or 0) <= magic]
    default = options[0].key if rolled.name == "exact" else None
    return replace(rolled.offer(payable, default), refusals=refusals)


def _for(cost: int) -> str:
    return f"for {cost} Magic" if cost else "for free"


def _casting(
    rolled: Outcome, at: Situation, spell: Spell, key: str, aliases: tuple[str, ...] = ()
) -> Choice:
    cost = tilt_cost(spell.recipe, rolled.details["results"])
    recipe = f" ({_own_words(spell.recipe, at)})" if spell.book else ""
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


def _surge(rolled: Outcome, at: Situation) -> Outcome:
    results = rolled.details["results"]
    return rolled.then(
        "The roll matches no spell: the referee narrates it. It can be saved as a spell.",
        headline=f"A surge of {_own_words(results, at)}",
        after=replace(rolled.after, last_surge=results),
        details={**rolled.details, "cast": None, "spent": 0},
    )
