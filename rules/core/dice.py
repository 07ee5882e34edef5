"""A die as a game takes it, whether it was seen or typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dicelens.names import fold
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import new_name

MOST_DICE = 1000
MOST_SIDES = 1000
# The `sides` of a tens die, which shows 0, 10 ... 90.
TENS = 100

_VALUE = r"(?P<value>-?[0-9]{1,9})(?: (?![=:])|$)"
_BARE = re.compile(rf"(?P<name>){_VALUE}")  # 4
_SPACED = re.compile(rf"(?=[^\W\d])(?P<name>(?:(?:[dD][0-9]+|[^\s\d=:]+) )+){_VALUE}")  # red d8 4
_NAMED = re.compile(rf"(?P<name>[^=:]*[^\s\d=:+-][^=:]*)[=:] ?{_VALUE}")  # red=4, red 2 = 4
_SHAPE = re.compile(r"(?:^| )(?P<count>[0-9]*)d(?P<sides>[0-9]{1,9}|%)(?= |$)", re.I)
_MISSED = re.compile("^missed(?: |$)", re.I)
_JOINER = re.compile(r"(?:(?:and|then|&) )+(?![=:])", re.I)
# Words that count, reckon or hedge. Taken for a colour, they would change the roll in silence.
_NO_COLOUR = re.compile(
    "x|times|by|of|or|to|not|no|plus|minus|less|more|an?|each|all|both|pair|double|triple|twice"
    "|one|two|three|four|five|six|seven|eight|nine|ten|total|sum|mod|modifier|bonus|die|dice"
    r"|[^\w\s]+"
)
_LONGEST_TYPED = 30 * MOST_DICE
_HOW = "Type each face, as 6,3,2, or with its colour or shape, as red=4,d8=7."


@dataclass(frozen=True, slots=True)
class RolledDie:
    """One face, before any modifier or penalty.

    `role` is what the colour is bound to: an element's colour, a pool or a character.
    `number` is the die's number in the picture, and None for a typed die. `read_as` keeps the
    reader's own guess, such as `red 4`, where the player corrected it. A die that was typed with
    no shape has `any_shape`, until its place in a roll gives it one. A typed die that was `missed`
    is one more than the picture shows, whatever numeral dice lie there. `marks` are the `pips` or
    `numerals` that it was seen to bear.
    """

    value: int
    colour: str | None = None
    role: str | None = None
    sides: int = 6
    number: int | None = None
    read_as: str | None = None
    doubted: bool = False
    any_shape: bool = field(default=False, compare=False)
    missed: bool = field(default=False, compare=False)
    marks: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.words(with_shape=self.sides != 6)

    def words(self, *, with_shape: bool) -> str:
        """`red 4`, or `red d6 4`."""
        return " ".join(filter(None, (self.colour, shape(self.sides) * with_shape, self.face)))

    @property
    def face(self) -> str:
        """The value as the die shows it: a tens die's 0 is `00`."""
        return f"{self.value:02}" if self.sides == TENS else str(self.value)

    @property
    def typed(self) -> str:
        """The die as `parse_dice` takes it."""
        words = (self.colour or self.role, None if self.any_shape else shape(self.sides))
        name = " ".join(filter(None, words))
        return "missed " * self.missed + (f"{name}={self.value}" if name else str(self.value))


