"""Do Anything D6's banes: their table, the ones in play, and the roll that picks one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import ClassVar

from dicelens.names import find
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Choice, Outcome
from dicelens.rules.core.state import State, put
from dicelens.rules.core.words import counted, own_spelling, pick, pick_by_start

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
_CHOICE_WORDS = ("buy", "roll", "carry", "time")
_RELIEF = {
    "Enemies close in": "the enemies fall back",
    "The horizon darkens": "the horizon clears",
    "What is this new devilry?": "the devilry finds its remedy",
}


def meanings(state: State) -> dict[str, str]:
    """Every bane that may come, with its meaning: the six kinds, and then the table's own."""
    return MEANINGS | {name: MEANINGS[kind] for name, kind in state.bane_kinds.items()}


def bane_named(typed: str, state: State) -> str:
    """The bane that a name or a face, 1 to 6, stands for."""
    names = {name.rstrip("?"): name for name in meanings(state)}
    by_face = {face: name for name, face in FACE_OF.items()}
    remedy = "Name your own with: dicelens bane set NAME --kind KIND"
    return by_face.get(typed.strip()) or names[pick("bane", typed.rstrip("? "), names, remedy)]


def name_bane(state: State, typed: str, kind: str) -> State:
    """The state with a bane of the table's own, which is of one of the six kinds."""
    name = own_spelling("bane", typed, state.bane_kinds)
    taken = [*(each.rstrip("?") for each in MEANINGS), *FACE_OF.values(), *_CHOICE_WORDS]
    if find(name.rstrip("?"), taken) or any(mark in name for mark in ",;"):
        raise RuleError(
            f'"{name}" would be read as one of the six kinds, a choice or a list. '
            "Choose another name."
        )
    kinds = {each.rstrip("?"): each for each in MEANINGS} | {n: each for each, n in FACE_OF.items()}
    kind = kinds[pick_by_start("kind of bane", kind.rstrip("? "), kinds)]
    return replace(state, bane_kinds=put(state.bane_kinds, name, kind))


def bane_choices(
    names: Iterable[str], state: State, verb: str, then: Callable[[str], Outcome]
) -> list[Choice]:
    """A choice for each of some banes, by kind. A face picks the first of its kind."""
    faces = {name: FACE_OF[state.bane_kinds.get(name, name)] for name in names}
    return [
        Choice(
            name,
            f'{verb} "{name}": {meanings(state)[name]}',
            partial(then, name),
            aliases=(faces[name], name.rstrip("?")),
        )
        for name in sorted(faces, key=lambda name: (faces[name], name not in MEANINGS))
    ]


def take(so_far: Outcome, actor: str | None, name: str) -> Outcome:
    """An outcome with one bane started or advanced."""
    after, words = _advance(name, so_far.after, actor)
    return so_far.then(words, after=after)


def _advance(name: str, state: State, actor: str | None) -> tuple[State, str]:
    """The state with a bane started or one step further on, and that in words."""
    steps = state.banes.get(name, 0) + 1
    kind = state.bane_kinds.get(name, name)
    words = f"{name}: {MEANINGS[kind]}."
    if steps > 1:
        words += f" It was in play, and now stands at {steps}."
    if kind == "Something breaks" and actor and (items := state.characters[actor].inventory):
        numbered = ", ".join(f"{n} {item.name}" for n, item in enumerate(items, start=1))
        words += f" {actor} carries: {numbered}."
    return replace(state, banes=put(state.banes, name, steps)), words


def pay_down(name: str, state: State) -> tuple[State, str]:
    """The state with a bane in play one step back, and that in words."""
    steps = state.banes[name] - 1
    left = f"{counted(steps, 'step')} of it left" if steps else "it leaves play"
    relief = _RELIEF.get(state.bane_kinds.get(name, name), "the harm is eased")
    words = f'A boon pays down "{name}": {relief}, and {left}.'
    return replace(state, banes=put(state.banes, name, steps or None)), words


@dataclass(frozen=True, slots=True)
class BaneRoll(Game):
    """Roll 1d6 for a bane in Do Anything D6, and bring it into play."""

    key: ClassVar[str] = "bane"
    title: ClassVar[str] = "Do Anything D6 bane"
    example: ClassVar[str] = "--dice 4"
    uses: ClassVar[tuple[str, ...]] = ("level", "boons", "banes")

    @classmethod
    def suggestions(cls, at: Situation) -> Mapping[str, Iterable[str]]:
        own = at.state.bane_kinds
        return {"banes": meanings(at.state), "bane_kinds": MEANINGS, "own_banes": own}

    def plan(self, at: Situation) -> Plan:
        return Plan("Pick up 1 die.", (Need(None),), match="order")

    def odds(self, at: Situation) -> Odds:
        return Odds(dict.fromkeys(MEANINGS, Fraction(1, 6)))

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        (die,) = dice
        kind = bane_named(str(die.value), at.state)
        rolled = Outcome(
            kind, kind, (f"Rolled {die.value}.",), at.state, {"meaning": MEANINGS[kind]}
        )

        def bring(name: str) -> Outcome:
            return replace(take(rolled, at.actor, name), headline=name)

        own = [name for name, its_kind in at.state.bane_kinds.items() if its_kind == kind]
        if not own:
            return bring(kind)
        default = next((name for name in own if name in at.state.banes), kind)
        return rolled.offer(bane_choices([kind, *own], at.state, "Take the bane", bring), default)
