"""Whose each throw under the shared camera is. Where nothing says, it is offered to all."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from dicelens.calibration.colour.naming import name_dice
from dicelens.errors import DicelensError
from dicelens.rules.core.dice import RolledDie
from dicelens.table.errors import Overtaken
from dicelens.table.handfuls import Handfuls
from dicelens.table.roll import new_stamp
from dicelens.table.seat import Seat
from dicelens.table.store_policy import Arrival
from dicelens.table.throw import Throw, landing_of, share_of
from dicelens.vision.types import Die, DieDoubt, Motion
from dicelens.web.players import NO_SEAT, Player, Players

Claim = Literal["next", "every", "spent"]
Shares = dict[Player, Throw]
_SECRETS_IN_VIEW = "Another player has the camera for a secret roll. Wait until they give it up."


@dataclass(frozen=True, slots=True)
class Unclaimed:
    """Dice that nobody had claimed: a throw, and its late dice."""

    throws: tuple[Throw, ...]
    handfuls: Handfuls
    stamp: str = field(default_factory=new_stamp)

    @property
    def text(self) -> str:
        """What every page is told."""
        dice = self.handfuls.reading().all_dice
        faces = ", ".join(f"{die.colour} {die.face}" for die in dice)
        return f"Whose throw was that ({faces})? It counts only if somebody takes it."


@dataclass(slots=True)
class WhoseThrow:
    """The `claimant` said "My throw", of the `next` throw or of `every` one.

    A claim that is `spent` lasts while its roll wants more dice, or calls for another roll. A seat
    that `films_itself` gets nothing from this camera, or it could count a throw twice.
    """

    players: Players
    claimant: Player | None = None
    claim: Claim = "spent"
    paused: bool = False
    unclaimed: Unclaimed | None = None
    films_itself: Callable[[Player], bool] = lambda _: False

    @property
    def thrower(self) -> Player | None:
        """Whose the next throw is: the claimant's, or else that of the only one who plays."""
        if holder := self._holder():
            return holder
        playing = list(filter(self.players.has_set_up, self.players.at_table()))
        only = playing[0] if playing else self.players.lead()
        return only if only and len(playing) < 2 and not self.films_itself(only) else None

    def may_watch(self, name: str) -> bool:
        """Whether this page may see the camera's picture."""
        thrower = self.thrower
        return thrower is None or not thrower.seat.secret or thrower.seat.name == name

    def may_claim(self, player: Player) -> bool:
        """Not from a secret roller whose page is open, since their dice may lie in its view."""
        holder = self._holder()
        if holder is None or holder is player:
            return True
        return not (holder.seat.secret and self.players.is_here(holder))

    def set_claim(self, player: Player, claim: Claim | None) -> None:
        """Say "My throw", or with None take that back."""
        if claim is not None:
            if not self.may_claim(player):
                raise Overtaken(_SECRETS_IN_VIEW)
            self.claimant, self.claim = player, claim
        elif self.claimant is player:
            self.claimant = None

    def set_paused(self, player: Player, paused: bool) -> None:
        """Stop counting the shared camera's throws, or go on."""
        if not self.may_claim(player):
            raise Overtaken(_SECRETS_IN_VIEW)
        self.paused = paused

    def follow_secrecy(self, player: Player) -> None:
        """Going secret takes the camera if it is free, so that no throw shows by oversight."""
        if not player.seat.secret:
            self.set_claim(player, None)
        elif self._holder() is None and not self.films_itself(player):
            self.set_claim(player, "next")

    def share_out(self, throw: Throw) -> Shares:
        """Each seat's part of a throw. If that is empty, the throw may have become `unclaimed`."""
        if not self.players.named:
            self.players.playing(NO_SEAT)
        thrower, earlier = self.thrower, self.unclaimed
        is_fresh = self.claimant is not None and self.claim != "spent"
        if earlier and not is_fresh and earlier.handfuls.is_amended_by(throw):
            self.unclaimed = Unclaimed((*earlier.throws, throw), earlier.handfuls.add(throw))
            return {}
        if thrower is None and (last := self.claimant) and not self.films_itself(last):
            is_its_tail = throw.unclear or last.seat.arrival_of(throw) is Arrival.AMENDS
            thrower = last if is_its_tail else None
        shares = self._by_colour(throw, thrower)
        offered = None if shares else Unclaimed((throw,), Handfuls().add(throw))
        if throw.unclear:  # perhaps only sorted dice, which use up no claim and no offer
            self.unclaimed = earlier or offered
            return shares
        self.unclaimed = offered
        if thrower in shares:
            self._spend(thrower)
        elif self._holder() is None:
            self.claimant, self.claim = next(iter(shares)) if len(shares) == 1 else None, "spent"
        return shares

    def take_unclaimed(self, player: Player, stamp: str) -> list[Shares]:
        """Share out the dice on offer as though this player had claimed them in time."""
        if self.unclaimed is None or self.unclaimed.stamp != stamp:
            raise Overtaken("Somebody has taken that throw, or thrown again.")
        player.seat.make_way()
        throws, self.unclaimed = self.unclaimed.throws, None
        if self._holder() in (None, player):
            self._spend(player)
        return [self._by_colour(throw, player) for throw in throws]

    def _spend(self, player: Player) -> None:
        if self.claimant is not player or self.claim == "next":
            self.claimant, self.claim = player, "spent"

    def _holder(self) -> Player | None:
        player = self.claimant
        if player is None or player not in self.players.at_table() or self.films_itself(player):
            return None
        goes_on = player.seat.secret or player.calibration or _wants_dice(player.seat)
        return player if goes_on or self.claim != "spent" else None

    def _by_colour(self, throw: Throw, thrower: Player | None) -> Shares:
        """Dice of a colour that is bound to a seat's character go there, and the rest to `thrower`.

        With no thrower, one die that is nobody's leaves the whole throw in doubt.
        """
        whole = {thrower: throw} if thrower else {}
        others = [
            each
            for each in self.players.at_table()
            if each is not thrower and each.seat.request.actor and not _plays_apart(each)
            if not self.films_itself(each)
            if thrower is None or _sets_aside(thrower.seat, each.seat)
        ]
        if not others or (thrower and _plays_apart(thrower)):
            return whole
        seen = {each: _thrown(throw, each.seat) for each in (*whole, *others)}
        owners = {die: _owner(die, seen, thrower) for die in seen[others[0]]}
        sharing = [each for each in seen if each in owners.values()]
        at_odds = any(
            not _sets_aside(one.seat, other.seat)
            for one in sharing
            for other in sharing
            if one is not other and thrower is None
        )
        # A die that may be anybody's leaves the throw whole, so that its thrower is asked.
        is_doubted = any(
            _may_change_hands(each.seat, die)
            for each in sharing
            for number, die in seen[each].items()
            if owners[number] is each
        )
        if None in owners.values() or at_odds or is_doubted or sharing in ([], [thrower]):
            return whole
        return {
            each: share_of(throw, {die for die, owner in owners.items() if owner is each})
            for each in sharing
        }


