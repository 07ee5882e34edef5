"""Phrases that every game's working uses, and the checks on names that players type."""

import unicodedata
from collections.abc import Iterable

from dicelens.names import find, fold, unknown
from dicelens.rules.core.errors import RuleError

LONGEST_NAME = 60
_MOST_LISTED = 6


def counted(count: int, one: str, many: str | None = None) -> str:
    """`1 boon`, `2 boons`."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def dice_count(count: int) -> str:
    """`1 die`, `2 dice`."""
    return counted(count, "die", "dice")


def joined(items: Iterable[object], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def pick(kind: str, typed: str, known: Iterable[str], remedy: str = "") -> str:
    """The known name that `typed` stands for. Anything else is an error that suggests one."""
    names = list(known)
    if (name := find(typed, names)) is None:
        raise RuleError(f"{unknown(kind, typed, names)} {remedy}".strip())
    return name


def pick_by_start(kind: str, typed: str, known: Iterable[str], remedy: str = "") -> str:
    """As `pick`, where the start of just one name is enough."""
    names, start = list(known), fold(typed)
    begun = [name for name in names if start and fold(name).startswith(start)]
    if not begun or find(typed, begun):
        return pick(kind, typed, names, remedy)
    if len(begun) > 1:
        some = [*begun[:_MOST_LISTED], *["others"] * (len(begun) > _MOST_LISTED)]
        raise RuleError(f'"{typed}" could be {joined(some, "or")}. Type more of the name.')
    return begun[0]


def new_name(kind: str, typed: str) -> str:
    """A name fit to be stored: one short line, with its spaces tidied."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not fold(name):
        raise RuleError(f"The {kind} needs a name. Give it one.")
    if len(name) > LONGEST_NAME:
        raise RuleError(f"The {kind}'s name is over {LONGEST_NAME} characters. Shorten it.")
    if any(unicodedata.category(letter) in {"Cc", "Cs"} for letter in name):
        raise RuleError(f"The {kind}'s name holds an unprintable character. Type it again.")
    return name


def own_spelling(kind: str, typed: str, known: Iterable[str]) -> str:
    """The known name that `typed` stands for, or else `typed` as a new name."""
    return find(typed, known) or new_name(kind, typed)
