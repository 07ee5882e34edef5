"""The roll on show, as JSON for a page or the overlay."""

from collections.abc import Mapping
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.campaign.logged_dice import die_to_log
from dicelens.errors import DicelensError
from dicelens.rules.games.registry import GAMES
from dicelens.vision.advice import advice
from dicelens.web.pictures import Shot
from dicelens.web.roll import Roll
from dicelens.web.room import Room

Json = dict[str, Any]


def roll_view(room: Room, seat: str) -> Json | None:
    """This seat's open roll, or else the latest that it may see, wherever that was made.

    `status` is `asking`, `choosing`, `stuck` (see `problem`), `kept` or `undone`.
    """
    place, campaign = room.seats.place(seat), room.table.campaign
    roll = place.roll
    if roll and roll.entry is None:
        return _open(room, roll) | _on_show(roll, seat, room)
    latest = last_roll(room, seat)
    if roll and roll.entry and (latest.id if latest else 0) <= roll.entry <= campaign.last_id():
        entry, last = campaign.entry(roll.entry), campaign.last_standing()
        correctable = last is not None and last.id == entry.id
        return (
            logged(entry)
            | _on_show(roll, seat, room)
            | {"dice": _dice(roll, entry.result), "correctable": correctable}
        )
    return logged(latest) if latest else None


def last_roll(room: Room, seat: str) -> Entry | None:
    """The latest roll that stands and that this seat may see."""
    rolls = (entry for entry in room.log(seat) if entry.kind == "roll")
    return next((entry for entry in rolls if entry.stands), None)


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
    whole = shot.reading.to_json()
    return {key: whole[key] for key in ("width", "height", "others")} | {
        "name": shot.name,
        "from": shot.by,
    }


def _open(room: Room, roll: Roll) -> Json:
    intent, table = roll.intent, room.table
    view: Json = {"title": title(intent.game), "note": intent.note, "correctable": True}
    try:
        turn = roll.play(table)
    except DicelensError as error:
        result = {"game": intent.game, "actor": intent.actor}
        stuck = {"status": "stuck", "problem": str(error), "result": result}
        return view | stuck | {"dice": _dice(roll, None)}
    result = turn.to_json()
    if turn.settled:
        problem = "This roll is not in the log yet. Score it again."
        view |= {"status": "stuck", "problem": problem}
    elif turn.outcome:
        view |= {"status": "choosing", "default": turn.outcome.default}
    else:
        reading = turn.reading
        helps = advice(reading.doubts, reading.dice) if reading else ()
        view |= {"status": "asking", "advice": list(helps)}
    most_sides = max((6, *(need.sides for need in turn.setup.plan.needs)))
    return view | {"result": result, "dice": _dice(roll, result), "most_sides": most_sides}


def _on_show(roll: Roll, seat: str, room: Room) -> Json:
    place = room.seats.place(seat)
    led_on = roll.entry is not None and place.intent.game == roll.next_game
    unchanged = led_on or place.intent in (roll.intent, roll.intent.after_a_roll())
    return {
        "stamp": roll.stamp,
        "secret": place.secret,
        "picture": picture_view(roll.shot) if roll.shot else None,
        "other_terms": not unchanged,
    }


def _dice(roll: Roll, result: Mapping[str, Any] | None) -> list[Json]:
    """Every die by its number, with its place in the picture and its `state` in the roll."""
    lists = {"counted": "dice", "aside": "set_aside"} if result else {}
    taken = [die | {"state": state} for state, key in lists.items() for die in (result or {})[key]]
    by_number = {die["number"]: die for die in taken}
    dice = []
    for number, seen in enumerate(roll.shot.reading.dice if roll.shot else (), start=1):
        state = "dropped" if number in roll.answers.drops else "counted"
        as_read = seen.to_json() | {"number": number, "sides": 6, "state": state}
        dice.append(as_read | by_number.get(number, {}))
    unnumbered = [die for die in taken if die["number"] is None]
    for typed in roll.typed:
        die = next((each for each in unnumbered if each["value"] == typed.value), None)
        if die is not None:
            unnumbered.remove(die)
        as_typed = die_to_log(typed) | {"number": len(dice) + 1, "typed": True, "state": "counted"}
        dice.append(as_typed | {key: die[key] for key in ("sides", "state")} if die else as_typed)
    return dice
