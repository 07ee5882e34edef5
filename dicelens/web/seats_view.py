"""What a page is shown of the other seats, of whose throw it is, and of Undo."""

from dicelens.campaign.entry import Entry
from dicelens.web import undoing
from dicelens.web.players import Player
from dicelens.web.roll_view import Json, logged, open_roll
from dicelens.web.room import Room

_GLANCED = ("status", "entry", "title", "result", "dice")


def seat_rows(room: Room) -> list[Json]:
    """Each seat that is in use, with its open roll or else its latest. Nothing here is secret.

    One whose player has `left` is listed only while it has a roll for the referee to finish.
    """
    players, rows = room.players, []
    at_table = players.at_table()
    for player in sorted(players.named.values(), key=lambda each: each.number):
        seat, left = player.seat, player not in at_table
        is_open = seat.open is not None and not seat.secret
        if players.is_blank(player) or (left and not is_open):
            continue
        roll = open_roll(seat) if is_open else _latest_public(room, player)
        name = player.title_as(roll["result"]["actor"]) if roll else player.title
        row = {"number": player.number, "name": name, "referee": player.referee}
        rows.append(row | {"left": left, "roll": roll and {key: roll.get(key) for key in _GLANCED}})
    return rows


def throw_view(room: Room, player: Player) -> Json:
    """Who has the shared camera. Where it is `contested`, the page offers "My throw"."""
    throws, players = room.throws, room.players
    thrower, unclaimed = throws.thrower, throws.unclaimed
    others = (each for each in players.at_table() if each is not player)
    return {
        "paused": throws.paused,
        "covered": not throws.may_watch(player.seat.name),
        "free": throws.may_claim(player),
        "contested": thrower is not player or any(map(players.has_set_up, others)),
        "thrower": thrower and thrower.title,
        "mine": thrower is player,
        "every": throws.claimant is player and throws.claim == "every",
        "unclaimed": unclaimed and {"text": unclaimed.text, "stamp": unclaimed.stamp},
    }


def undo_view(room: Room, player: Player) -> Json:
    """The entries that Undo and Redo would act on."""
    undone = room.table.campaign.entry(player.undone[-1]) if player.undone else None
    return {"undo": _named(undoing.next_undo(room.players, player)), "redo": _named(undone)}


def _named(entry: Entry | None) -> Json | None:
    return {"entry": entry.id, "summary": entry.title} if entry else None


def _latest_public(room: Room, player: Player) -> Json | None:
    made = room.players.made.get(player.seat.name, set())
    entry = room.table.campaign.latest(
        lambda entry_id, secret: entry_id in made and not secret,
        rolls=True,
        after=min(made, default=room.table.campaign.last_id() + 1) - 1,
    )
    return logged(entry) if entry else None
