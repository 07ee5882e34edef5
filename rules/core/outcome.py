"""What a roll came to, and the choices that it leaves to the player."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from dicelens.names import find, fold, unknown
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.state import State
from dicelens.rules.core.words import pick_by_start


@dataclass(frozen=True, slots=True)
class Choice:
    """One thing that the player may do next. `cost` is in Magic, for a spell.

    A push has the places, among the roll's dice, of those that it `throws` again.
    """

    key: str
    label: str
    then: "Callable[[], Outcome]" = field(compare=False, repr=False)
    cost: int | None = None
    aliases: tuple[str, ...] = ()
    throws: tuple[int, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The choice as an entry of a result's `options`."""
        return {"key": self.key, "label": self.label, "cost": self.cost}


@dataclass(frozen=True, slots=True)
class FollowUp:
    """One roll of another `game`, by its key, that the same character must make next.

    Once it is made, or the roll that called for it is undone, play goes back to the game and terms
    that it left.
    """

    game: str
    prompt: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """A resolved roll: its `name` in the rules, a `headline` for people, and `steps` of working.

    `details` holds the game's own figures. While there are `options`, `choose` leads on to the
    next outcome; `default` is the option, if any, that is safe to take with nobody to ask.
    `after` is the campaign's state, were the roll kept as it now stands, and `leads_to` the roll
    that would then be due. It `carries` terms to the next roll of its game, where there is no sheet
    to hold them. It `advances` others, which `after` holds if the roll is stored.
    """

    name: str
    headline: str
    steps: tuple[str, ...]
    after: State = field(repr=False)
    details: Mapping[str, Any] = field(default_factory=dict)
    options: tuple[Choice, ...] = ()
    default: str | None = None
    chosen: tuple[Choice, ...] = ()
    refusals: Mapping[str, str] = field(default_factory=dict, repr=False)
    leads_to: FollowUp | None = None
    carries: Mapping[str, object] = field(default_factory=dict)
    advances: Mapping[str, int] = field(default_factory=dict)

    def option(self, key: str) -> Choice:
        """The option with that key, or the only one whose key starts so."""
        offered = {alias: option for option in self.options[::-1] for alias in option.aliases}
        offered |= {option.key: option for option in self.options}
        keys = [option.key for option in self.options]
        name = find(key, offered) or find(key, self.refusals)
        if name is None:
            names = dict.fromkeys([*keys, *offered, *self.refusals])
            if not any(fold(each).startswith(fold(key)) for each in names):
                raise RuleError(unknown("option", key, keys))
            name = pick_by_start("option", key, names)
        if name not in offered:
            raise RuleError(f"{self.refusals[name]} Choose from {', '.join(keys)}.")
        return offered[name]

    def choose(self, key: str) -> "Outcome":
        """The outcome after taking the option with that key."""
        option = self.option(key)
        return replace(option.then(), chosen=(*self.chosen, option))

    def then(self, *steps: str, **changes: Any) -> Self:
        """This outcome with further steps and some fields replaced, and nothing left to choose."""
        settled = replace(self, steps=(*self.steps, *steps), options=(), default=None, refusals={})
        return replace(settled, **changes)

    def offer(self, options: Sequence[Choice], default: str | None = None) -> Self:
        """This outcome with options. One that stands alone is the default."""
        default = options[0].key if len(options) == 1 else default
        return replace(self, options=tuple(options), default=default)

    def to_json(self) -> dict[str, Any]:
        """The outcome as `cast` and `roll` print it."""
        return {
            "outcome": self.name,
            "headline": self.headline,
            **self.details,
            "steps": list(self.steps),
            "options": [option.to_json() for option in self.options],
            "chosen": [choice.to_json() for choice in self.chosen],
        }