def parse_dice(typed: str, *, missed: bool = False) -> tuple[RolledDie, ...]:
    """`6,3,2`, `6 3 and 2`, `red=4, d8=7`, `red 4 white d8 2` or `missed 4`.

    Only a die that has a shape has its face checked yet. With `missed`, each is marked so.
    """
    if len(typed) > _LONGEST_TYPED:
        raise RuleError(f"A roll holds at most {MOST_DICE} dice. Type fewer.")
    dice: list[RolledDie] = []
    for piece in re.split("[,;]", unicodedata.normalize("NFKC", typed)):
        rest, after_bare = " ".join(piece.split()), False
        while rest:
            if joiner := _JOINER.match(rest):
                rest, after_bare = rest[joiner.end() :], False
            forms = (form.match(rest[:200]) for form in (_BARE, _SPACED, _NAMED))
            if (found := next(filter(None, forms), None)) is None:
                raise RuleError(f'The dice "{piece.strip()[:40]}" are not understood. {_HOW}')
            if found.re is _SPACED and (after_bare or _counts_or_reckons(found["name"])):
                raise RuleError(f'"{piece.strip()[:40]}" could mean several things. {_HOW}')
            dice.append(_die(found["name"], int(found["value"]), missed))
            rest, after_bare = rest[found.end() :], found.re is _BARE
    if len(dice) > MOST_DICE:
        raise RuleError(f"A roll holds at most {MOST_DICE} dice, not {len(dice)}. Type fewer.")
    return tuple(dice)


def parse_name(typed: str) -> tuple[str | None, int | None]:
    """The colour and the sides in `red d8`, `red` or `d8`."""
    colour, sides = typed.strip(), None
    if found := _SHAPE.search(colour):
        colour = colour[: found.start()] + colour[found.end() :]
        sides = TENS if found["sides"] == "%" else int(found["sides"])
        if found["count"] not in ("", "1") or _SHAPE.search(colour):
            raise RuleError(f'"{typed.strip()}" is more than one die. {_HOW}')
        if not 2 <= sides <= MOST_SIDES:
            raise RuleError(f"There is no d{sides}. A die has 2 to {MOST_SIDES} sides.")
    return new_name("colour", colour) if colour else None, sides


def typeable_name(kind: str, typed: str) -> str:
    """A new name, unless a typed die would lose it to the mark of a missed die."""
    if _MISSED.match(name := new_name(kind, typed)):
        raise RuleError(
            f'A typed die that begins with "missed" is one that the picture missed, so no {kind} '
            f'can be called "{name}". Choose another name, such as "misses".'
        )
    return name


def shape(sides: int) -> str:
    """`d8`, or `d%` for a tens die."""
    return "d%" if sides == TENS else f"d{sides}"


def faces_of(sides: int) -> range:
    """The values that a die can show."""
    return range(0, TENS, 10) if sides == TENS else range(1, sides + 1)


def check_face(value: int, sides: int = 6, remedy: str = "") -> int:
    """The value, if a die of so many sides has that face. A d10's 0 is 10."""
    if (value, sides) == (0, 10):
        return 10
    if value in faces_of(sides):
        return value
    if sides == TENS:
        raise RuleError(f"A tens die has no face {value}. Give 37 as d100=30,d10=7.")
    raise RuleError(f"A d{sides} has no face {value}. {remedy or f'Give 1 to {sides}.'}")


def faces(dice: Iterable[RolledDie]) -> str:
    """`6, 3, 2`, with each die's owner where its colour is bound: `6 (Ada), 3 (Bo)`."""
    return ", ".join(f"{die.value} ({die.role})" if die.role else str(die.value) for die in dice)


def in_words(dice: Sequence[RolledDie]) -> list[str]:
    """Each die with its colour, and with its shape unless they are all d6."""
    mixed = any(die.sides != 6 for die in dice)
    return [die.words(with_shape=mixed) for die in dice]


def _die(name: str, value: int, missed: bool) -> RolledDie:
    name, marks = _MISSED.subn("", name)
    missed |= bool(marks)
    colour, sides = parse_name(name)
    if sides is None:
        return RolledDie(value, colour, any_shape=True, missed=missed)
    return RolledDie(check_face(value, sides), colour, sides=sides, missed=missed)


def _counts_or_reckons(name: str) -> bool:
    words = fold(name).split() or [""]
    return bool(_NO_COLOUR.fullmatch(words[0]) or _NO_COLOUR.fullmatch(words[-1]))
