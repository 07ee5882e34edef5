"""Glasspunk's hand edits: resting, the scene, and the spells of a campaign or a character."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

from dicelens.names import find
from dicelens.rules.core.edits import WHO, Edit
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Situation
from dicelens.rules.core.state import State, put
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import pick, pick_by_start
from dicelens.rules.games.glasspunk.scene import change_scene
from dicelens.rules.games.glasspunk.spells import (
    parse_recipe,
    spell_name,
    spell_named,
    world_spells,
)


@dataclass(frozen=True, slots=True)
class Rest(Edit):
    """Rest, which refills Magic."""

    key: ClassVar[str] = "rest"
    title: ClassVar[str] = "Rest"
    command: ClassVar[str] = "character rest"
    example: ClassVar[str] = "Ada"

    name: Annotated[
        str | None, About("Who rests: everyone, if left out.", suggest="characters")
    ] = None

    def apply(self, state: State) -> State:
        for name in [state.named(self.name)] if self.name else list(state.characters):
            state = state.with_sheet(name, magic=state.characters[name].max_magic)
        return state


@dataclass(frozen=True, slots=True, kw_only=True)
class SetScene(Edit):
    """Say which elements the scene makes available, scarce or absent (Glasspunk)."""

    key: ClassVar[str] = "set-scene"
    title: ClassVar[str] = "Set the scene"
    command: ClassVar[str] = "scene set"
    example: ClassVar[str] = "--new --scarce blue --absent green"

    scarce: Annotated[
        Sequence[str],
        About("An element, or blue=2 for a penalty other than 3.", suggest="elements"),
    ] = ()
    absent: Annotated[Sequence[str], About("An element.", suggest="elements")] = ()
    available: Annotated[Sequence[str], About("An element.", suggest="elements")] = ()
    new: Annotated[bool, About("Start from a scene in which all are available.")] = False

    def apply(self, state: State) -> State:
        scene = {} if self.new else state.scene
        return replace(state, scene=change_scene(scene, self.scarce, self.absent, self.available))


@dataclass(frozen=True, slots=True)
class SaveSpell(Edit):
    """Keep the last surge, or a recipe, as a spell of this campaign."""

    key: ClassVar[str] = "save-spell"
    title: ClassVar[str] = "Save a spell"
    command: ClassVar[str] = "spells save"
    example: ClassVar[str] = '"Ember gust"'

    name: Annotated[str, About("The new spell's name.")]
    recipe: Annotated[str | None, About("Such as red=3,white=4: the last surge, if left out.")] = (
        None
    )

    def apply(self, state: State) -> State:
        recipe = parse_recipe(self.recipe) if self.recipe else state.last_surge
        if recipe is None:
            raise RuleError("No surge has been cast in this campaign. Give the spell's recipe.")
        if taken := find(self.name, state.spells):
            raise RuleError(f"There is already a spell {taken}. Forget it, or choose a new name.")
        return replace(state, spells=put(state.spells, spell_name(self.name), recipe))


@dataclass(frozen=True, slots=True)
class ForgetSpell(Edit):
    """Forget a spell that was saved in this campaign."""

    key: ClassVar[str] = "forget-spell"
    title: ClassVar[str] = "Forget a spell"
    command: ClassVar[str] = "spells forget"
    example: ClassVar[str] = '"Ember gust"'

    name: Annotated[str, About("The spell's name.", suggest="saved")]

    def apply(self, state: State) -> State:
        name = pick("saved spell", self.name, state.spells)
        return replace(state, spells=put(state.spells, name, None))


@dataclass(frozen=True, slots=True)
class LearnSpell(Edit):
    """Teach a character a spell. Once they have learnt any, they are offered only those."""

    key: ClassVar[str] = "learn-spell"
    title: ClassVar[str] = "Learn a spell"
    command: ClassVar[str] = "spells learn"
    example: ClassVar[str] = 'Ada "Blast of flame"'

    character: Annotated[str, WHO]
    spell: Annotated[str, About("The spell's name.", suggest="spells")]

    def looked_up(self, at: Situation) -> Self:
        return replace(self, spell=spell_named(self.spell, world_spells(at)).name)

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        known = state.characters[who].spells or ()
        return state.with_sheet(
            who, spells=known if find(self.spell, known) else (*known, self.spell)
        )


@dataclass(frozen=True, slots=True)
class UnlearnSpell(Edit):
    """Take a spell off those that a character has learnt."""

    key: ClassVar[str] = "unlearn-spell"
    title: ClassVar[str] = "Unlearn a spell"
    command: ClassVar[str] = "spells unlearn"
    example: ClassVar[str] = 'Ada "Blast of flame"'

    character: Annotated[str, WHO]
    spell: Annotated[str, About("The spell's name.", suggest="learnt")]

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        known = state.characters[who].spells or ()
        name = pick_by_start(f"spell that {who} has learnt called", self.spell, known)
        return state.with_sheet(who, spells=tuple(each for each in known if each != name))
