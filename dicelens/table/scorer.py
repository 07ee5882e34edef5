"""Scores a seat's rolls, and remembers its work until the campaign may have changed."""

from contextlib import suppress
from dataclasses import replace

from dicelens.calibration.sets.model import DEFAULT_COLOURS
from dicelens.errors import DicelensError
from dicelens.table.readable import camera_pool
from dicelens.table.request import Request
from dicelens.table.rethrows import for_latest_throw
from dicelens.table.roll import Roll
from dicelens.table.setup import Setup
from dicelens.table.store_policy import StorePolicy
from dicelens.table.table import Table
from dicelens.table.turn import Turn


class Scorer:
    """Goes by the campaign as it first found it, so a player pays the price that they were shown.

    Only a roll that will be stored is asked whether its photo was scored before.
    """

    def __init__(self, table: Table, policy: StorePolicy) -> None:
        self._table = table
        self._policy = policy
        self._setups: list[tuple[Request, Setup]] = []
        self._latest: tuple[Roll, Turn] | None = None

    def setup(self, request: Request, replaces: int | None = None) -> Setup:
        """The request's dice, odds and bindings. Raises if its terms will not do."""
        for known, setup in self._setups:
            if (known, setup.replaces) == (request, replaces):
                return setup
        setup = request.prepare(self._table, replaces)
        self._setups.append((request, setup))
        return setup

    def turn(self, roll: Roll) -> Turn:
        """What a roll comes to. Raises if its terms or its dice will not do."""
        if self._latest is None or self._latest[0] is not roll:
            self._latest = roll, self._played(roll)
        return self._latest[1]

    def turn_if_valid(self, roll: Roll | None) -> Turn | None:
        """What a roll comes to, if there is one and it can be scored."""
        with suppress(DicelensError):
            return self.turn(roll) if roll else None
        return None

    def one_each(self, request: Request) -> tuple[str, ...]:
        """The colours that a picture should hold once each, if the terms say."""
        with suppress(DicelensError):
            return self.setup(request).one_each
        return ()

    def pool(self, roll: Roll) -> int | None:
        """How many dice a camera should see of a roll and those beside it, if the terms say."""
        with suppress(DicelensError):
            actors = roll.request.beside or (roll.request.actor,)
            setups = [self.setup(replace(roll.request, actor=actor)) for actor in actors]
            setups = [for_latest_throw(setup, roll.answers.rethrows) for setup in setups]
            return camera_pool(setups, len(roll.typed))
        return None

    def renamed(self, roll: Roll) -> Roll:
        """With its dice named by the table's set. Colours given by hand in other names lapse."""
        from dicelens.calibration.colour.naming import name_dice

        if (shot := roll.shot) is None:
            return roll
        dice_set = self._table.dice_set
        reading = name_dice(shot.reading, dice_set, one_each=self.one_each(roll.request))
        if reading == shot.reading:
            return roll
        known = (*DEFAULT_COLOURS, *(dice_set.colours if dice_set else ()))
        fixes = tuple(
            (number, said)
            for number, said in roll.answers.fixes
            if said in known or said.removeprefix("d").isdecimal()
        )
        answers = replace(roll.answers, fixes=fixes)
        return replace(roll, shot=replace(shot, reading=reading), answers=answers)

    def _played(self, roll: Roll) -> Turn:
        setup, shot = self.setup(roll.request, roll.replaces), roll.shot
        if shot is None:
            return self._table.play(setup, None, roll.answers)
        # It may have been read with another set, whose names are then all that is known of it.
        names = (die.colour for die in shot.reading.all_dice if die.colour)
        setup = replace(setup, palette=tuple(dict.fromkeys((*setup.palette, *names))))
        digest = shot.digest if self._policy.will_store(roll.request.actor) else None
        reading = shot.reading if roll.latest_shot else None
        return self._table.play(setup, reading, roll.answers, seen_by=shot.by, digest=digest)
