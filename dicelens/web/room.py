"""All that the pages share besides the campaign: the seats, the dice set, a teaching."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path

from dicelens.calibration.sets.store import NO_SET, choose_set, default_set_name, load_set
from dicelens.campaign.entry import Entry
from dicelens.errors import DicelensError
from dicelens.table.seen import Seen, see_photo
from dicelens.table.table import Table
from dicelens.table.throw import Throw
from dicelens.web import saved
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import PageError, overtaken
from dicelens.web.intent import Intent, first_terms
from dicelens.web.pictures import Shot
from dicelens.web.place import Place
from dicelens.web.players import NO_SEAT, Players
from dicelens.web.samples import sample, sample_set_up

_FIRST_GAME = "cast"


class Room:
    """One campaign as its pages play it. Every change is made inside `changing`, and saved."""

    def __init__(
        self,
        campaign: str | None = None,
        *,
        set_name: str | None = None,
        spellbooks: Sequence[Path] = (),
    ) -> None:
        self.table = Table(campaign, spellbooks=spellbooks)
        self.lock = threading.RLock()
        self.revision = 0
        self.on_change: Callable[[], None] = lambda: None
        self.trouble = ""
        self._path = saved.path_for(self.table.campaign.name)
        self._last_id = self.table.campaign.last_id()
        intent = Intent(_FIRST_GAME, first_terms(self.table, _FIRST_GAME))
        self.kept = saved.load(self._path) or saved.Kept(Players(Place(intent)))
        self.seats = self.kept.seats
        if set_name is not None:
            self.use_set(set_name)
        self._refresh()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the lock; afterwards save, and tell the pages."""
        with self.lock:
            self.trouble = ""
            self._refresh()
            try:
                yield
            finally:
                try:
                    saved.save(self._path, self.kept)
                    self._refresh()
                except DicelensError as error:
                    self.trouble = str(error)
                self.touch()

    def touch(self) -> None:
        """Tell the pages to look again."""
        with self.lock:
            self.revision += 1
        self.on_change()

    def notice_other_writers(self) -> None:
        """Pass on whatever the command line has written to the campaign."""
        with self.lock, suppress(DicelensError):
            if self.table.campaign.last_id() != self._last_id:
                self._refresh()
                self.touch()

    def count_page(self, seat: str, change: int) -> None:
        """Note that a seat's page has come (1) or gone (-1)."""
        with self.lock:
            self.seats.count_page(seat, change)
            with suppress(DicelensError):  # its view will say what is wrong
                self._refresh()
            self.touch()

    def log(self, seat: str) -> Iterator[Entry]:
        """The entries that this seat may see, newest first."""
        entries = self.table.campaign.newest_first()
        return (entry for entry in entries if self.seats.may_see(seat, entry))

    def calibration(self, seat: str) -> Calibration | None:
        """The teaching under way, which takes every throw but a secret one."""
        return None if seat in self.seats.hiding else self.kept.calibration

    def use_set(self, name: str) -> None:
        """Name colours by this set from now on."""
        self.table.dice_set = choose_set(name)
        self.kept.set_name = self.table.dice_set.name if self.table.dice_set else NO_SET

    def undo(self, seat: str, entry_id: int) -> None:
        """Reverse an entry if it is the latest, so that two pages' taps undo only one."""
        last = self.table.campaign.last_standing()
        if last is not None and not self.seats.may_see(seat, last):
            raise PageError(
                "The latest entry is another player's secret. Undo it from their page.",
                HTTPStatus.FORBIDDEN,
            )
        if last is None or last.id != entry_id:
            raise overtaken("That is no longer the latest entry. Look at the log again.")
        place = self.seats.screens[seat] if last.secret else self.seats.shared
        place.undo(self.table)

    def take_photo(self, seat: str, photo: bytes) -> None:
        """Read a photo for this seat's roll, or for the teaching. Play goes on meanwhile."""
        with self.lock:
            self._refresh()
            intent = self.seats.place(seat).intent
            one_each = () if self.calibration(seat) else intent.expected(self.table)[1]
        shot = Shot.of(see_photo(photo, self.table.dice_set, one_each))
        with self.changing():
            if calibration := self.calibration(seat):
                calibration.show(shot)
            else:
                self.seats.place(seat).take_photo(self.table, shot)

    def take_sample(self, seat: str, name: str) -> None:
        """Take a sample as a photo, in the game that it shows."""
        photo, set_up = sample(name), sample_set_up(name)
        with self.changing():
            if set_up and not self.calibration(seat):
                self.seats.place(seat).turn_to(self.table, *set_up)
        self.take_photo(seat, photo)

    def take_throw(self, throw: Throw) -> None:
        """Hand the camera's throw to whoever has the camera."""
        with self.changing():
            if self.seats.paused:
                return
            seat = self.seats.camera_for or NO_SEAT
            try:
                if calibration := self.calibration(seat):
                    calibration.show(Shot.of(Seen(throw.reading, throw.image_rgb, "camera")))
                else:
                    self.seats.place(seat).take_throw(self.table, throw)
            except DicelensError as error:
                self.trouble = str(error)

    def _refresh(self) -> None:
        """Catch up with the dice set's file and the campaign, which others may write too."""
        self._last_id = self.table.campaign.last_id()
        try:
            name = self.kept.set_name or default_set_name() or NO_SET
            self.table.dice_set = None if name == NO_SET else load_set(name)
        except DicelensError as error:
            self.table.dice_set, self.kept.set_name = None, NO_SET
            self.trouble = f"{error} The default names are used meanwhile."
        characters = self.table.state().characters
        for place in (self.seats.shared, *self.seats.screens.values()):
            if place.intent.actor is not None and place.intent.actor not in characters:
                place.intent = replace(place.intent, actor=None)
