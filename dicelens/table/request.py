"""What a player asks to roll, as they typed it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from dicelens.rules.core.game import Game
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import GAMES
from dicelens.table.setup import Setup
from dicelens.table.table import Table, no_game


@dataclass(frozen=True, slots=True)
class Request:
    """The arguments of `Table.prepare`, and a note for the log. They need not be valid yet.

    `game` is a key of `GAMES`, or a game that holds its terms. `due` is the prompt for a roll that
    an earlier one called for.
    """

    game: str | Game
    terms: Mapping[str, Any] = field(default_factory=dict)
    actor: str | None = None
    bind: tuple[str, ...] | Mapping[str, str] = ()
    only: tuple[str, ...] = ()
    note: str = ""
    beside: tuple[str, ...] = ()
    due: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.game, str | Game):
            raise no_game(self.game)

    @property
    def rules(self) -> type[Game]:
        """The game, apart from its terms."""
        game = self.game
        return GAMES[pick("game", game, GAMES)] if isinstance(game, str) else type(game)

    @property
    def title(self) -> str:
        """Such as `Ada's Do Anything D6 roll`."""
        whose = f"{self.actor}'s" if self.actor else "The"
        return f"{whose} {self.rules.title_with(self.terms).removesuffix(' roll')} roll"

    def lasting(self) -> Self:
        """Without what holds for one roll only."""
        return replace(self, terms=self.rules.terms_for_next_roll(self.terms), note="")

    def renamed(self, old: str, new: str) -> Self:
        """With its roller's new name, if it is they who were renamed."""
        return replace(self, actor=new) if self.actor == old else self

    def prepare(self, table: Table, replaces: int | None = None) -> Setup:
        """The roll on the campaign as it now stands."""
        return table.prepare(
            self.game,
            self.terms,
            actor=self.actor,
            bind=self.bind,
            only=self.only,
            beside=self.beside,
            replaces=replaces,
        )

    def to_json(self) -> dict[str, Any]:
        """The request as a page shows it."""
        return {
            "game": self.rules.key,
            "terms": dict(self.terms),
            "actor": self.actor,
            "bind": list(self.bind),
            "only": list(self.only),
            "note": self.note,
            "due": self.due,
        }
