"""Hand edits of a character's sheet."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, Any, ClassVar, get_args

from dicelens.names import find
from dicelens.rules.core.edits import WHO, Edit
from dicelens.rules.core.elements import element
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.state import (
    MOST_BOONS,
    MOST_LEVEL,
    MOST_MAGIC,
    MOST_MODIFIER,
    Approach,
    Character,
    Item,
    State,
    put,
)
from dicelens.rules.core.terms import About, pairs, whole
from dicelens.rules.core.words import joined, new_name, own_spelling, pick

_USUAL_APPROACH_DICE = 8
_MOST_IN_AN_APPROACH = 20
CLEARED: dict[str, Any] = {"level": None, "approaches": {}, "abilities": {}, "spells": None}


@dataclass(frozen=True, slots=True)
class SetCharacter(Edit):
    """Set figures on a character's sheet by hand."""

    key: ClassVar[str] = "set-character"
    title: ClassVar[str] = "Edit a character"
    command: ClassVar[str] = "character set"
    example: ClassVar[str] = "Ada --magic 2 --boons 1"

    name: Annotated[str, WHO]
    _: KW_ONLY
    magic: Annotated[int | None, About("Magic in hand (Glasspunk).", 0, MOST_MAGIC)] = None
    max_magic: Annotated[
        int | None, About("Magic after a rest.", 0, MOST_MAGIC, label="Magic after a rest")
    ] = None
    level: Annotated[int | None, About("Level (Do Anything D6).", 1, MOST_LEVEL)] = None
    boons: Annotated[int | None, About("Boons for the next challenge.", 0, MOST_BOONS)] = None
    force: Annotated[
        int | None, About("Dice in Force (D6 Storyteller).", 1, _MOST_IN_AN_APPROACH)
    ] = None
    finesse: Annotated[int | None, About("Dice in Finesse.", 1, _MOST_IN_AN_APPROACH)] = None
    mind: Annotated[int | None, About("Dice in Mind.", 1, _MOST_IN_AN_APPROACH)] = None
    presence: Annotated[int | None, About("Dice in Presence.", 1, _MOST_IN_AN_APPROACH)] = None
    ability: Annotated[Sequence[str], About("An ability's modifier (DCC): agility=1.")] = ()
    clear: Annotated[
        Sequence[str],
        About("Unset level, approaches, abilities, spells, or one ability.", suggest="clearable"),
    ] = ()

    def apply(self, state: State) -> State:
        name = state.named(self.name)
        return replace(
            state, characters=put(state.characters, name, self._on(state.characters[name]))
        )

    def news(self, changes: str, before: State) -> str:
        after = self.apply(before)
        total = sum(after.characters[after.named(self.name)].approaches.values())
        if changes and any(self._spread) and total != _USUAL_APPROACH_DICE:
            return f"{changes} (the approaches total {total}, not the usual {_USUAL_APPROACH_DICE})"
        return Edit.news(self, changes, before)

    @property
    def _spread(self) -> tuple[int | None, ...]:
        return self.force, self.finesse, self.mind, self.presence

    def _on(self, sheet: Character) -> Character:
        for typed in self.clear:
            name = pick("part of the sheet", typed, [*sheet.abilities, *CLEARED])
            without = {"abilities": put(sheet.abilities, name, None)}
            sheet = replace(sheet, **without if name in sheet.abilities else {name: CLEARED[name]})
        most = sheet.max_magic if self.max_magic is None else self.max_magic
        # A form sends the Magic in hand along unchanged, which is no reason to keep the pool large.
        magic = min(sheet.magic, most) if self.magic in (None, sheet.magic) else self.magic or 0
        if magic > most:
            raise RuleError(
                f"{magic} Magic overfills a pool of {most}. Raise the Magic after a rest as well."
            )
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
        if not any(self._spread):
            return dict(sheet.approaches)
        return {
            name: dice or sheet.approaches.get(name, 1)
            for name, dice in zip(get_args(Approach), self._spread, strict=True)
        }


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
class RenameCharacter(Edit):
    """Give a character a new name. Their sheet and their colours go with it."""

    key: ClassVar[str] = "rename-character"
    title: ClassVar[str] = "Rename a character"
    command: ClassVar[str] = "character rename"
    example: ClassVar[str] = "Ada Adeline"

    name: Annotated[str, WHO]
    new_name: Annotated[str, About("What they are to be called.")]

    def apply(self, state: State) -> State:
        old, new = state.named(self.name), new_name("character", self.new_name)
        if (taken := find(new, state.characters)) not in (None, old):
            raise RuleError(f"There is already a character {taken}. Choose another name.")
        characters = {new if name == old else name: s for name, s in state.characters.items()}
        pools = {colour: new if owner == old else owner for colour, owner in state.pools.items()}
        return replace(state, characters=characters, pools=pools)

    def news(self, changes: str, before: State) -> str:
        return f"{before.named(self.name)} is now called {new_name('character', self.new_name)}"


@dataclass(frozen=True, slots=True)
class RemoveCharacter(Edit):
    """Remove a character. Their rolls stay in the history."""

    key: ClassVar[str] = "remove-character"
    title: ClassVar[str] = "Remove a character"
    command: ClassVar[str] = "character remove"
    example: ClassVar[str] = "Ada"

    name: Annotated[str, WHO]

    def apply(self, state: State) -> State:
        name = state.named(self.name)
        pools = {colour: owner for colour, owner in state.pools.items() if owner != name}
        return replace(state, characters=put(state.characters, name, None), pools=pools)


@dataclass(frozen=True, slots=True)
class AddItem(Edit):
    """Fill an inventory slot. One that holds an element can supply it for one spell."""

    key: ClassVar[str] = "add-item"
    title: ClassVar[str] = "Add an item"
    command: ClassVar[str] = "inventory add"
    example: ClassVar[str] = "Ada canteen --element blue"

    character: Annotated[str, WHO]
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

    character: Annotated[str, WHO]
    item: Annotated[str, About("The item's name.", suggest="items")]
    _: KW_ONLY
    element: Annotated[
        str | None, About("Of several so named, the one that holds this.", suggest="elements")
    ] = None
    slot: Annotated[
        int | None, About("Of several so named, the one in this slot, counted from 1.", 1, 9999)
    ] = None

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        items = state.characters[who].inventory
        name = pick("item", self.item, [item.name for item in items])
        named = {n: item for n, item in enumerate(items, start=1) if find(name, [item.name])}
        held = self.element and element(self.element)
        chosen = [n for n in named if self.slot in (None, n) and held in (None, named[n].element)]
        if not chosen:
            slots = joined(
                f"slot {n} ({item.element or 'no element'})" for n, item in named.items()
            )
            raise RuleError(f"{who} has no such {name}: there is one in {slots}.")
        return state.with_sheet(who, inventory=items[: chosen[0] - 1] + items[chosen[0] :])
