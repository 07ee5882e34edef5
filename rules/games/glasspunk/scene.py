"""Where a caster's elements come from: the scene, scarce or not, and inventory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dicelens.names import find, unknown
from dicelens.rules.core.elements import (
    ELEMENT_NAMES,
    describe,
    element,
    element_or_none,
)
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Situation
from dicelens.rules.core.state import DEFAULT_PENALTY, Item, Scarcity, State, put
from dicelens.rules.core.terms import whole

MOST_PENALTY = 20


@dataclass(frozen=True, slots=True)
class Sources:
    """The penalty on each element of a recipe, and the state once inventory is used up.

    `lacking` says why the recipe cannot be rolled, and is empty when it can.
    """

    penalties: Mapping[str, int]
    steps: tuple[str, ...]
    after: State
    lacking: str


def change_scene(
    scene: Mapping[str, Scarcity],
    scarce: Sequence[str] = (),
    absent: Sequence[str] = (),
    available: Sequence[str] = (),
) -> Mapping[str, Scarcity]:
    """The scene with some elements set anew. A scarce one is `blue`, or `blue=2` with a penalty."""
    wanted: list[tuple[str, Scarcity | None]] = [(name, None) for name in available]
    wanted += [(name, Scarcity("absent")) for name in absent]
    for entry in scarce:
        name, equals, penalty = entry.partition("=")
        amount = whole("a penalty", penalty, 0, MOST_PENALTY) if equals else DEFAULT_PENALTY
        wanted.append((name, Scarcity("scarce", amount)))
    stated: dict[str, Scarcity | None] = {}
    for name, scarcity in wanted:
        colour = element(name)
        if stated.setdefault(colour, scarcity) != scarcity:
            raise RuleError(f"The scene says two things of {describe(colour)}. Keep one.")
        scene = put(scene, colour, scarcity)
    return scene


def sources(
    recipe: Sequence[str],
    at: Situation,
    scarce: Sequence[str],
    absent: Sequence[str],
    supply: Sequence[str],
    *,
    strict: bool = True,
) -> Sources:
    """How each element of a recipe is come by. If `strict`, one that cannot be is an error."""
    scene = change_scene(at.state.scene, scarce, absent)
    supplied = dict(_supplier(typed, at) for typed in supply)
    inventory = list(at.sheet.inventory) if at.sheet else []
    penalties, steps, lacking = dict.fromkeys(recipe, 0), [], []
    for colour in recipe:
        name, scarcity = describe(colour, at.called(colour)).capitalize(), scene.get(colour)
        if colour in supplied:
            if (item := supplied[colour]) is not None:
                inventory.remove(item)
            slot = item.name if item else "inventory"
            steps.append(f"{name} comes from {slot} with no penalty; the slot is used up.")
        elif scarcity and scarcity.status == "absent":
            carried = next((item for item in inventory if item.element == colour), None)
            offer = f", but {carried.name} could supply it" if carried else ""
            lacking.append(f"{name} is absent{offer}.")
        elif scarcity:
            penalties[colour] = scarcity.penalty
            steps.append(f"{name} is scarce: its die takes a penalty of {scarcity.penalty}.")
    steps += [
        f"The spell needs no {describe(colour)}, so none is taken from inventory."
        for colour in supplied
        if colour not in recipe
    ]
    if lacking and strict:
        remedy = "Supply it from inventory (--supply), or choose another spell."
        raise RuleError(" ".join([*lacking, remedy]))
    after = at.state.with_sheet(at.actor, inventory=tuple(inventory))
    return Sources(penalties, tuple(steps), after, " ".join(lacking))


def _supplier(typed: str, at: Situation) -> tuple[str, Item | None]:
    """The element meant, and the actor's slot that holds it. With no actor it is taken on trust."""
    if at.sheet is None:
        return element(typed), None
    colour = element_or_none(typed)
    for item in at.sheet.inventory:
        if item.element and find(typed, [item.name]):
            return item.element, item
    for item in at.sheet.inventory:
        if item.element and item.element == colour:
            return item.element, item
    if colour is not None:
        raise RuleError(
            f"{at.actor} carries nothing that holds {describe(colour, at.called(colour))}. "
            f"Add it with: dicelens inventory add CHARACTER ITEM --element {colour}"
        )
    holders = [item.name for item in at.sheet.inventory if item.element]
    raise RuleError(unknown("element, or item that holds one,", typed, [*holders, *ELEMENT_NAMES]))
