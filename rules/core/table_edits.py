"""Hand edits of what the whole table shares."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar

from dicelens.names import find
from dicelens.rules.core.bindings import Bindings, parse_bindings
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.sheet_edits import Edit
from dicelens.rules.core.state import Chain, Clock, State, put
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import own_spelling, pick
from dicelens.rules.games.dad6.banes import bane_named
from dicelens.rules.games.dcc import CHAIN, NET
from dicelens.rules.games.glasspunk.cast import SUBSETS
from dicelens.rules.games.glasspunk.scene import change_scene
from dicelens.rules.games.glasspunk.spells import parse_recipe, spell_name
from dicelens.rules.games.storyteller.action import LIFT_LIMITED, POSITION_DICE
from dicelens.rules.games.storyteller.conditions import clock_named, tick

_CLOCK = About("The clock's name.", suggest="clocks")
_USUAL_CLOCK = 4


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
class SetBane(Edit):
    """Put a bane in play (Do Anything D6), or take it out with 0 steps."""

    key: ClassVar[str] = "set-bane"
    title: ClassVar[str] = "Set a bane"
    command: ClassVar[str] = "bane set"
    example: ClassVar[str] = '"Enemies close in" --steps 2'

    name: Annotated[str, About("The bane's name, or its face.", suggest="banes")]
    _: KW_ONLY
    steps: Annotated[int, About("How far it has advanced.", 0, 999)] = 1

    def apply(self, state: State) -> State:
        return replace(state, banes=put(state.banes, bane_named(self.name), self.steps or None))


@dataclass(frozen=True, slots=True)
class SetClock(Edit):
    """Start a clock (D6 Storyteller), or set one by hand."""

    key: ClassVar[str] = "set-clock"
    title: ClassVar[str] = "Set a clock"
    command: ClassVar[str] = "clock set"
    example: ClassVar[str] = '"Guards arrive" --size 4'

    name: Annotated[str, _CLOCK]
    _: KW_ONLY
    size: Annotated[int | None, About("Where it starts: a new one at 4.", 3, 8)] = None
    left: Annotated[int | None, About("Steps left: all of them, if left out.", 0, 8)] = None

    def apply(self, state: State) -> State:
        name = own_spelling("clock", self.name, state.clocks)
        size = self.size or state.clocks.get(name, Clock(0, _USUAL_CLOCK)).size
        left = size if self.left is None else self.left
        if left > size:
            raise RuleError(f"A clock of {size} cannot have {left} steps left. Give a larger size.")
        return replace(state, clocks=put(state.clocks, name, Clock(left, size)))


@dataclass(frozen=True, slots=True)
class TickClock(Edit):
    """Move a clock one step, as when the players pass up a chance to intervene."""

    key: ClassVar[str] = "tick-clock"
    title: ClassVar[str] = "Move a clock"
    command: ClassVar[str] = "clock tick"
    example: ClassVar[str] = '"Guards arrive"'

    name: Annotated[str, _CLOCK]

    def apply(self, state: State) -> State:
        after, words = tick(state, clock_named(state, self.name))
        if after == state:
            raise RuleError(f"{words} Set it again, or remove it.")
        return after


@dataclass(frozen=True, slots=True)
class RemoveClock(Edit):
    """Remove a clock."""

    key: ClassVar[str] = "remove-clock"
    title: ClassVar[str] = "Remove a clock"
    command: ClassVar[str] = "clock remove"
    example: ClassVar[str] = '"Guards arrive"'

    name: Annotated[str, _CLOCK]

    def apply(self, state: State) -> State:
        return replace(state, clocks=put(state.clocks, clock_named(state, self.name), None))


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeSettings(Edit):
    """Change the rulings that this campaign plays by."""

    key: ClassVar[str] = "settings"
    title: ClassVar[str] = "Table settings"
    command: ClassVar[str] = "campaign set"
    example: ClassVar[str] = "--chain extended --subsets"

    subsets: Annotated[bool | None, SUBSETS] = None
    position_dice: Annotated[bool | None, POSITION_DICE] = None
    lift_limited: Annotated[bool | None, LIFT_LIMITED] = None
    chain: Annotated[Chain | None, CHAIN] = None
    net: Annotated[bool | None, NET] = None

    def apply(self, state: State) -> State:
        given = {name: value for name, value in self.to_json().items() if value is not None}
        return replace(state, settings=replace(state.settings, **given))


@dataclass(frozen=True, slots=True)
class Bind(Edit):
    """Bind colours to elements, pools or characters for the whole campaign."""

    key: ClassVar[str] = "bind"
    title: ClassVar[str] = "Bind colours"
    command: ClassVar[str] = "campaign bind"
    example: ClassVar[str] = "orange=fiery red=Ada"

    bindings: Annotated[Sequence[str], About("COLOUR=ELEMENT, COLOUR=POOL or COLOUR=CHARACTER.")]

    def apply(self, state: State) -> State:
        targets = parse_bindings(self.bindings)
        bound = Bindings(state.elements, state.pools).bind(targets, state.characters)
        return replace(state, elements=bound.elements, pools=bound.pools)


@dataclass(frozen=True, slots=True)
class Unbind(Edit):
    """Free a colour of its bindings."""

    key: ClassVar[str] = "unbind"
    title: ClassVar[str] = "Unbind a colour"
    command: ClassVar[str] = "campaign unbind"
    example: ClassVar[str] = "orange"

    colour: Annotated[str, About("The colour.", suggest="bound")]

    def apply(self, state: State) -> State:
        name = pick("bound colour", self.colour, {**state.elements, **state.pools})
        elements = put(state.elements, find(name, state.elements) or name, None)
        pools = put(state.pools, find(name, state.pools) or name, None)
        return replace(state, elements=elements, pools=pools)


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
