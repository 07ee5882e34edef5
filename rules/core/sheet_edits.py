"""Hand edits of a character's sheet."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar, get_args

from dicelens.names import find
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.state import Approach, Character, Condition, Item, Severity, State, put
from dicelens.rules.core.terms import About, Form, pairs, whole
from dicelens.rules.core.words import joined, new_name, own_spelling, pick
from dicelens.rules.games.dad6.challenge import MOST_BOONS, MOST_LEVEL
from dicelens.rules.games.dcc import MOST_MODIFIER
from dicelens.rules.games.glasspunk.cast import MOST_MAGIC
from dicelens.rules.games.glasspunk.spells import element

_APPROACH_DICE = 8
_WHO = About("The character's name.", suggest="characters")


@dataclass(frozen=True, slots=True)
class Edit(Form, ABC):
    """A change made by hand. `command` and `example` give its place on the command line."""

    command: ClassVar[str]
    example: ClassVar[str]

    @abstractmethod
    def apply(self, state: State) -> State:
        """The state after the edit."""


@dataclass(frozen=True, slots=True)
class SetCharacter(Edit):
    """Set figures on a character's sheet by hand."""

    key: ClassVar[str] = "set-character"
    title: ClassVar[str] = "Edit a character"
    command: ClassVar[str] = "character set"
    example: ClassVar[str] = "Ada --magic 2 --boons 1"

    name: Annotated[str, _WHO]
    _: KW_ONLY
    magic: Annotated[int | None, About("Magic in hand (Glasspunk).", 0, MOST_MAGIC)] = None
    max_magic: Annotated[
        int | None, About("Magic after a rest.", 0, MOST_MAGIC, label="Magic after a rest")
    ] = None
    level: Annotated[int | None, About("Level (Do Anything D6).", 1, MOST_LEVEL)] = None
    boons: Annotated[int | None, About("Boons for the next challenge.", 0, MOST_BOONS)] = None
    force: Annotated[int | None, About("Dice in Force (D6 Storyteller).", 1, 5)] = None
    finesse: Annotated[int | None, About("Dice in Finesse.", 1, 5)] = None
    mind: Annotated[int | None, About("Dice in Mind.", 1, 5)] = None
    presence: Annotated[int | None, About("Dice in Presence.", 1, 5)] = None
    ability: Annotated[Sequence[str], About("An ability's modifier (DCC): agility=1.")] = ()

    def apply(self, state: State) -> State:
        name = state.named(self.name)
        return replace(
            state, characters=put(state.characters, name, self._on(state.characters[name]))
        )

    def _on(self, sheet: Character) -> Character:
        most = sheet.max_magic if self.max_magic is None else self.max_magic
        magic = min(sheet.magic, most) if self.magic is None else self.magic
        if magic > most:
            raise RuleError(f"{magic} Magic overfills a pool of {most}. Raise max-magic as well.")
        abilities = dict(sheet.abilities)
        for name, modifier in pairs(self.ability).items():
            number = whole(name, modifier, -MOST_MODIFIER, MOST_MODIFIER)
            abilities[own_spelling("ability", name, abilities)] = number
        return replace(
            sheet,
            magic=magic,
            max_magic=most,
            level=self.level or sheet.level,
            boons=sheet.boons if self.boons is None else self.boons,
            approaches=self._approaches(sheet),
            abilities=abilities,
        )

    def _approaches(self, sheet: Character) -> dict[str, int]:
        given = (self.force, self.finesse, self.mind, self.presence)
        if not any(given):
            return dict(sheet.approaches)
        spread = {
            name: dice or sheet.approaches.get(name, 1)
            for name, dice in zip(get_args(Approach), given, strict=True)
        }
        if sum(spread.values()) != _APPROACH_DICE:
            raise RuleError(
                f"{joined(f'{name} {dice}' for name, dice in spread.items())} make "
                f"{sum(spread.values())} dice. Spread exactly {_APPROACH_DICE}, at least 1 each."
            )
        return spread


