"""What an entry changed: the difference between two states, which can be applied or reversed."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from dicelens.rules.core.elements import ELEMENTS, describe, recipe_words
from dicelens.rules.core.state import State

# Each surge overwrites this whatever it held, so nothing builds on it.
LAST_SURGE = ("last_surge",)
_SHEET_WORDS = {"magic": "Magic", "max_magic": "Magic after a rest"}


@dataclass(frozen=True, slots=True)
class Change:
    """One value in the state's JSON, before and after. None stands for its not being there."""

    path: tuple[str, ...]
    before: Any
    after: Any

    def reversed(self) -> "Change":
        """The change that undoes this one."""
        return Change(self.path, self.after, self.before)

    def overlaps(self, other: "Change") -> bool:
        """Whether both change one value, or one lies within the other's."""
        within = self.path[: len(other.path)] == other.path[: len(self.path)]
        return within and self.path != LAST_SURGE

    def fits(self, state: State) -> bool:
        """Whether the state holds the value that it starts from."""
        holder = state.to_json()
        for key in self.path[:-1]:
            if key not in holder:
                return False
            holder = holder[key]
        return self.path == LAST_SURGE or holder.get(self.path[-1]) == self.before

    def __str__(self) -> str:
        before, after = self.before, self.after
        match self.path:
            case ("characters", name):
                return f"{name} {'joins' if before is None else 'leaves'}"
            case ("characters", name, "inventory"):
                return f"{name} {_inventory_words(before, after)}"
            case ("characters", name, "spells"):
                return f"{name} knows {'every spell' if after is None else _words(after)}"
            case ("characters", name, *_, last):
                label = f"{name}'s {_SHEET_WORDS.get(last, last)}"
                if len(self.path) == 5:
                    label = f"{name}'s {self.path[3]}"
            case ("scene", colour, *_):
                label = (
                    f"{describe(colour).capitalize()}{', penalty' * (self.path[-1] == 'penalty')}"
                )
                before, after = ("available" if v is None else v for v in (before, after))
            case ("clocks", name, "left") if after == 0:
                return f'Clock "{name}" reaches zero: the threat happens'
            case ("clocks", name, "linked"):
                return f'Clock "{name}" is {"" if after else "no longer "}linked to every roll'
            case ("clocks", name, *field):
                label = f'Clock "{name}"{", size" * (field == ["size"])}'
            case ("bane_kinds", name):
                label = f'Bane "{name}", kind'
            case ("carried", *names):
                label = ", ".join(names)
            case ("banes" | "spells" as kind, name, *_):
                label = f'{kind[:-1].capitalize()} "{name}"'
            case ("elements" | "pools" as kind, colour):
                target = ELEMENTS[after or before] if kind == "elements" else after or before
                return f"{colour} {'' if after else 'no longer '}stands for {target}"
            case ("last_surge",):
                return f"Last surge: {_words(after)}"
            case _:
                label = self.path[-1].replace("_", "-")
        return f"{label}: {_words(before)} -> {_words(after)}"

    def to_json(self) -> dict[str, Any]:
        """The change as the log stores it."""
        return {"path": list(self.path), "before": self.before, "after": self.after}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        return cls(tuple(data["path"]), data["before"], data["after"])


def difference(before: State, after: State) -> tuple[Change, ...]:
    """The changes that lead from one state to the other."""
    return () if before == after else tuple(_differ((), before.to_json(), after.to_json()))


def apply(state: State, changes: Iterable[Change]) -> State:
    """The state after some changes."""
    data = state.to_json()
    for change in changes:
        *parents, last = change.path
        holder = data
        for key in parents:
            holder = holder[key]
        if change.after is None:
            holder.pop(last, None)
        else:
            holder[last] = copy.deepcopy(change.after)
    return State.from_json(data)


def _differ(path: tuple[str, ...], before: Any, after: Any) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict) and path != LAST_SURGE:
        for key in before | after:
            yield from _differ((*path, key), before.get(key), after.get(key))
    elif before != after:
        yield Change(path, before, after)


def _words(value: Any) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "on" if value else "off"
        case list():
            return ", ".join(value) or "none"
        case {"status": "scarce", "penalty": penalty}:
            return f"scarce (penalty {penalty})"
        case {"status": status}:
            return str(status)
        case {"left": left, "size": size}:
            return f"{left} of {size}{', linked to every roll' * value.get('linked', False)}"
        case {"level": level}:
            return f"{level} ({value['approach']})" if value.get("approach") else str(level)
        case dict():
            return recipe_words(value)
    return str(value)


def _inventory_words(before: Sequence[Any], after: Sequence[Any]) -> str:
    lost, gained = list(before), []
    for item in after:
        if item in lost:
            lost.remove(item)
        else:
            gained.append(item)

    def called(item: Mapping[str, Any]) -> str:
        held = {each["element"] for each in before if each["name"] == item["name"]}
        which = f" ({ELEMENTS.get(item['element'], 'no element')})" if len(held) > 1 else ""
        return f"{item['name']}{which}"

    news = [f"gains {called(item)}" for item in gained]
    return " and ".join(news + [f"gives up {called(item)}" for item in lost])
