"""The roll on show, as JSON for a page or the overlay."""

from collections.abc import Mapping
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.campaign.logged_dice import die_to_log
from dicelens.errors import DicelensError
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.games.registry import GAMES
from dicelens.table.readable import lacking_shapes
from dicelens.table.rethrows import for_latest_throw
from dicelens.table.roll import Roll
from dicelens.table.seat import Seat
from dicelens.table.shot import Shot
from dicelens.vision.advice import advice
from dicelens.web.errors import in_page_words
from dicelens.web.room import Room

Json = dict[str, Any]


def roll_view(room: Room, page: str) -> Json | None:
    """The roll on this page's stage: that of its own seat, or of the one that it follows.

    A seat with none is shown the table's latest, and a newer roll from the command line covers
    one that is finished. `status` is `asking`, `choosing`, `stuck` (see `problem`), `kept` or
    `undone`.
    """
    viewer, players, campaign = room.players.playing(page), room.players, room.table.campaign
    player = viewer.on_stage
    seat, roll = player.seat, player.seat.last
    if seat.open:
        return open_roll(seat) | ({} if player is viewer else {"other_terms": False})
    own = roll.entry if roll and roll.entry and roll.entry <= campaign.last_id() else 0

    def takes_the_stage(entry_id: int, secret: bool) -> bool:
        maker = players.maker(entry_id)
        if secret and not players.has_made(viewer, entry_id):
            return False
        if player is not viewer or maker is player:
            return maker is player
        return not own or (maker is None and entry_id > player.shown_after)

    if latest := campaign.latest(takes_the_stage, rolls=True, after=own):
        return logged(latest) | {"covers_own": bool(own) and not players.maker(latest.id)}
    if roll is None or not own:
        return None
    entry = campaign.entry(own)
    view = logged(entry) | _on_show(seat, roll)
    if entry.undone:
        view["other_terms"] = seat.request != roll.request
    view["other_terms"] &= player is viewer
    return view | {"dice": _dice(roll, entry.result), "correctable": entry.stands}


def open_roll(seat: Seat) -> Json:
    """A seat's open roll."""
    assert seat.open is not None
    return _open(seat, seat.open) | _on_show(seat, seat.open)


def logged(entry: Entry) -> Json:
    """A roll as the log has it. Its picture has the labels drawn in."""
    return {
        "status": "undone" if entry.undone else "kept",
        "entry": entry.id,
        "title": title(entry.game),
        "result": dict(entry.result),
        "dice": [die_to_log(die) | {"state": "counted"} for die in entry.dice],
        "picture": {"name": f"{entry.id}.jpg"} if entry.has_picture else None,
        "note": entry.note,
        "secret": entry.secret,
    }


def title(game: str | None) -> str:
    """A game's name for people."""
    return GAMES[game].title if game in GAMES else game or ""


def picture_view(shot: Shot) -> Json:
    """A picture with nothing drawn in, and the size that its dice's places refer to."""
    reading = shot.reading
    return {"width": reading.width, "height": reading.height, "name": shot.name, "from": shot.by}


def _open(seat: Seat, roll: Roll) -> Json:
    game = roll.request.rules
    view: Json = {"title": game.title, "note": roll.request.note, "correctable": True}
    view |= {"replaces": roll.replaces, "ignores_throws": seat.ignores_throws}
    try:
        turn = seat.turn
    except DicelensError as error:
        result = {"game": game.key, "actor": roll.request.actor}
        stuck = {"status": "stuck", "problem": in_page_words(str(error)), "result": result}
        return view | stuck | {"dice": _dice(roll, None)}
    result = turn.to_json()
    if turn.settled:
        problem = "This roll is finished, but is not in the log yet."
        view |= {"status": "stuck", "problem": problem, "unstored": True}
    elif turn.outcome:
        view |= {"status": "choosing", "default": turn.outcome.default}
    else:
        reading = turn.reading
        helps = advice(reading.doubts, reading.all_dice) if reading else ()
        view |= {"status": "asking", "advice": list(helps), "rethrowing": turn.awaits_rethrow}
    setup = for_latest_throw(turn.setup, turn.answers.rethrows)
    wanted = lacking_shapes(setup, () if turn.answers.rethrows else turn.dice)
    return view | {"result": result, "dice": _dice(roll, result), "wanted_shapes": wanted}


def _on_show(seat: Seat, roll: Roll) -> Json:
    is_new = roll is seat.open and not roll.replaces
    return {
        "stamp": roll.stamp,
        "secret": seat.secret,
        "picture": picture_view(shot) if (shot := roll.latest_shot) else None,
        "other_terms": seat.request != roll.request if is_new else not seat.is_set_up_for(roll),
    }


def _dice(roll: Roll, result: Mapping[str, Any] | None) -> list[Json]:
    """Every die by its number, with its place in the picture and its `state` in the roll.

    That is `counted`, `aside`, `dropped`, `unread`, or `stand-in` for a typed die that is one of
    those in the picture.
    """
    lists = {"counted": "dice", "aside": "set_aside"} if result else {}
    taken = [die | {"state": state} for state, key in lists.items() for die in (result or {})[key]]
    if not roll.seen:  # kept dice may bear the numbers of an earlier throw's picture
        taken = [die | {"number": None} for die in taken]
    by_number = {die["number"]: die for die in taken}
    dice = []
    for number, seen in enumerate(roll.seen, start=1):
        has_value = number in by_number if result else seen.value is not None
        state = "dropped" if number in roll.answers.drops else "counted" if has_value else "unread"
        as_read = seen.to_json() | {"number": number, "state": state}
        # The log keeps the names of the set that was in use then.
        named = {} if any(n == number for n, _ in roll.answers.fixes) else {"colour": seen.colour}
        dice.append(as_read | by_number.get(number, {}) | named)
    unnumbered = [die for die in taken if die["number"] is None]
    for number, typed in enumerate(roll.typed, start=len(roll.seen) + 1):
        as_typed = die_to_log(typed) | {"number": number, "typed": True, "state": "counted"}
        if die := next((each for each in unnumbered if _was_typed_as(each, typed)), None):
            unnumbered.remove(die)
            as_typed |= {key: die[key] for key in ("value", "sides", "state")}
        elif result and roll.seen:
            as_typed["state"] = "stand-in"
        dice.append(as_typed)
    return dice + [die | {"kept": True} for die in unnumbered if roll.answers.rethrows]


def _was_typed_as(die: Mapping[str, Any], typed: RolledDie) -> bool:
    value = 10 if (typed.value, die["sides"]) == (0, 10) else typed.value
    return bool(die["value"] == value and (typed.any_shape or die["sides"] == typed.sides))
