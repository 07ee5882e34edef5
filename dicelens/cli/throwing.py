"""Waiting under a camera until a roll has its dice."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dicelens.cli.keyboard import enter_pressed
from dicelens.cli.live_panel import LivePanel, tell
from dicelens.cli.output import can_ask
from dicelens.table.answers import EVERYTHING, Answers
from dicelens.table.handfuls import STRAGGLER_S
from dicelens.table.readable import check_camera_has_dice, rest_must_be_typed
from dicelens.table.rethrows import for_latest_throw
from dicelens.table.seat import Seat
from dicelens.table.store_policy import Arrival

if TYPE_CHECKING:
    from dicelens.table.camera import Camera
    from dicelens.table.throw import Throw
    from dicelens.vision.types import Reading


@dataclass(slots=True)
class Throwing:
    """Hands a camera's throws to the `seats` that throw together, with what was `said` beforehand.

    With no terminal, a question is given up on after `patience_s`. `amended` says whether the
    roll last gathered replaces the one before it.
    """

    seats: Sequence[Seat]
    camera: Camera
    panel: LivePanel
    said: Answers = field(default_factory=Answers)
    patience_s: float = math.inf
    amended: bool = False
    _early: Throw | None = None
    _thrown_s: float = 0.0
    _shown_s: float | None = None

    def check(self) -> None:
        """Raise, before the camera is opened, if it could read none of the roll's dice."""
        check_camera_has_dice([seat.setup for seat in self.seats], len(self.said.dice))

    def gather(self, asked: str = "") -> bool:
        """Take throws until nothing is asked. False if the source ended before any.

        Enter at a terminal, or the source's end, gives the roll as it stands.
        """
        self.amended, self._shown_s = False, None
        with self.panel.showing():
            if asked:
                self._ask(asked)
            while True:
                throw, self._early = self._early or self.camera.next_throw(self._given_up), None
                if throw is not None:
                    self._take(throw)
                elif self.camera.ended or not can_ask() or not self._take_up_offer():
                    break
                if offer := self._lead.offers.get("unclear"):
                    assert offer.roll.shot is not None
                    self._show(offer.roll.shot.reading, offer.text, "Press Enter to count them.")
                elif asked := self._asked():
                    self._ask(asked)
                else:
                    break
        return self._lead.open is not None

    def gather_rethrow(self) -> None:
        """Wait for the dice of a push that was chosen after the first throw was gathered."""
        if can_ask():  # whatever was done to the dice during the prompt is no throw
            self.camera.start_afresh()
        self.gather(self._asked())

    def await_stragglers(self) -> None:
        """Where no pool is stated, give a late die its time to land before the roll is closed."""
        while self._has_open_pool() and not self.camera.ended:
            with self.panel.showing(heading=False):
                if self.camera.is_live and (outcome := self._lead.turn.outcome):
                    waiting = f"{outcome.headline}, unless a late die lands."
                    self._show(self._reading(), waiting, "Press Enter to go on.")
                throw = self.camera.next_throw(self._too_late)
            if throw is None:
                return
            if self._lead.arrival_of(throw) is not Arrival.AMENDS:
                self._early = throw
                return
            self._early, amended = throw, self.amended
            self.gather()
            self.amended = amended

    @property
    def _lead(self) -> Seat:
        """The first seat that still wants dice."""
        return next((seat for seat in self.seats if not seat.has_result), self.seats[0])

    def _take(self, throw: Throw) -> None:
        for seat in self.seats:
            seat.catch_up()  # a sheet may have been changed from another terminal during the wait
        lead, self._thrown_s = self._lead, throw.time_s
        arrived = lead.take_throw(throw, self.said)
        self.amended |= arrived is Arrival.AMENDS
        if replaced := lead.offers.pop("put-aside", None):
            tell(replaced.text, "yellow")
        self._share(lead)
        if EVERYTHING in self.said.accepted:
            self._take_up_offer()

    def _take_up_offer(self) -> bool:
        lead = self._lead
        if offered := "unclear" in lead.offers:
            lead.take_up("unclear")
            self._share(lead)
        return offered

    def _share(self, lead: Seat) -> None:
        for seat in self.seats:
            if lead.open and seat is not lead:
                seat.open = replace(lead.open, request=seat.request)
                seat.answer(replace(lead.open.answers, choices=()))

    def _reading(self) -> Reading:
        assert self._lead.open is not None and self._lead.open.shot is not None
        return self._lead.open.shot.reading

    def _asked(self) -> str:
        """The questions that a further throw could answer."""
        turns = [seat.turn for seat in self.seats]
        setups = [for_latest_throw(turn.setup, turn.answers.rethrows) for turn in turns]
        seen = len({die.number for turn in turns for die in turn.dice if die.number})
        if rest_must_be_typed(setups, len(self.said.dice), seen):
            return ""
        return " ".join(question.text for turn in turns for question in turn.questions)

    def _has_open_pool(self) -> bool:
        roll = self._lead.open
        return bool(roll and roll.handfuls and roll.handfuls.pool is None and self._lead.has_result)

    def _ask(self, asked: str) -> None:
        self._show(self._reading(), asked, "Throw, or press Enter to type the answer.")

    def _show(self, reading: Reading, words: str, at_terminal: str) -> None:
        if self.camera.is_live:
            self._shown_s = time.monotonic()
            words += f" {at_terminal}" * can_ask()
        self.panel.show_question(reading, words)

    def _given_up(self) -> bool:
        if self._shown_s is None:
            return False
        return enter_pressed() if can_ask() else time.monotonic() - self._shown_s > self.patience_s

    def _too_late(self) -> bool:
        frame = self.camera.newest
        if frame is None or frame.time_s - self._thrown_s > STRAGGLER_S:
            return True
        if self._shown_s is None:
            return False
        # A live source may stop sending frames, and with them its time.
        return time.monotonic() - self._shown_s > 2 * STRAGGLER_S or (can_ask() and enter_pressed())
