"""What the games may ask of the players' files."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from dicelens.rules.games.custom.game_file import GameFile
    from dicelens.rules.games.glasspunk.spells import Spell
    from dicelens.rules.games.oracle import OracleSheet

FileKind = Literal["spellbook", "oracle", "game"]


class Library(Protocol):
    """The players' spellbooks, oracles and games, wherever they are kept."""

    def spells(self, *, starter: bool = True) -> "Mapping[str, Spell]":
        """Every spell by its folded name, with or without those of the starter book."""

    def oracle(self, name: str) -> "OracleSheet": ...

    def game(self, name: str) -> "GameFile": ...

    def names(self, kind: FileKind) -> Sequence[str]:
        """The names that find a file of this kind."""
