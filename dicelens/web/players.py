"""Who sits at which seat, who is at the table, and whose each entry of the log is."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from dicelens.campaign.entry import Entry
from dicelens.table.errors import Overtaken
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import PageError

NO_SEAT = ""
REFEREE = "the referee"  # No browser's name holds a space.
# A phone sleeps between its owner's turns, so its page's being closed says little.
LEFT_AFTER_S = 3600


@dataclass(slots=True, eq=False)
class Player:
    """A browser's seat, with what its page keeps beside it.

    The seat's name is the key to its secrets, so other pages know it by `number`. `set_name` None
    is the default set. A `calibration` under way takes the seat's pictures. A referee may be shown
    the roll of a seat that it `follows`. `undone` are the entries that it may redo, the next one
    last. Rolls from the command line up to `shown_after` no longer cover its own.
    """

    seat: Seat
    number: int
    seen_s: float = 0.0
    set_name: str | None = None
    calibration: Calibration | None = None
    referee: bool = False
    follows: "Player | None" = None
    undone: list[int] = field(default_factory=list)
    shown_after: int = 0
    trouble: str = ""

    @property
    def title(self) -> str:
        """What other pages call it."""
        return self.title_as(None if self.seat.secret else self.seat.request.actor)

    def title_as(self, actor: str | None) -> str:
        """What other pages call it for a roll by this character, or by nobody."""
        return actor or ("The referee" if self.referee else f"Seat {self.number}")

    @property
    def on_stage(self) -> "Player":
        """Whose roll its page shows."""
        other = self.follows
        return other if self.referee and other and not other.seat.secret else self

    def set_secret(self, secret: bool) -> None:
        """Keep the seat's rolls from the others, or stop. No roll crosses from secret to open."""
        seat = self.seat
        if secret == seat.secret:
            return
        _check_named(seat, "roll in secret")
        if seat.secret and (seat.open or "put-aside" in seat.offers):
            raise Overtaken("A secret roll is still open or put aside. Finish it, or discard it.")
        seat.secret, seat.last = secret, None
        seat.offers.pop("unclear", None)

    def set_referee(self, referee: bool) -> None:
        """Take the referee's seat, or leave it. Any number of browsers may share it."""
        _check_named(self.seat, "take the referee's seat")
        self.referee, self.follows = referee, None


@dataclass(slots=True)
class Players:
    """A browser gives itself a random name, and plays at the seat of that name.

    Requests that give none share the seat `NO_SEAT`, as do throws with nobody to go to, and the
    next new browser takes that one over. `made` are the log's entries by the seat that made them.
    `REFEREE` has those made in secret at the referee's seat, so that they outlast the browser.
    """

    new_seat: Callable[[str], Seat]
    first_request: Request
    set_name: str | None = None
    named: dict[str, Player] = field(default_factory=dict)
    made: dict[str, set[int]] = field(default_factory=dict)
    clock: Callable[[], float] = time.time
    _pages: Counter[str] = field(default_factory=Counter)

    def playing(self, name: str) -> Player:
        """The player of this name, who is given a seat if need be."""
        if name not in self.named and NO_SEAT in self.named:
            self.named[name] = self.named.pop(NO_SEAT)
            self.named[name].seat.name = name
            self.made.setdefault(name, set()).update(self.made.pop(NO_SEAT, ()))
        player = self.named.get(name) or self.add(name)
        player.seen_s = self.clock()
        return player

    def add(self, name: str, number: int | None = None) -> Player:
        """Make a seat, by default with the lowest free number."""
        taken = {player.number for player in self.named.values()}
        number = number or next(each for each in count(1) if each not in taken)
        self.named[name] = Player(self.new_seat(name), number, self.clock(), self.set_name)
        return self.named[name]

    def count_page(self, name: str, change: int) -> None:
        """Note that a page of this name has come (1) or gone (-1)."""
        self._pages += Counter({name: change})
        if name in self.named:
            self.playing(name)

    def is_here(self, player: Player) -> bool:
        """Whether a page of this seat is open."""
        return self._pages[player.seat.name] > 0

    def at_table(self) -> list[Player]:
        """Those whose page is open, or lately was, by their numbers."""
        now_s = self.clock()
        for player in filter(self.is_here, self.named.values()):
            player.seen_s = now_s
        lately = (each for each in self.named.values() if now_s - each.seen_s < LEFT_AFTER_S)
        return sorted(lately, key=lambda player: player.number)

    def has_set_up(self, player: Player) -> bool:
        """Whether somebody means to roll there, unlike at a phone that only watches or films."""
        seat = player.seat
        changed = seat.next_roll.agreed != self.first_request or seat.next_roll.other_terms
        return bool(changed or seat.secret or player.calibration)

    def is_blank(self, player: Player) -> bool:
        """Whether a new seat would be just the same."""
        holds = player.seat.roll or player.seat.offers or player.referee or player.undone
        return not (holds or self.has_set_up(player) or player.set_name != self.set_name)

    def lead(self) -> Player | None:
        """Who stands for the table: the first whose page is open, or else the last to go."""
        latest = max(self.named.values(), key=lambda player: player.seen_s, default=None)
        return min(self.at_table(), key=lambda player: not self.is_here(player), default=latest)

    def note_made(self, player: Player, entry: Entry) -> None:
        """Remember whose an entry is."""
        for name in (player.seat.name, *[REFEREE] * (entry.secret and player.referee)):
            self.made.setdefault(name, set()).add(entry.id)

    def forget_after(self, entry_id: int) -> None:
        """The log ends here, as after a backup was restored, so later numbers will be others'."""
        for made in self.made.values():
            made -= {each for each in made if each > entry_id}
        for player in self.named.values():
            player.undone = [each for each in player.undone if each < entry_id]

    def has_made(self, player: Player, entry_id: int) -> bool:
        """Whether an entry is this player's own."""
        names = (player.seat.name, *[REFEREE] * player.referee)
        return any(entry_id in self.made.get(name, ()) for name in names)

    def maker(self, entry_id: int) -> Player | None:
        """The seat that made an entry. The command line's have none."""
        made_it = (p for name, p in self.named.items() if entry_id in self.made.get(name, ()))
        return next(made_it, None)

    def may_see(self, player: Player | None, entry: Entry) -> bool:
        """A secret roll, and its undoing, are for the seat that made it. None is the public."""
        own = player is not None and self.has_made(player, entry.undoes or entry.id)
        return own or not entry.secret


def _check_named(seat: Seat, to: str) -> None:
    if seat.name == NO_SEAT:
        raise PageError(f"Only a page can {to}. Name its seat, as ?seat=RANDOM.")
