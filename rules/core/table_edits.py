"""Hand edits of what every game shares: the settings, and the bindings of colours."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, ClassVar

from dicelens.names import find
from dicelens.rules.core.bindings import Bindings, parse_bindings, refuse_misspelt_elements
from dicelens.rules.core.edits import Edit
from dicelens.rules.core.state import Chain, State, put
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import pick

SUBSETS = About(
    "Offer spells that use only some of the elements rolled.",
    label="Offer spells of fewer elements",
)
POSITION_DICE = About(
    "Add a die when controlled, and take one away when desperate.",
    label="Position changes the pool",
)
LIFT_LIMITED = About(
    "Several sixes lift even a limited effect to great.", label="Sixes lift a limited effect"
)
CHAIN = About("The dice chain: d2 to d20, or extended, d3 to d30.")
NET = About("Let Raises and Lowers cancel each other.", label="Net Raises against Lowers")


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeSettings(Edit):
    """Change the rulings that this campaign plays by."""

    key: ClassVar[str] = "settings"
    title: ClassVar[str] = "Table settings"
    command: ClassVar[str] = "campaign set"
    example: ClassVar[str] = "--chain extended --subsets"

    subsets: Annotated[bool | None, SUBSETS] = None
    position_dice: Annotated[bool | None, POSITION_DICE] = None
    lift_limited: Annotated[bool | None, LIFT_LIMITED] = None
    chain: Annotated[Chain | None, CHAIN] = None
    net: Annotated[bool | None, NET] = None
    starter_book: Annotated[bool | None, About("Offer the spells of the starter book.")] = None

    def apply(self, state: State) -> State:
        given = {name: value for name, value in self.to_json().items() if value is not None}
        return replace(state, settings=replace(state.settings, **given))


@dataclass(frozen=True, slots=True)
class Bind(Edit):
    """Bind colours to elements, pools or characters for the whole campaign."""

    key: ClassVar[str] = "bind"
    title: ClassVar[str] = "Bind colours"
    command: ClassVar[str] = "campaign bind"
    example: ClassVar[str] = "orange=fiery red=Ada"

    bindings: Annotated[Sequence[str], About("COLOUR=ELEMENT, COLOUR=POOL or COLOUR=CHARACTER.")]
    _: KW_ONLY
    pool: Annotated[
        bool, About("Each is a pool, however like an element's name it is.", label="Pools only")
    ] = False

    def apply(self, state: State) -> State:
        targets = parse_bindings(self.bindings)
        owners = [*state.characters, *(target for _, target in targets if self.pool)]
        refuse_misspelt_elements(targets, owners)
        bound = Bindings(state.elements, state.pools).bind(targets, owners)
        return replace(state, elements=bound.elements, pools=bound.pools)


@dataclass(frozen=True, slots=True)
class Unbind(Edit):
    """Free a colour of its bindings."""

    key: ClassVar[str] = "unbind"
    title: ClassVar[str] = "Unbind a colour"
    command: ClassVar[str] = "campaign unbind"
    example: ClassVar[str] = "orange"

    colour: Annotated[str, About("The colour.", suggest="bound")]

    def apply(self, state: State) -> State:
        name = pick("bound colour", self.colour, {**state.elements, **state.pools})
        elements = put(state.elements, find(name, state.elements) or name, None)
        pools = put(state.pools, find(name, state.pools) or name, None)
        return replace(state, elements=elements, pools=pools)
