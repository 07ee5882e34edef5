"""Do Anything D6's hand edits: banes in play, and the table's own names for them."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar

from dicelens.rules.core.edits import Edit
from dicelens.rules.core.state import State, put
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import pick
from dicelens.rules.games.dad6.banes import bane_named, name_bane


@dataclass(frozen=True, slots=True)
class SetBane(Edit):
    """Put a bane in play (Do Anything D6), or take it out with 0 steps."""

    key: ClassVar[str] = "set-bane"
    title: ClassVar[str] = "Set a bane"
    command: ClassVar[str] = "bane set"
    example: ClassVar[str] = '"The dog wakes" --kind "Enemies close in" --steps 2'

    name: Annotated[
        str, About("The bane's name or face, or with a kind, a name of your own.", suggest="banes")
    ]
    _: KW_ONLY
    steps: Annotated[int, About("How far it has advanced.", 0, 999)] = 1
    kind: Annotated[
        str | None, About("Which of the six a bane of your own is.", suggest="bane_kinds")
    ] = None

    def apply(self, state: State) -> State:
        if self.kind:
            state = name_bane(state, self.name, self.kind)
        name = bane_named(self.name, state)
        return replace(state, banes=put(state.banes, name, self.steps or None))


@dataclass(frozen=True, slots=True)
class ForgetBane(Edit):
    """Forget a bane that the table named, and take it out of play."""

    key: ClassVar[str] = "forget-bane"
    title: ClassVar[str] = "Forget a bane"
    command: ClassVar[str] = "bane forget"
    example: ClassVar[str] = '"The dog wakes"'

    name: Annotated[str, About("The bane's name.", suggest="own_banes")]

    def apply(self, state: State) -> State:
        name = pick("bane of the table's own called", self.name, state.bane_kinds)
        banes, kinds = put(state.banes, name, None), put(state.bane_kinds, name, None)
        return replace(state, banes=banes, bane_kinds=kinds)