def _plays_apart(player: Player) -> bool:
    return player.seat.secret or player.calibration is not None


def _wants_dice(seat: Seat) -> bool:
    with suppress(DicelensError):
        if seat.open and not seat.open.is_photo and seat.turn.takes_more:
            return True
    return bool(seat.request.due)


def _thrown(throw: Throw, seat: Seat) -> dict[int | None, Die]:
    """By their ids, the dice that were thrown, named as this seat's set names them."""
    dice = name_dice(landing_of(throw).reading, seat.table.dice_set).all_dice
    return {die.track_id: die for die in dice if die.motion in (Motion.THROWN, Motion.UNCLEAR)}


def _bound_to(seat: Seat, die: Die) -> str | None:
    with suppress(DicelensError):
        return seat.setup.bindings.pool(die.colour) if die.colour else None
    return None


def _is_anothers(seat: Seat, owner: str | None) -> bool:
    with suppress(DicelensError):
        return owner is not None and seat.setup.is_anothers(RolledDie(1, role=owner))
    return False


def _sets_aside(seat: Seat, other: Seat) -> bool:
    """Not a helper's dice, say, nor any in a game that goes by their colours."""
    return _is_anothers(seat, other.request.actor)


def _owner(
    die: int | None, seen: Mapping[Player, Mapping[int | None, Die]], thrower: Player | None
) -> Player | None:
    bound = [
        player
        for player, dice in seen.items()
        if (actor := player.seat.request.actor) and _bound_to(player.seat, dice[die]) == actor
    ]
    return bound[0] if len(bound) == 1 else thrower


def _may_change_hands(seat: Seat, die: Die) -> bool:
    """Whether a doubt about its colour is also one about whose it is."""
    if DieDoubt.COLOUR not in die.doubts:
        return False
    owners = {_bound_to(seat, replace(die, colour=name)) for name in die.could_be}
    return owners != {_bound_to(seat, die)}
