"""D6 Storyteller's hand edits: conditions and clocks."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar, Literal

from dicelens.names import find
from dicelens.rules.core.edits import WHO, Edit
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.state import Approach, Clock, Condition, Severity, State, put
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import own_spelling, pick
from dicelens.rules.games.storyteller.conditions import clock_named, tick

_CLOCK = About("The clock's name.", suggest="clocks")
_USUAL_CLOCK = 4


@dataclass(frozen=True, slots=True)
class SetCondition(Edit):
    """Give a character a condition (D6 Storyteller), or change one."""

    key: ClassVar[str] = "set-condition"
    title: ClassVar[str] = "Set a condition"
    command: ClassVar[str] = "condition set"
    example: ClassVar[str] = 'Ada "Sprained wrist" --level moderate --approach finesse'

    character: Annotated[str, WHO]
    name: Annotated[str, About("The condition's name.", suggest="conditions")]
    _: KW_ONLY
    level: Annotated[Severity | None, About("How bad it is: a new one is minor.")] = None
    approach: Annotated[
        Literal[Approach, "all"] | None, About("The approach concerned: a new one concerns all.")
    ] = None

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        conditions = state.characters[who].conditions
        name = own_spelling("condition", self.name, conditions)
        old = conditions.get(name, Condition("minor"))
        approach = None if self.approach == "all" else self.approach or old.approach
        new = Condition(self.level or old.level, approach)
        return state.with_sheet(who, conditions=put(conditions, name, new))


@dataclass(frozen=True, slots=True)
class RemoveCondition(Edit):
    """Clear a condition with no roll."""

    key: ClassVar[str] = "remove-condition"
    title: ClassVar[str] = "Clear a condition"
    command: ClassVar[str] = "condition remove"
    example: ClassVar[str] = 'Ada "Sprained wrist"'

    character: Annotated[str, WHO]
    name: Annotated[str, About("The condition's name.", suggest="conditions")]

    def apply(self, state: State) -> State:
        who = state.named(self.character)
        conditions = state.characters[who].conditions
        name = pick("condition", self.name, conditions)
        return state.with_sheet(who, conditions=put(conditions, name, None))


@dataclass(frozen=True, slots=True)
class SetClock(Edit):
    """Start a clock (D6 Storyteller), or set one by hand."""

    key: ClassVar[str] = "set-clock"
    title: ClassVar[str] = "Set a clock"
    command: ClassVar[str] = "clock set"
    example: ClassVar[str] = '"Guards arrive" --size 4 --linked'

    name: Annotated[str, _CLOCK]
    _: KW_ONLY
    size: Annotated[int | None, About("Where it starts: a new one at 4.", 3, 8)] = None
    left: Annotated[int | None, About("Steps left: a new one has them all.", 0, 8)] = None
    linked: Annotated[
        bool | None,
        About("Every action roll may move it.", label="Linked to every roll", preset=True),
    ] = None

    def apply(self, state: State) -> State:
        name = own_spelling("clock", self.name, state.clocks)
        old = state.clocks.get(name, Clock(_USUAL_CLOCK, _USUAL_CLOCK))
        size = self.size or old.size
        only_linking = self.size is None and self.linked not in (None, old.linked)
        if self.left is not None:
            left = self.left
        elif only_linking:
            left = old.left
        elif 0 < old.left < old.size:
            raise RuleError(
                f'The clock "{name}" is already running, with {old.left} of {old.size} left. '
                f"Choose another name, or give the steps left: {size} starts it again."
            )
        else:
            left = size
        if left > size:
            raise RuleError(f"A clock of {size} cannot have {left} steps left. Give a larger size.")
        linked = old.linked if self.linked is None else self.linked
        return replace(state, clocks=put(state.clocks, name, Clock(left, size, linked)))

    def news(self, changes: str, before: State) -> str:
        name = find(self.name, before.clocks)
        if name and before.clocks[name].left == 0 < self.apply(before).clocks[name].left:
            return f"{changes} (it had run out, and starts again)"
        return Edit.news(self, changes, before)


@dataclass(frozen=True, slots=True)
class TickClock(Edit):
    """Move a clock one step, as when the players pass up a chance to intervene."""

    key: ClassVar[str] = "tick-clock"
    title: ClassVar[str] = "Move a clock"
    command: ClassVar[str] = "clock tick"
    example: ClassVar[str] = '"Guards arrive"'

    name: Annotated[str, _CLOCK]

    def apply(self, state: State) -> State:
        after, words = tick(state, clock_named(state, self.name))
        if after == state:
            raise RuleError(f"{words} Set it again, or remove it.")
        return after


@dataclass(frozen=True, slots=True)
class RemoveClock(Edit):
    """Remove a clock."""

    key: ClassVar[str] = "remove-clock"
    title: ClassVar[str] = "Remove a clock"
    command: ClassVar[str] = "clock remove"
    example: ClassVar[str] = '"Guards arrive"'

    name: Annotated[str, _CLOCK]

    def apply(self, state: State) -> State:
        return replace(state, clocks=put(state.clocks, clock_named(state, self.name), None))
