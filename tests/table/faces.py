"""The command line, the page and Python, each made to play the same scenario."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

import dicelens
from dicelens.rules.games.registry import GAMES
from dicelens.table import camera
from dicelens.web.actions import Action
from dicelens.web.cameras import Cameras
from dicelens.web.room import Room
from dicelens.web.views import Fittings, Views
from tests.table.throws import Replay

_ACTIONS = TypeAdapter(Action)


@dataclass(frozen=True)
class Play:
    """A player rolls. `dice` are typed ones, a photo's path, or a list of throws.

    `choose` is taken whenever it is offered. `fix` corrects a die, as `(number, value or colour)`.
    """

    game: str
    dice: object
    terms: dict = field(default_factory=dict)
    actor: str = "Ada"
    choose: tuple = ()
    fix: tuple = ()


class Page:
    """A room, driven by the actions that the page's scripts send."""

    def __init__(self, name="", room=None):
        self.name, self.room = name, room or Room()
        self._views = Views(self.room, Fittings(Cameras(None, print)))

    def seated(self, name):
        """Another browser at the same table."""
        return Page(name, self.room)

    @property
    def view(self):
        return self._views.page(self.name)

    def act(self, action, **details):
        _ACTIONS.validate_python({"action": action, **details}).perform(self.room, self.name)
        return self.view

    def answer(self, action, **details):
        return self.act(action, stamp=self.view["roll"]["stamp"], **details)

    def roll(self, game, dice, **terms):
        self.act("set-up", game=game, terms=terms)
        return self.act("type-dice", dice=dice)

    def throw(self, throw):
        self.room.take_throw(throw)
        return self.view

    def play(self, play):
        self.act("set-up", game=play.game, actor=play.actor, terms=play.terms)
        if isinstance(play.dice, list):
            for throw in play.dice:
                self.throw(throw)
                self._choose(play.choose)
            return
        if isinstance(play.dice, Path):
            self.room.take_photo(self.name, play.dice.read_bytes())
        else:
            self.act("type-dice", dice=play.dice)
        for number, to in play.fix:
            self.answer("fix-die", number=number, **{"colour" if str(to) == to else "value": to})
        self._choose(play.choose)

    def _choose(self, wanted):
        while (roll := self.view["roll"]) and roll["status"] == "choosing":
            offered = [option["key"] for option in roll["result"]["options"]]
            if (option := next((key for key in wanted if key in offered), None)) is None:
                return
            self.answer("choose", option=option)


class CommandLine:
    """`cast` and `roll`, or for throws `watch --game`."""

    def __init__(self, cli, monkeypatch):
        self.cli, self.monkeypatch = cli, monkeypatch

    def film(self, throws):
        self.monkeypatch.setattr(camera, "Camera", lambda *_, **__: Replay(throws))

    def play(self, play, *more):
        words = ["--as", play.actor, "--json", *more, *(f"--choose={key}" for key in play.choose)]
        terms = [
            (name, each)
            for name, value in play.terms.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        if isinstance(play.dice, list):
            self.film(play.dice)
            words += [f"--term={name}={value}" for name, value in terms]
            return self.cli("watch", "film.mp4", "--game", play.game, *words)
        command = [play.game] if GAMES[play.game].own_command else ["roll", play.game]
        command += [v if n == "spell" else f"--{n.replace('_', '-')}={v}" for n, v in terms]
        words += [f"--fix={number}={to}" for number, to in play.fix]
        dice = [play.dice] if isinstance(play.dice, Path) else ["--dice", play.dice]
        return self.cli(*command, *dice, *words)


class Python:
    """A program that stores each roll, and hands a held one its next throw as a handful."""

    def __init__(self):
        self.campaign = dicelens.Campaign()

    def play(self, play):
        game, answers = GAMES[play.game](**play.terms), dicelens.Answers()
        for number, to in play.fix:
            answers = answers.fix(number, to)
        for key in play.choose:
            answers = answers.choose(key)
        handfuls = []
        for dice in play.dice if isinstance(play.dice, list) else [play.dice]:
            handfuls.append(dice)
            given = handfuls if isinstance(play.dice, list) else dice
            try:
                self.campaign.roll(game, given, actor=play.actor, answers=answers)
                handfuls = []
            except dicelens.DicelensError as error:
                if not (isinstance(error, dicelens.RollHeld) or "waits on a choice" in str(error)):
                    raise


def standing():
    """Each roll that stands in the log, as `Ada dad6 6,3,2`."""
    return [
        f"{entry['actor']} {entry['game']} {','.join(str(d['value']) for d in entry['dice'])}"
        for entry in dicelens.Campaign().history()
        if entry["kind"] == "roll" and not entry["undone"]
    ]


def sheet(name="Ada"):
    return dicelens.Campaign().state()["characters"][name]
