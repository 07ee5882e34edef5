"""What outlives a restart: the seats, with whatever they show that the log does not hold."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from dicelens.campaign.logged_dice import die_from_log
from dicelens.errors import DicelensError
from dicelens.files import check_version, explain, write_atomically
from dicelens.home import data_home
from dicelens.table.answers import Answers, Rethrow
from dicelens.table.next_roll import Effect, NextRoll
from dicelens.table.offer import Offer
from dicelens.table.request import Request
from dicelens.table.roll import Roll
from dicelens.table.shot import Shot
from dicelens.vision.types import Die, DieDoubt, Marks, PictureDoubt, Reading
from dicelens.web import page_schema as schema
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import PageError
from dicelens.web.players import Player
from dicelens.web.whose_throw import WhoseThrow

# After this a seat's finished roll is in the log alone, where its dice cannot be tapped.
PICTURE_KEPT_S = 7 * 24 * 3600


def path_for(campaign: str) -> Path:
    """The file for one campaign's pages."""
    return data_home() / "page" / f"{campaign}.json"


def save(path: Path, throws: WhoseThrow) -> None:
    """Replace the file, wholly or not at all."""
    players, claimant = throws.players, throws.claimant
    page = schema.StoredPage(
        version=schema.VERSION,
        seats={
            name: _stored(player)
            for name, player in players.named.items()
            if player is claimant or not players.is_blank(player)
        },
        made={name: sorted(made) for name, made in players.made.items()},
        camera_for=claimant.seat.name if claimant else None,
        claim=throws.claim,
        paused=throws.paused,
        given_set=players.set_name,
    )
    write_atomically(path, page.model_dump_json())


def load(path: Path, throws: WhoseThrow) -> str | None:
    """Seat the players as saved, and give that run's `--set`. A bad file is refused, and left."""
    players = throws.players
    remedy = "It holds only the seats' set-ups and unfinished rolls, so it is safe to delete."
    try:
        data = json.loads(path.read_bytes())
        check_version(path, data["version"], schema.VERSION, PageError, remedy)
        page = schema.StoredPage.model_validate_json(json.dumps(schema.upgraded(data)))
        for name, seat in page.seats.items():
            _restore(players.add(name, seat.number), seat)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise PageError(f"Cannot read {path}: {explain(error)}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise PageError(f"{path} is damaged. {remedy}") from error
    players.made = {name: set(made) for name, made in page.made.items()}
    throws.claimant = None if page.camera_for is None else players.named.get(page.camera_for)
    throws.claim, throws.paused = page.claim, page.paused
    return page.given_set


def _stored(player: Player) -> schema.StoredSeat:
    """The schema takes each of its fields from the live value's attribute of that name."""
    seat, calibration = player.seat, player.calibration
    teaching = calibration and {
        "progress": calibration.teaching.to_json(),
        "shot": calibration.shot,
    }
    return schema.StoredSeat.model_validate(
        {
            "number": player.number,
            "seen_s": player.seen_s,
            "secret": seat.secret,
            "referee": player.referee,
            "undone": player.undone,
            "set_name": player.set_name,
            "next_roll": seat.next_roll,
            "open": seat.open,
            "last": seat.last,
            "offers": {why: offer.roll for why, offer in seat.offers.items()},
            "teaching": teaching,
        }
    )


def _restore(player: Player, stored: schema.StoredSeat) -> None:
    seat, next_roll = player.seat, stored.next_roll
    seat.secret, player.referee, player.set_name = stored.secret, stored.referee, stored.set_name
    now_s = player.seen_s
    player.seen_s, player.undone = stored.seen_s or now_s, stored.undone
    seat.next_roll = NextRoll(
        _request(next_roll.agreed),
        _request(next_roll.follow_up) if next_roll.follow_up else None,
        dict(next_roll.other_terms),
        list(map(_effect, next_roll.effects)),
        list(map(_effect, next_roll.undone)),
    )
    seat.open, seat.last = (_roll(roll) if roll else None for roll in (stored.open, stored.last))
    if now_s - player.seen_s > PICTURE_KEPT_S:  # or every seat ever taken would slow each save
        seat.last = None
    seat.offers = {why: Offer(why, _roll(roll)) for why, roll in stored.offers.items()}
    if teaching := stored.teaching:
        with suppress(DicelensError):  # its set was damaged meanwhile, as teaching it will report
            player.calibration = Calibration.resume(teaching.progress, _shot(teaching.shot))


def _effect(stored: schema.StoredEffect) -> Effect:
    follow_up = _request(stored.follow_up) if stored.follow_up else None
    return Effect(stored.entry, _request(stored.request), stored.carried, stored.led_on, follow_up)


def _request(stored: schema.StoredRequest) -> Request:
    return Request(**dict(stored))


def _roll(stored: schema.StoredRoll) -> Roll:
    return Roll(
        _request(stored.request),
        _shot(stored.shot),
        _answers(stored.answers),
        entry=stored.entry,
        replaces=stored.replaces,
        refused=stored.refused,
        stamp=stored.stamp,
    )


def _answers(stored: schema.StoredAnswers) -> Answers:
    rethrows = tuple(
        Rethrow(tuple(die_from_log(dict(die)) for die in each.lay), each.again, each.pushed)
        for each in stored.rethrows
    )
    return replace(Answers(**dict(stored)), rethrows=rethrows)


def _shot(stored: schema.StoredShot | None) -> Shot | None:
    if stored is None:
        return None
    seen = stored.reading
    dice, others = tuple(map(_die, seen.dice)), tuple(map(_die, seen.others))
    reading = Reading(seen.width, seen.height, dice, others, tuple(map(PictureDoubt, seen.doubts)))
    return Shot(reading, stored.jpeg, stored.by, stored.digest, stored.throw)


def _die(stored: schema.StoredDie) -> Die:
    live: dict[str, Any] = {
        "marks": Marks(stored.marks) if stored.marks else None,
        "doubts": tuple(map(DieDoubt, stored.doubts)),
        "other_shapes": tuple(map(_die, stored.other_shapes)),
    }
    return Die(**dict(stored) | live)
