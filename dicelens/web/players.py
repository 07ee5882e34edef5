"""Who plays where, and what each may see: the open table, players' screens and the camera."""

from collections import Counter
from dataclasses import dataclass, field

from dicelens.campaign.entry import Entry
from dicelens.web.errors import PageError, overtaken
from dicelens.web.place import Place

NO_SEAT = ""
_MOST_SCREENS = 32


@dataclass(slots=True)
class Players:
    """A seat is the random name that a page gives itself.

    Players play at the `shared` place, except those `hiding`, who roll in secret behind one of the
    `screens`. `camera_for` is the one of them that has the camera to itself.
    """

    shared: Place
    screens: dict[str, Place] = field(default_factory=dict)
    hiding: list[str] = field(default_factory=list)
    camera_for: str | None = None
    paused: bool = False
    _pages: Counter[str] = field(default_factory=Counter)

    def count_page(self, seat: str, change: int) -> None:
        """Note that a seat's page has come (1) or gone (-1)."""
        self._pages += Counter({seat: change})

    def place(self, seat: str) -> Place:
        """Where this seat's dice go."""
        return self.screens[seat] if seat in self.hiding else self.shared

    def may_see(self, seat: str, entry: Entry) -> bool:
        """A secret entry is for the seat that made it, and no other."""
        screen = self.screens.get(seat)
        return not entry.secret or (screen is not None and entry.id in screen.entries)

    def may_watch(self, seat: str) -> bool:
        """Whether this seat may see the camera's picture."""
        return self.camera_for in (None, seat)

    def may_take_camera(self, seat: str) -> bool:
        """Not from a secret roller whose page is open, since their dice may lie in its view."""
        return self.may_watch(seat) or not self._pages[self.camera_for or NO_SEAT]

    def set_camera(self, seat: str, paused: bool) -> None:
        """Pause or resume the camera, and take it for the place where this seat plays."""
        if not self.may_take_camera(seat):
            raise overtaken("Another page has the camera for a secret roll. Wait until it is done.")
        self.paused = paused
        self.camera_for = seat if seat in self.hiding else None

    def set_secret(self, seat: str, secret: bool) -> None:
        """Go behind a screen and take the camera there, or come out."""
        if seat == NO_SEAT:
            raise PageError("Only a page can roll in secret. Name its seat, as ?seat=RANDOM.")
        if secret:
            screen = self.screens.pop(seat, None) or Place(self.shared.intent, secret=True)
            self.screens[seat] = screen
            if seat not in self.hiding:
                screen.intent = self.shared.intent
                self.hiding.append(seat)
            self.camera_for = self.camera_for or seat
            for oldest in list(self.screens)[:-_MOST_SCREENS]:
                self._come_out(oldest)
                del self.screens[oldest]
        elif seat in self.hiding:
            if self.screens[seat].open_roll:
                raise overtaken("A secret roll is still open. Finish it, or discard it.")
            self._come_out(seat)

    def _come_out(self, seat: str) -> None:
        self.screens[seat].roll = None
        self.hiding = [other for other in self.hiding if other != seat]
        if self.camera_for == seat:
            self.camera_for = None
