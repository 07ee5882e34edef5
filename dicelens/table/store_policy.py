"""When a roll is stored, and what is chosen unasked. The faces differ in nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from dicelens.names import find, near_miss
from dicelens.table.roll import Roll
from dicelens.table.throw import Throw
from dicelens.table.turn import Turn


@dataclass(frozen=True, slots=True)
class StorePolicy:
    """Whose rolls reach the log: everybody's and nobody's (`all`), only characters', or `none`.

    With `at_once`, a roll is stored as soon as nothing is left to ask or choose. Otherwise it waits
    for `Seat.finish`, as it must while another roll in the same throw is open. `standing_choices`
    are taken whenever they are offered. `takes_defaults` is for when nobody can be asked.
    """

    stores: Literal["all", "characters", "none"]
    at_once: bool = False
    takes_defaults: bool = False
    standing_choices: Sequence[str] = ()

    def will_store(self, actor: str | None) -> bool:
        """Whether a roll by this character, or by nobody, is meant for the log."""
        return self.stores == "all" or (self.stores == "characters" and actor is not None)

    def is_ready(self, turn: Turn) -> bool:
        """Whether a roll can be finished. Only one that is stored must have made its choices."""
        return turn.settled if self.will_store(turn.setup.at.actor) else turn.outcome is not None

    def unasked_choice(self, turn: Turn) -> str | None:
        """The option to take without putting it to the player, if there is one."""
        if turn.outcome is None:
            return None
        options = turn.outcome.options
        offered = [name for option in options for name in (option.key, *option.aliases)]
        for wanted in self.standing_choices:
            if key := find(wanted, offered):
                return key
        # Who misspelt an option did not mean the default. Phrases may differ only in one word.
        words = [name for name in offered if name.isalpha()]
        misspelt = any(near_miss(one, words) for one in self.standing_choices if one.isalpha())
        takes_default = self.takes_defaults and not misspelt
        # One option is no choice, and waiting for it would hold up the next throw.
        if self.will_store(turn.setup.at.actor) and (takes_default or len(options) == 1):
            return turn.outcome.default
        return None


class Arrival(Enum):
    """What a throw does, given the latest roll of the same set-up."""

    STARTS = auto()  # a new roll
    JOINS = auto()  # the open roll, as its next handful
    AMENDS = auto()  # a roll that had its result: one roll stands, with the late die in it
    OFFERED = auto()  # it may be dice that were only sorted, so it counts only if the player says
    IGNORED = auto()


def arrival(throw: Throw, roll: Roll | None, *, is_open: bool, has_result: bool) -> Arrival:
    """Whether a throw makes a roll of its own for the log, or is part of `roll`, or neither."""
    handfuls = roll and roll.handfuls
    if handfuls and has_result and handfuls.pool is None and handfuls.is_amended_by(throw):
        return Arrival.AMENDS
    if roll is None or not is_open:
        return Arrival.OFFERED if throw.unclear else Arrival.STARTS
    if has_result or roll.is_photo:
        return Arrival.IGNORED
    # A die of the roll may be set flat by hand, but no spare one counts for having been moved.
    adds_dice = not handfuls or handfuls.add(throw).count > handfuls.count
    return Arrival.OFFERED if throw.unclear and adds_dice else Arrival.JOINS
