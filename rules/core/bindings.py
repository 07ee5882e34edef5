"""What the colours stand for: elements in a spell, and owners in a pool."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from dicelens.names import find, fold
from dicelens.rules.core.elements import ELEMENT_NAMES, ELEMENTS, element_or_none
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.terms import split
from dicelens.rules.core.words import new_name, own_spelling

# Stricter than for other names, since any word at all may name a pool.
_NEAR_AN_ELEMENT = 0.8


@dataclass(frozen=True, slots=True)
class Bindings:
    """Colours' names to elements, and to pools or characters. A colour may have one of each."""

    elements: Mapping[str, str] = field(default_factory=dict)
    pools: Mapping[str, str] = field(default_factory=dict)

    def bind(self, targets: Iterable[tuple[str, str]], owners: Iterable[str] = ()) -> Self:
        """These and further bindings. A target is an element if it names one and no known owner."""
        elements, pools, names = dict(self.elements), dict(self.pools), list(owners)
        for colour, target in targets:
            owner = find(target, names)
            if owner is None and (element := element_or_none(target)):
                elements[own_spelling("colour", colour, elements)] = element
            else:
                pools[own_spelling("colour", colour, pools)] = owner or new_name("pool", target)
        return type(self)(elements, pools)

    def element(self, colour: str) -> str | None:
        """The element of a colour: as bound, or else the one whose own colour it is."""
        name = find(colour, self.elements)
        return self.elements[name] if name else element_or_none(colour)

    def pool(self, colour: str) -> str | None:
        """The pool or character that a colour is bound to."""
        name = find(colour, self.pools)
        return self.pools[name] if name else None


def parse_bindings(typed: Iterable[str]) -> list[tuple[str, str]]:
    """`["orange=fiery", "red=Ada,blue=Bo"]` as pairs of colour and target."""
    targets = []
    for entry in split(typed, "a binding"):
        colour, _, target = (part.strip() for part in entry.partition("="))
        if not (colour and target):
            raise RuleError(
                f'The binding "{entry}" is not understood. '
                "Write COLOUR=ELEMENT or COLOUR=POOL, such as orange=fiery or red=Ada."
            )
        targets.append((colour, target))
    return targets


def refuse_misspelt_elements(targets: Iterable[tuple[str, str]], owners: Iterable[str]) -> None:
    """Raise for a target such as `firey`, which would pass for a pool and leave spells short."""
    known = [*owners, *ELEMENT_NAMES]
    for colour, target in targets:
        typed = fold(target)
        alike = [name for name in ELEMENT_NAMES if name[0] == typed[:1] and name not in ELEMENTS]
        near = difflib.get_close_matches(typed, alike, n=1, cutoff=_NEAR_AN_ELEMENT)
        if near and not find(target, known):
            meant = ELEMENTS[ELEMENT_NAMES[near[0]]]
            raise RuleError(
                f'There is no element "{target}". Did you mean "{meant}"? '
                "If it is a character, add them first. If it is a pool, say so with: "
                f"dicelens campaign bind {colour}={target} --pool"
            )
