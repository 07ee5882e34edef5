"""Do Anything D6's banes: their table, the ones in play, and the roll that picks one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import State, put
from dicelens.rules.core.words import counted, pick

# In the order of the faces that pick them.
MEANINGS = {
    "Enemies close in": "a threat gets nearer, or a new one starts moving",
    "Collateral damage": "an ally is hurt, stressed or worn out",
    "Injury": "the character is hurt, stressed or worn out",
    "Something breaks": "a piece of equipment; a die picks it if none is obvious",
    "The horizon darkens": "later tasks get harder",
    "What is this new devilry?": "a new obstacle stands in the way",
}
FACE_OF = {name: str(face) for face, name in enumerate(MEANINGS, start=1)}
_RELIEF = {
    "Enemies close in": "the enemies fall back",
    "The horizon darkens": "the horizon clears",
    "What is this new devilry?": "the devilry finds its remedy",
}


def bane_named(typed: str) -> str:
    """The bane that a name or a face, 1 to 6, stands for."""
    names = {name.rstrip("?"): name for name in MEANINGS}
    by_face = {face: name for name, face in FACE_OF.items()}
    return by_face.get(typed.strip()) or names[pick("bane", typed.rstrip("? "), names)]


def advance(name: str, state: State, actor: str | None) -> tuple[State, str]:
    """The state with a bane started or one step further on, and that in words."""
    steps = state.banes.get(name, 0) + 1
    words = f"{name}: {MEANINGS[name]}."
    if steps > 1:
        words += f" It was in play, and now stands at {steps}."
    if name == "Something breaks" and actor and (items := state.characters[actor].inventory):
        numbered = ", ".join(f"{n} {item.name}" for n, item in enumerate(items, start=1))
        words += f" {actor} carries: {numbered}."
    return replace(state, banes=put(state.banes, name, steps)), words


def pay_down(name: str, state: State) -> tuple[State, str]:
    """The state with a bane in play one step back, and that in words."""
    steps = state.banes[name] - 1
    left = f"{counted(steps, 'step')} of it left" if steps else "it leaves play"
    words = f'A boon pays down "{name}": {_RELIEF.get(name, "the harm is eased")}, and {left}.'
    return replace(state, banes=put(state.banes, name, steps or None)), words


@dataclass(frozen=True, slots=True)
class BaneRoll(Game):
    """Roll 1d6 for a bane in Do Anything D6, and bring it into play."""

    key: ClassVar[str] = "bane"
    title: ClassVar[str] = "Do Anything D6 bane"
    example: ClassVar[str] = "--dice 4"
    uses: ClassVar[tuple[str, ...]] = ("level", "boons", "banes")

    def plan(self, at: Situation) -> Plan:
        return Plan("Pick up 1 die.", (Need(None),), match="order")

    def odds(self, at: Situation) -> Odds:
        return Odds(dict.fromkeys(MEANINGS, Fraction(1, 6)))

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        (die,) = dice
        name = bane_named(str(die.value))
        after, words = advance(name, at.state, at.actor)
        steps = (f"Rolled {die.value}.", words)
        return Outcome(name, name, steps, after, {"meaning": MEANINGS[name]})
