"""One campaign as its pages play it: the players, one lock, and those who follow the table."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path

from dicelens.calibration.sets.store import NO_SET, choose_set, default_set_name, load_set
from dicelens.campaign.entry import Entry
from dicelens.errors import DicelensError
from dicelens.rules.games.registry import GAMES
from dicelens.table.errors import Overtaken
from dicelens.table.events import Event, Listener
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.shot import Shot, see_photo
from dicelens.table.store_policy import StorePolicy
from dicelens.table.table import Table
from dicelens.table.throw import Throw
from dicelens.web import page_file
from dicelens.web.errors import PageError
from dicelens.web.players import NO_SEAT, Player, Players
from dicelens.web.samples import sample, set_up_for

_POLICY = StorePolicy("all", at_once=True)


class Room:
    """Every change is made inside `changing`, and saved. `table` is the shared seat's."""

    def __init__(
        self,
        campaign: str | None = None,
        *,
        set_name: str | None = None,
        spellbooks: Sequence[Path] = (),
        tray: str | None = None,
    ) -> None:
        self.table = Table(campaign, spellbooks=spellbooks)
        self.lock = threading.RLock()
        self.revision = 0
        self.on_change: Callable[[], None] = lambda: None
        self.trouble = ""
        self._spellbooks = spellbooks
        self._tray = tray
        self._subscribers: list[Listener] = []
        self._path = page_file.path_for(self.table.campaign.name)
        self._last_id = self.table.campaign.last_id()
        first_game = next(iter(GAMES))
        self._first_request = Request(first_game, self.table.first_terms(first_game))
        self.players = Players(self._new_seat)
        page_file.load(self._path, self.players)
        self.players.own(NO_SEAT)
        if set_name is not None:
            for player in self.players.named.values():
                self.use_set(player, set_name)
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
                for step in (self._refresh, lambda: page_file.save(self._path, self.players)):
                    try:
                        step()
                    except DicelensError as error:
                        self.trouble = str(error)
                self.touch()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Have `listener` called with each event, until the function returned is called.

        It hears once, and in order, of every roll and undo in the log, whoever wrote it. It is
        called under the lock, so it must not wait; and it must heed each event's `is_for`.
        """
        self._subscribers.append(listener)
        return lambda: self._subscribers.remove(listener)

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

    def count_page(self, name: str, change: int) -> None:
        """Note that a page of this name has come (1) or gone (-1)."""
        with self.lock:
            self.players.count_page(name, change)
            with suppress(DicelensError):  # its view will say what is wrong
                self._refresh()
            self.touch()

    def seat(self, name: str) -> Seat:
        """The seat at which this page plays."""
        return self.players.playing(name).seat

    def log(self, name: str) -> Iterator[Entry]:
        """The entries that this page may see, newest first."""
        entries = self.table.campaign.newest_first()
        return (entry for entry in entries if self.players.may_see(name, entry))

    def use_set(self, player: Player, set_name: str) -> None:
        """Name this player's colours by that set from now on."""
        player.seat.table.dice_set = dice_set = choose_set(set_name)
        player.set_name = dice_set.name if dice_set else NO_SET

    def undo(self, name: str, entry_id: int) -> None:
        """Reverse an entry if it is the latest, so that two pages' taps undo only one."""
        last = self.table.campaign.last_standing()
        if last is not None and not self.players.may_see(name, last):
            raise PageError(
                "The latest entry is another player's secret. Undo it from their page.",
                HTTPStatus.FORBIDDEN,
            )
        if last is None or last.id != entry_id:
            raise Overtaken("That is no longer the latest entry. Look at the log again.")
        self.seat(name).undo(entry_id)

    def may_correct(self, entry_id: int) -> bool:
        """Whether a page may reopen the roll that the log has as this entry."""
        last = self.table.campaign.last_standing()
        return last is not None and last.id == entry_id

    def take_photo(self, name: str, photo: bytes, *, whole: bool = False) -> None:
        """Read a photo for this page's roll, or for its teaching. Play goes on meanwhile.

        Unless the `whole` photo counts, only its dice within `--tray` do.
        """
        with self.lock:
            self._refresh()
            player = self.players.playing(name)
            one_each = () if player.calibration else player.seat.one_each
        tray = None if whole else self._tray
        shot = see_photo(photo, player.seat.table.dice_set, one_each, tray).packed()
        with self.changing():
            player = self.players.playing(name)
            if player.calibration:
                player.calibration.show(shot)
            else:
                player.seat.take_photo(shot)

    def take_sample(self, name: str, sample_name: str) -> None:
        """Take a sample as a photo, in the game that it shows."""
        photo = sample(sample_name)
        with self.changing():
            player = self.players.playing(name)
            if not player.calibration:
                set_up_for(sample_name, player.seat)
        self.take_photo(name, photo, whole=True)

    def take_throw(self, throw: Throw) -> None:
        """Hand a throw to the page whose own camera saw it, or to whoever has the shared one."""
        with self.changing():
            if throw.owner is None and self.players.paused:
                return
            name = self.players.camera_for if throw.owner is None else throw.owner
            player = self.players.playing(name or NO_SEAT)
            try:
                if player.calibration:
                    player.calibration.show(Shot(throw.reading, throw.image_rgb, "camera").packed())
                else:
                    player.seat.take_throw(throw)
            except DicelensError as error:
                self.trouble = str(error)

    def _new_seat(self, name: str) -> Seat:
        table = self.table
        if name != NO_SEAT:
            table = Table(table.campaign.name, spellbooks=self._spellbooks)
        seat = Seat(table, self._first_request, _POLICY, name=name)
        seat.listen(self._hear)
        return seat

    def _hear(self, event: Event) -> None:
        """Rolls and undos are passed on from the log, where other processes' are found too."""
        if event.entry is None:
            self._publish(event)
        elif event.secret and event.kind == "logged":
            self.players.own(event.seat or NO_SEAT).secrets.append(event.entry.id)

    def _publish(self, event: Event) -> None:
        for listener in tuple(self._subscribers):
            listener(event)

    def _refresh(self) -> None:
        """Catch up with the campaign and the dice sets' files, which others may write too."""
        self._follow_the_log()
        characters = self.table.state().characters
        for name, player in self.players.named.items():
            if player is self.players.playing(name):
                self._load_set(player)
                player.seat.catch_up()
                if player.seat.request.actor not in (None, *characters):
                    player.seat.choose_actor(None)

    def _follow_the_log(self) -> None:
        campaign = self.table.campaign
        self._last_id = min(self._last_id, campaign.last_id())  # a backup may have been restored
        for entry in campaign.since(self._last_id):
            self._last_id = entry.id
            if (campaign.entry(entry.undoes) if entry.undoes else entry).kind == "roll":
                owners = (name for name in self.players.named if self.players.may_see(name, entry))
                self._publish(Event.of(entry, next(owners, None) if entry.secret else None))

    def _load_set(self, player: Player) -> None:
        try:
            name = player.set_name or default_set_name() or NO_SET
            player.seat.table.dice_set = None if name == NO_SET else load_set(name)
        except DicelensError as error:
            player.seat.table.dice_set, player.set_name = None, NO_SET
            self.trouble = f"{error} The default names are used meanwhile."
