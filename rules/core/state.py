"""All that a campaign remembers between rolls. Mappings in it are replaced, never changed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self, TypeVar

from dicelens.rules.core.elements import Recipe
from dicelens.rules.core.words import pick

Approach = Literal["Force", "Finesse", "Mind", "Presence"]
Severity = Literal["minor", "moderate", "severe", "out"]
Chain = Literal["standard", "extended"]

DEFAULT_MAGIC = 6
DEFAULT_PENALTY = 3
MOST_MAGIC = 999
MOST_BOONS = 999
MOST_LEVEL = 100
MOST_MODIFIER = 50

_T = TypeVar("_T")


def put(mapping: Mapping[str, _T], name: str, value: _T | None) -> dict[str, _T]:
    """A copy with `name` set to `value`, or left out where that is None."""
    if value is None:
        return {key: each for key, each in mapping.items() if key != name}
    return {**mapping, name: value}


@dataclass(frozen=True, slots=True)
class Item:
    """One inventory slot, which may hold an element."""

    name: str
    element: str | None = None


@dataclass(frozen=True, slots=True)
class Condition:
    """A hurt of some level. With no `approach` it concerns them all."""

    level: Severity
    approach: Approach | None = None


@dataclass(frozen=True, slots=True)
class Character:
    """One sheet for every game. `level` and `approaches` state a pool only once they are set.

    A character whose `spells` are None knows them all.
    """

    magic: int = DEFAULT_MAGIC
    max_magic: int = DEFAULT_MAGIC
    level: int | None = None
    boons: int = 0
    approaches: Mapping[str, int] = field(default_factory=dict)
    abilities: Mapping[str, int] = field(default_factory=dict)
    inventory: tuple[Item, ...] = ()
    conditions: Mapping[str, Condition] = field(default_factory=dict)
    spells: tuple[str, ...] | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """One entry of the `characters` in `State.to_json`."""
        inventory = tuple(Item(**item) for item in data["inventory"])
        conditions = {name: Condition(**each) for name, each in data["conditions"].items()}
        spells = None if data.get("spells") is None else tuple(data["spells"])
        return cls(**{**data, "inventory": inventory, "conditions": conditions, "spells": spells})


@dataclass(frozen=True, slots=True)
class Scarcity:
    """How a scene limits one element. An element that has no `Scarcity` is available."""

    status: Literal["scarce", "absent"]
    penalty: int = 0


@dataclass(frozen=True, slots=True)
class Clock:
    """A countdown, whose threat has happened once `left` is 0. It may be `linked` to every roll."""

    left: int
    size: int
    linked: bool = False


@dataclass(frozen=True, slots=True)
class Settings:
    """The rulings that a table may change. A roll's own term of the same name comes first."""

    subsets: bool = False
    position_dice: bool = False
    lift_limited: bool = False
    chain: Chain = "standard"
    net: bool = False
    starter_book: bool = True


@dataclass(frozen=True, slots=True)
class State:
    """Characters and trackers. `elements` and `pools` bind the names of colours.

    `bane_kinds` holds the kind of each bane that the table has named. `carried` holds the terms
    that each of the players' own games carries from one roll to the next.
    """

    characters: Mapping[str, Character] = field(default_factory=dict)
    scene: Mapping[str, Scarcity] = field(default_factory=dict)
    banes: Mapping[str, int] = field(default_factory=dict)
    clocks: Mapping[str, Clock] = field(default_factory=dict)
    settings: Settings = Settings()
    elements: Mapping[str, str] = field(default_factory=dict)
    pools: Mapping[str, str] = field(default_factory=dict)
    spells: Mapping[str, Recipe] = field(default_factory=dict)
    last_surge: Recipe | None = None
    bane_kinds: Mapping[str, str] = field(default_factory=dict)
    carried: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    def named(self, typed: str) -> str:
        """A character's name in its own spelling."""
        remedy = "" if self.characters else "Add one with: dicelens character add NAME"
        return pick("character", typed, self.characters, remedy)

    def with_sheet(self, name: str | None, **changes: Any) -> Self:
        """The state with fields of one character's sheet replaced. For nobody, it is unchanged."""
        if name is None:
            return self
        sheet = replace(self.characters[name], **changes)
        return replace(self, characters=put(self.characters, name, sheet))

    def to_json(self) -> dict[str, Any]:
        """The state as the campaign stores it and the page shows it. Unset extras are left out."""
        data = asdict(self)
        for sheet in data["characters"].values():
            sheet["inventory"] = list(sheet["inventory"])
            if (spells := sheet.pop("spells")) is not None:
                sheet["spells"] = list(spells)
        for clock in data["clocks"].values():
            if not clock["linked"]:
                del clock["linked"]
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. A key whose value was None may be left out."""
        parts = {
            "characters": {n: Character.from_json(c) for n, c in data["characters"].items()},
            "scene": {colour: Scarcity(**each) for colour, each in data["scene"].items()},
            "clocks": {name: Clock(**each) for name, each in data["clocks"].items()},
            "settings": Settings(**data["settings"]),
        }
        return cls(**{**data, **parts})
