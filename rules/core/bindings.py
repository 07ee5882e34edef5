"""What the colours stand for: elements in a spell, and owners in a pool."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from dicelens.names import find
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.terms import split
from dicelens.rules.core.words import new_name, own_spelling
from dicelens.rules.games.glasspunk.spells import element_or_none


@dataclass(frozen=True, slots=True)
class Bindings:
    """Colours' names to elements, and to pools or characters. A colour may have one of each."""

    elements: Mapping[str, str] = field(default_factory=dict)
    pools: Mapping[str, str] = field(default_factory=dict)

    def bind(self, targets: Iterable[tuple[str, str]], characters: Iterable[str] = ()) -> Self:
        """These and further bindings. A target is an element if it names one and no character."""
        elements, pools, names = dict(self.elements), dict(self.pools), list(characters)
        for colour, target in targets:
            character = find(target, names)
            if character is None and (element := element_or_none(target)):
                elements[own_spelling("colour", colour, elements)] = element
            else:
                pools[own_spelling("colour", colour, pools)] = character or new_name("pool", target)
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
