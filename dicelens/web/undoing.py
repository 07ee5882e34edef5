"""Undo and redo at a table of several: each takes back their own, and the referee anyone's."""

from http import HTTPStatus

from dicelens.campaign.entry import Entry
from dicelens.table.errors import Overtaken
from dicelens.web.errors import PageError
from dicelens.web.players import Player, Players


def next_undo(players: Players, player: Player) -> Entry | None:
    """The latest entry that stands, passing over those of the others who are at the table."""
    others = _others(players, player)

    def is_its_own(entry_id: int, secret: bool) -> bool:
        return players.has_made(player, entry_id) or not (
            secret or players.maker(entry_id) in others
        )

    return player.seat.table.campaign.latest(is_its_own)


def may_undo(players: Players, player: Player, entry: Entry) -> bool:
    """Whether an entry stands, and is this player's to take back."""
    if not (entry.stands and players.may_see(player, entry)):
        return False
    return player.referee or players.maker(entry.id) not in _others(players, player)


def undo(players: Players, player: Player, entry_id: int) -> None:
    """Reverse an entry. It is named, so that a repeated tap undoes nothing more."""
    entry = player.seat.table.campaign.entry(entry_id)
    if players.may_see(player, entry) and not entry.stands:
        raise Overtaken("That has been undone already.")
    if not may_undo(players, player, entry):
        raise PageError("That is another player's. Undo it from their page.", HTTPStatus.FORBIDDEN)
    player.seat.undo(entry_id)
    player.undone.append(entry_id)
    for each in players.named.values():
        each.seat.drop_correction_of(entry_id)


def redo(players: Players, player: Player, entry_id: int) -> None:
    """Make the entry that this player last undid stand again, for whoever had made it."""
    if player.undone[-1:] != [entry_id]:
        raise Overtaken("That can no longer be redone. Look at the log again.")
    maker, rest = players.maker(entry_id) or player, player.undone[:-1]
    copy = maker.seat.redo(entry_id)
    for made in players.made.values():
        made.update([copy.id] * (entry_id in made))
    player.undone = rest


def _others(players: Players, player: Player) -> list[Player]:
    return [each for each in players.at_table() if each is not player]
