"""One campaign as its pages play it: the players, one lock, and those who follow the table."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.sets.model import DiceSet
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
from dicelens.table.throw import Throw, landing_of
from dicelens.web import page_file
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import in_page_words
from dicelens.web.players import Player, Players
from dicelens.web.samples import sample, set_up_for
from dicelens.web.whose_throw import Shares, WhoseThrow

_POLICY = StorePolicy("all", at_once=True)


@dataclass(frozen=True, slots=True)
class Sent:
    """What a seat was set up for when a photo left it."""

    request: Request
    secret: bool
    calibration: Calibration | None
    dice_set: DiceSet | None
    one_each: tuple[str, ...]


class Room:
    """Every change is made inside `changing`, and saved. `table` is no seat's.

    `newest` is the seat whose open roll changed last, if no roll has been logged since.
    Subscribers have heard of the entries that are `told_up_to`.
    """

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
        self.told_up_to = self.table.campaign.last_id()
        first_game = next(iter(GAMES))
        first_request = Request(first_game, self.table.first_terms(first_game))
        given = None if set_name is None else _name_of(choose_set(set_name))
        self.players = players = Players(self._new_seat, first_request, given)
        self.throws = WhoseThrow(players)
        given_before = page_file.load(self._path, self.throws)
        players.forget_after(self.told_up_to)
        # Starting again with the same command leaves several players the sets that they chose.
        if given and (given != given_before or len(players.named) == 1):
            for player in players.named.values():
                player.set_name = given
        self.newest = next((each for each in players.at_table() if each.seat.open), None)
        self._refresh()

    @property
    def dice_set(self) -> DiceSet | None:
        """The set that names colours where no seat is given."""
        with self.lock:
            lead = self.players.lead()
            return choose_set(lead.set_name if lead else self.players.set_name)

    @contextmanager
    def changing(self, name: str | None = None) -> Iterator[None]:
        """Hold the lock, for the page of this name if any; afterwards save, and tell the pages."""
        with self.lock:
            self.trouble = ""
            if name is not None:
                self.players.playing(name).trouble = ""
            self._refresh()
            before = {each: each.seat.open for each in self.players.named.values()}
            try:
                yield
            finally:
                for player in self.players.named.values():
                    if player.seat.open not in (None, before.get(player)):
                        self.newest = self.newest if player.seat.secret else player
                for step in (self._refresh, lambda: page_file.save(self._path, self.throws)):
                    try:
                        step()
                    except DicelensError as error:
                        self.trouble = str(error)
                self.touch()

    def sit(self, name: str) -> Player:
        """The player at this page, who comes to the table if they were not at it."""
        with self.lock:
            if self.players.named.get(name) not in self.players.at_table():
                self.players.playing(name)
                self._refresh()
                self.touch()
            return self.players.playing(name)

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
            if self.table.campaign.last_id() != self.told_up_to:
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

    def may_see(self, name: str, entry: Entry) -> bool:
        """Whether this page may see an entry."""
        with self.lock:
            return self.players.may_see(self.players.named.get(name), entry)

    def log(self, name: str) -> Iterator[Entry]:
        """The entries that this page may see, newest first."""
        entries = self.table.campaign.newest_first()
        return (entry for entry in entries if self.may_see(name, entry))

    def use_set(self, player: Player, set_name: str) -> None:
        """Name this player's colours by that set from now on."""
        player.seat.table.dice_set = dice_set = choose_set(set_name)
        player.set_name = _name_of(dice_set)

    def edit(self, name: str, edit: str, terms: Mapping[str, object]) -> None:
        """Change a sheet or a tracker from this page."""
        player = self.players.playing(name)
        entry = player.seat.table.edit(edit, terms, lambda each: self.may_see(name, each))
        self._note_made(player, entry)

    def as_sent(self, name: str) -> Sent:
        """This page's set-up, for a photo that is on its way."""
        with self.lock:
            player = self.sit(name)
            self._refresh()
            seat, calibration = player.seat, player.calibration
            one_each = () if calibration else seat.one_each
            return Sent(seat.request, seat.secret, calibration, seat.table.dice_set, one_each)

    def take_photo(
        self, name: str, photo: bytes, sent: Sent | None = None, *, whole: bool = False
    ) -> None:
        """Read a photo for this page's roll, or for its teaching. Play goes on meanwhile.

        Unless the `whole` photo counts, only its dice within `--tray` do.
        """
        sent = sent or self.as_sent(name)
        tray = None if whole else self._tray
        shot = see_photo(photo, sent.dice_set, sent.one_each, tray).packed()
        with self.changing(name):
            player = self.players.playing(name)
            player.follows = None
            if (player.seat.secret, player.calibration) != (sent.secret, sent.calibration):
                raise Overtaken(
                    "Secrecy or teaching changed while the photo was read. Send it again."
                )
            if player.calibration:
                player.calibration.show(shot)
            else:
                player.seat.take_photo(shot, sent.request)

    def take_sample(self, name: str, sample_name: str) -> None:
        """Take a sample as a photo, in the game that it shows."""
        photo = sample(sample_name)
        with self.changing(name):
            player = self.players.playing(name)
            if not player.calibration:
                set_up_for(sample_name, player.seat)
        self.take_photo(name, photo, whole=True)

    def take_throw(self, throw: Throw) -> None:
        """Hand a throw to the seat whose own camera saw it, or to those whose it is."""
        with self.changing():
            if throw.owner is not None:
                shares = {self.sit(throw.owner): throw}
            elif self.throws.paused:
                return
            else:
                shares = self.throws.share_out(throw)
            self._tell_thrown(throw, next(iter(shares), None))
            self.hand_out(shares)

    def hand_out(self, shares: Shares) -> None:
        """Give each seat its part of a throw. What goes wrong at one is shown there alone."""
        for player, throw in shares.items():
            player.trouble, player.follows = "", None
            try:
                self._catch_up(player)
                if player.calibration:
                    player.calibration.show(Shot(throw.reading, throw.image_rgb, "camera").packed())
                else:
                    player.seat.take_throw(throw)
            except DicelensError as error:
                player.trouble = in_page_words(str(error))

    def _tell_thrown(self, throw: Throw, player: Player | None) -> None:
        seat = player and player.seat
        with suppress(DicelensError):
            dice_set = seat.table.dice_set if seat else self.dice_set
            throw = replace(throw, reading=name_dice(landing_of(throw).reading, dice_set))
        name, secret = (seat.name, seat.secret) if seat else (None, False)
        self._publish(Event("thrown", name, secret, throw=throw))

    def _new_seat(self, name: str) -> Seat:
        table = Table(self.table.campaign.name, spellbooks=self._spellbooks)
        seat = Seat(table, self.players.first_request, _POLICY, name=name)
        seat.listen(self._hear)
        return seat

    def _hear(self, event: Event) -> None:
        """Rolls and undos are passed on from the log, where other processes' are found too.

        A throw is told of once, however many seats share it.
        """
        if event.kind == "logged" and event.entry and event.seat is not None:
            self._note_made(self.players.named[event.seat], event.entry)
        elif event.kind in ("asked", "offered"):
            self._publish(event)

    def _note_made(self, player: Player, entry: Entry) -> None:
        self.players.note_made(player, entry)
        player.undone = []

    def _publish(self, event: Event) -> None:
        for listener in tuple(self._subscribers):
            listener(event)

    def _refresh(self) -> None:
        """Catch up with the campaign and the dice sets' files, which others may write too."""
        self._follow_the_log()
        at_table = self.players.at_table()
        for player in {*at_table, *(each.on_stage for each in at_table)}:
            self._catch_up(player)

    def _catch_up(self, player: Player) -> None:
        self._load_set(player)
        player.seat.catch_up()
        if (actor := player.seat.request.actor) and actor not in self.table.state().characters:
            player.seat.choose_actor(None)

    def _follow_the_log(self) -> None:
        campaign = self.table.campaign
        if (newest := campaign.last_id()) < self.told_up_to:  # a backup has been restored
            self.told_up_to = newest
            self.players.forget_after(newest)
        for entry in campaign.since(self.told_up_to):
            self.told_up_to = entry.id
            if names := entry.renames:
                for player in self.players.named.values():
                    player.seat.follow_renaming(*names)
            if campaign.is_of_a_roll(entry):
                maker = self.players.maker(entry.undoes or entry.id)
                self.newest = self.newest if entry.secret or entry.undoes else None
                self._publish(Event.of(entry, maker.seat.name if maker else None))

    def _load_set(self, player: Player) -> None:
        try:
            name = player.set_name or default_set_name() or NO_SET
            player.seat.table.dice_set = None if name == NO_SET else load_set(name)
        except DicelensError as error:
            player.seat.table.dice_set, player.set_name = None, NO_SET
            player.trouble = f"{in_page_words(str(error))} The default names are used meanwhile."


def _name_of(dice_set: DiceSet | None) -> str:
    return dice_set.name if dice_set else NO_SET