@dataclass(frozen=True, slots=True)
class AddCharacter(SetCharacter):
    """Add a character. One sheet serves every game, so fill in only what yours uses."""

    key: ClassVar[str] = "add-character"
    title: ClassVar[str] = "Add a character"
    command: ClassVar[str] = "character add"
    example: ClassVar[str] = "Ada --magic 8"

    name: Annotated[str, About("The character's name.")]

    def apply(self, state: State) -> State:
        if taken := find(self.name, state.characters):
            raise RuleError(f"There is already a character {taken}. Edit it, or choose a new name.")
        size = self.magic if self.max_magic is None else self.max_magic
        sheet = self._on(Character() if size is None else Character(size, size))
        return replace(
            state, characters=put(state.characters, new_name("character", self.name), sheet)
        )


@dataclass(frozen=True, slots=True)
class RemoveCharacter(Edit):
    """Remove a character. Their rolls stay in the history."""

    key: ClassVar[str] = "remove-character"
    title: ClassVar[str] = "Remove a character"
    command: ClassVar[str] = "character remove"
    example: ClassVar[str] = "Ada"

    name: Annotated[str, _WHO]

    def apply(self, state: State) -> State:
        name = state.named(self.name)
        pools = {colour: owner for colour, owner in state.pools.items() if owner != name}
        return replace(state, characters=put(state.characters, name, None), pools=pools)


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


@dataclass(frozen=True, slots=True)
class AddItem(Edit):
    """Fill an inventory slot. One that holds an element can supply it for one spell."""

    key: ClassVar[str] = "add-item"
    title: ClassVar[str] = "Add an item"
    command: ClassVar[str] = "inventory add"
    example: ClassVar[str] = "Ada canteen --element blue"

    character: Annotated[str, _WHO]
    item: Annotated[str, About("The item's name.")]
    _: KW_ONLY
    element: Annotated[str | None, About("The element that it holds.", suggest="elements")] = None

    def apply(self, state: State) -> State:
        name = state.named(self.character)
        item = Item(new_name("item", self.item), element(self.element) if self.element else None)
        return state.with_sheet(name, inventory=(*state.characters[name].inventory, item))


@dataclass(frozen=True, slots=True)
class RemoveItem(Edit):
    """Empty an inventory slot."""

    key: ClassVar[str] = "remove-item"
    title: ClassVar[str] = "Remove an item"
    command: ClassVar[str] = "inventory remove"
    example: ClassVar[str] = "Ada canteen"

    character: Annotated[str, _WHO]
    item: Annotated[str, About("The item's name.", suggest="items")]

    def apply(self, state: State) -> State:
        name = state.named(self.character)
        items = list(state.characters[name].inventory)
        names = [item.name for item in items]
        del items[names.index(pick("item", self.item, names))]
        return state.with_sheet(name, inventory=tuple(items))


@dataclass(frozen=True, slots=True)
class SetCondition(Edit):
    """Give a character a condition (D6 Storyteller), or change one."""

    key: ClassVar[str] = "set-condition"
    title: ClassVar[str] = "Set a condition"
    command: ClassVar[str] = "condition set"
    example: ClassVar[str] = 'Ada "Sprained wrist" --level moderate --approach finesse'

    character: Annotated[str, _WHO]
    name: Annotated[str, About("The condition's name.", suggest="conditions")]
    _: KW_ONLY
    level: Annotated[Severity | None, About("How bad it is: a new one is minor.")] = None
    approach: Annotated[
        Approach | None, About("The approach concerned: a new one concerns them all.")
    ] = None

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        conditions = state.characters[who].conditions
        name = own_spelling("condition", self.name, conditions)
        old = conditions.get(name, Condition("minor"))
        new = Condition(self.level or old.level, self.approach or old.approach)
        return state.with_sheet(who, conditions=put(conditions, name, new))


@dataclass(frozen=True, slots=True)
class RemoveCondition(Edit):
    """Clear a condition with no roll."""

    key: ClassVar[str] = "remove-condition"
    title: ClassVar[str] = "Clear a condition"
    command: ClassVar[str] = "condition remove"
    example: ClassVar[str] = 'Ada "Sprained wrist"'

    character: Annotated[str, _WHO]
    name: Annotated[str, About("The condition's name.", suggest="conditions")]

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        conditions = state.characters[who].conditions
        name = pick("condition", self.name, conditions)
        return state.with_sheet(who, conditions=put(conditions, name, None))
