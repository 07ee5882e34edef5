"""Who plays at which seat, and what each may see: the open table, screens and the camera."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from dicelens.campaign.entry import Entry
from dicelens.table.errors import Overtaken
from dicelens.table.next_roll import NextRoll
from dicelens.table.seat import Seat
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import PageError

NO_SEAT = ""
_MOST_SCREENS = 32


@dataclass(slots=True)
class Player:
    """A seat, with what a page keeps beside it.

    `set_name` None is the default set. A `calibration` under way takes the seat's pictures.
    `secrets` are the log's entries that were made here in secret.
    """

    seat: Seat
    set_name: str | None = None
    calibration: Calibration | None = None
    secrets: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Players:
    """A page gives itself a random name, and plays at the seat of that name while it is secret.

    Otherwise it shares the one named `NO_SEAT`. `camera_for` is the secret seat that has the
    camera to itself.
    """

    new_seat: Callable[[str], Seat]
    named: dict[str, Player] = field(default_factory=dict)
    camera_for: str | None = None
    paused: bool = False
    _pages: Counter[str] = field(default_factory=Counter)

    @property
    def shared(self) -> Player:
        """Where every open roll is made."""
        return self.own(NO_SEAT)

    def own(self, name: str) -> Player:
        """The player of this name, who is given a seat if need be."""
        if name not in self.named:
            self.named[name] = Player(self.new_seat(name))
        return self.named[name]

    def playing(self, name: str) -> Player:
        """Where this page's dice go."""
        return self.named[name] if self.is_hiding(name) else self.shared

    def is_hiding(self, name: str) -> bool:
        """Whether this page rolls in secret."""
        return name in self.named and self.named[name].seat.secret

    def count_page(self, name: str, change: int) -> None:
        """Note that a page of this name has come (1) or gone (-1)."""
        self._pages += Counter({name: change})

    def may_see(self, name: str, entry: Entry) -> bool:
        """A secret roll, and its undoing, are for the seat that made it and no other."""
        own = self.named[name].secrets if name in self.named else ()
        return not entry.secret or (entry.undoes or entry.id) in own

    def may_watch(self, name: str) -> bool:
        """Whether this page may see the camera's picture."""
        return self.camera_for in (None, name)

    def may_take_camera(self, name: str) -> bool:
        """Not from a secret roller whose page is open, since their dice may lie in its view."""
        return self.may_watch(name) or not self._pages[self.camera_for or NO_SEAT]

    def set_camera(self, name: str, paused: bool) -> None:
        """Pause or resume the camera, and take it for the seat at which this page plays."""
        if not self.may_take_camera(name):
            raise Overtaken("Another page has the camera for a secret roll. Wait until it is done.")
        self.paused = paused
        self.camera_for = name if self.is_hiding(name) else None

    def set_secret(self, name: str, secret: bool) -> None:
        """Go behind a screen and take the camera there, or come out."""
        if name == NO_SEAT:
            raise PageError("Only a page can roll in secret. Name its seat, as ?seat=RANDOM.")
        if secret:
            self._hide(name)
        elif self.is_hiding(name):
            if self.named[name].seat.open:
                raise Overtaken("A secret roll is still open. Finish it, or discard it.")
            self._come_out(name)

    def _hide(self, name: str) -> None:
        if name not in self.named:
            self._make_room()
        player, shared = self.own(name), self.shared
        if not player.seat.secret:
            player.seat.secret, player.set_name = True, shared.set_name
            player.seat.next_roll = NextRoll(shared.seat.next_roll.agreed)
        self.named[name] = self.named.pop(name)  # the newest comes last
        self.camera_for = self.camera_for or name

    def _make_room(self) -> None:
        """Past the most, forget the oldest screen that has neither a page nor a roll open."""
        screens = [name for name in self.named if name != NO_SEAT]
        if len(screens) < _MOST_SCREENS:
            return
        idle = [name for name in screens if not (self._pages[name] or self.named[name].seat.open)]
        if not idle:
            raise PageError(f"{_MOST_SCREENS} pages are rolling in secret. Close one first.")
        self._come_out(idle[0])
        del self.named[idle[0]]

    def _come_out(self, name: str) -> None:
        self.named[name] = Player(self.new_seat(name), secrets=self.named[name].secrets)
        if self.camera_for == name:
            self.camera_for = None
