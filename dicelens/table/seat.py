"""The life of a roll. The command line, the page and Python each drive a `Seat`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.errors import DicelensError
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import GAMES
from dicelens.table.answers import Answers
from dicelens.table.errors import Overtaken
from dicelens.table.events import Event, Kind, Listener
from dicelens.table.handfuls import Handfuls
from dicelens.table.next_roll import NextRoll
from dicelens.table.offer import Offer, Why
from dicelens.table.request import Request
from dicelens.table.roll import Roll, new_stamp
from dicelens.table.scorer import Scorer
from dicelens.table.setup import Setup
from dicelens.table.shot import Shot
from dicelens.table.store_policy import Arrival, StorePolicy, arrival
from dicelens.table.table import Table
from dicelens.table.throw import Throw
from dicelens.table.turn import Turn


class Seat:
    """One player's place at a table: what is set up, and at most one `open` roll.

    `last` is the latest roll that was finished here. Setting up the next roll disturbs neither.
    New dice always go to what is set up, and an open roll that they do not belong to becomes one
    of the `offers`. A seat goes by the campaign as it stood at its last `catch_up` or write.
    """

    def __init__(
        self,
        table: Table,
        request: Request,
        policy: StorePolicy,
        *,
        name: str = "",
        secret: bool = False,
    ) -> None:
        self.table = table
        self.policy = policy
        self.name = name
        self.secret = secret
        self.next_roll = NextRoll(request)
        self.open: Roll | None = None
        self.last: Roll | None = None
        self.offers: dict[Why, Offer] = {}
        self._listeners: list[Listener] = []
        self._scorer = Scorer(self.table, self.policy)

    @property
    def request(self) -> Request:
        """What the next dice are for."""
        return self.next_roll.request

    @property
    def roll(self) -> Roll | None:
        """The roll on show."""
        return self.open or self.last

    @property
    def setup(self) -> Setup:
        """The next roll's dice, odds and bindings. Raises if its terms will not do."""
        return self._scorer.setup(self.request)

    @property
    def one_each(self) -> tuple[str, ...]:
        """The colours that the next picture should hold once each, if the terms say."""
        is_rethrow = (held := self._in_play()) and held.answers.rethrows
        return () if is_rethrow else self._scorer.one_each(self.request)

    @property
    def turn(self) -> Turn:
        """What the open roll comes to. Raises if its terms or its dice will not do."""
        assert self.open is not None
        return self._scorer.turn(self.open)

    @property
    def has_result(self) -> bool:
        """Whether there is an open roll that no question holds, so that its dice are frozen."""
        turn = self._scorer.turn_if_valid(self.open)
        return turn is not None and turn.outcome is not None

    @property
    def ignores_throws(self) -> bool:
        """Whether the camera must wait until the open roll is finished or discarded."""
        roll = self._in_play()
        return roll is not None and (roll.is_photo or self.has_result)

    def listen(self, listener: Listener) -> None:
        """Call `listener` with each of this seat's events."""
        self._listeners.append(listener)

    def catch_up(self) -> None:
        """Take in what has been written meanwhile: sheets, books, and undos of its own rolls."""
        self._scorer = Scorer(self.table, self.policy)
        effects = self.next_roll.effects
        for entry in [effect.entry for effect in reversed(effects)]:
            if entry is None or self.table.campaign.stands(entry):
                break
            self.next_roll.go_back(entry)

    def choose_game(self, typed: str) -> None:
        """Turn to a game, under the terms that it was last played with."""
        game = pick("game", typed, GAMES)
        self.next_roll.turn_to(game, self.table.first_terms(game))

    def choose_actor(self, typed: str | None) -> None:
        """Give the dice to a character, or to nobody."""
        self.next_roll.pass_to(self.table.state().named(typed) if typed else None)

    def follow_renaming(self, old: str, new: str) -> None:
        """Go on playing a character under their new name."""

        def renamed(roll: Roll) -> Roll:
            return roll if roll.replaces else replace(roll, request=roll.request.renamed(old, new))

        self.next_roll.rename(old, new)
        self.open = self.open and renamed(self.open)
        self.offers = {why: Offer(why, renamed(offer.roll)) for why, offer in self.offers.items()}

    def set_terms(self, terms: Mapping[str, Any]) -> None:
        """Change some of the game's terms. An empty one is taken away."""
        merged = self.request.rules.terms_changed(self.request.terms, terms)
        self.next_roll.change(terms={n: v for n, v in merged.items() if v not in (None, "", [])})

    def is_set_up_for(self, roll: Roll) -> bool:
        """Whether the next dice would be played as this roll's were."""
        if roll is self.last or roll.replaces:
            return self.next_roll.is_as_left_by(roll.request)
        return replace(self.request, note="") == replace(roll.request, note="")

    def begin(self, shot: Shot | None, answers: Answers) -> None:
        """Open a roll whose dice and answers are all given at once."""
        self._advance(Roll(self.request, shot, answers))

    def take_typed(self, dice: str) -> None:
        """Typed dice join a roll that wants more, unless they make a whole one themselves."""
        self.make_way()
        alone, held = Roll(self.request).add(dice), self._in_play()
        if held and self._completes(held, alone):
            self._advance(self._continued(held).add(dice))
        else:
            self._advance(alone, displaced=self.open)

    def take_photo(self, shot: Shot, sent_for: Request | None = None) -> None:
        """A photo makes a new roll. Dice that were typed for it beforehand join in.

        It belongs to the set-up that it was `sent_for`, which may have changed while it was read.
        """
        if sent_for is not None and sent_for != self.request:
            self._retry_refused()
            self._advance(Roll(sent_for, shot), keep_faulty=True, displaced=self.open)
            return
        self.make_way()
        alone, held = Roll(self.request, shot), self._in_play()
        if held and held.latest_shot is None and self._completes(held, alone):
            self._advance(self._continued(held).pictured(shot), keep_faulty=True)
        else:
            self._advance(alone, keep_faulty=True, displaced=self.open)

    def arrival_of(self, throw: Throw) -> Arrival:
        """What `take_throw` would do with a throw."""
        if held := self._in_play():
            return arrival(throw, held, is_open=True, has_result=self.has_result)
        last = self.last if not self.open and self.last and self.is_set_up_for(self.last) else None
        stands = last is not None and (last.entry is None or self.table.campaign.stands(last.entry))
        return arrival(throw, last, is_open=False, has_result=stands)

    def take_throw(self, throw: Throw, said: Answers | None = None) -> Arrival:
        """Take a camera's throw for what `store_policy.arrival` says that it is.

        What was `said` before the throw holds for the roll, of each die as soon as it is there.
        """
        self._tell("thrown", throw=throw)
        self._retry_refused()
        arrived, held = self.arrival_of(throw), self._in_play()
        if arrived is Arrival.IGNORED:
            return arrived
        if arrived is Arrival.AMENDS:
            roll = self._reopened()
        else:
            roll = self._continued(held) if held else Roll(self.request, answers=said or Answers())
        roll = self._with_throws(roll, [throw])
        if said is not None and not roll.answers.rethrows:
            roll = roll.answered(said.about_first(len(roll.seen)))
        if arrived is Arrival.OFFERED:
            self._offer(Offer("unclear", replace(roll, stamp=new_stamp())))
        else:
            is_anew = arrived is Arrival.STARTS or (held and held.is_replaced_by(roll))
            self._advance(roll, keep_faulty=True, displaced=self.open if is_anew else None)
        return arrived

    def take_handfuls(self, throws: Sequence[Throw], answers: Answers) -> None:
        """Open a roll of throws that are known to belong together, or amend the last with them."""
        amends = self.arrival_of(throws[0]) is Arrival.AMENDS
        roll = (self._reopened() if amends else Roll(self.request)).answered(answers)
        self._advance(self._with_throws(roll, throws).answered(answers))

    def make_way(self) -> None:
        """Get ready for new dice. Raises while a roll of this set-up waits on a choice."""
        self._retry_refused()
        if self._in_play() and self.has_result:
            raise Overtaken("The last roll waits on a choice. Take one, or discard that roll.")

    def revise(self, change: Callable[[Roll], Roll]) -> None:
        """Change the roll on show. One that the log has stands there until it is replaced."""
        self._advance(change(self._reopened()))

    def answer(self, answers: Answers) -> None:
        """Put these answers in the place of all that was said about the roll on show."""
        self.revise(lambda roll: roll.answered(answers))

    def choose(self, option: str) -> None:
        """Take one of the open roll's options."""
        if self.open is None:
            raise Overtaken("That roll is finished. Undo it to choose again.")
        self.answer(self.open.answers.choose(option))

    def throw_again(self, places: Sequence[int]) -> None:
        """Take up some dice of the roll on show by house rule, by their places in it from 1."""

        def taken_up(roll: Roll) -> Roll:
            turn = self._scorer.turn(roll.answered(replace(roll.answers, choices=())))
            return replace(roll, answers=turn.thrown_again(places), handfuls=None)

        self.revise(taken_up)

    def rescore(self) -> None:
        """Take the dice on show for a roll under what is now set up."""
        if (roll := self.roll) is None:
            return
        if roll is self.open and roll.request == self.request and self._is_unstored():
            self._finish_at_once()
            return
        answers = replace(roll.answers, accepted=(), choices=())
        roll = replace(roll, request=self.request, answers=answers, entry=None)
        handfuls = roll.handfuls and replace(roll.handfuls, pool=self._scorer.pool(roll))
        self._advance(replace(roll, handfuls=handfuls))

    def rename_dice(self) -> None:
        """Name the dice on show by the table's set, which has changed. The log is left alone."""
        if self.last:
            self.last = self._scorer.renamed(self.last)
        if self.open and (roll := self._scorer.renamed(self.open)) is not self.open:
            self._advance(roll.answered(replace(roll.answers, choices=())), keep_faulty=True)

    def take_up(self, why: Why) -> None:
        """Make an offer the open roll. One that was put aside brings its set-up back."""
        roll = self.offers.pop(why).roll
        if why == "put-aside" and not roll.replaces:
            self.next_roll.return_to(roll.request)
        if why == "unclear" and self.open and self.open.request.lasting() == roll.request.lasting():
            self.open = None  # the offer is that roll, with a further handful
        self._advance(roll, keep_faulty=True, displaced=self.open)

    def discard(self) -> None:
        """Drop the open roll, or with none open clear the last one away. The log is left alone."""
        if self.open is None:
            self.last = None
        self.open = None
        self.offers.pop("unclear", None)

    def drop_correction_of(self, entry: int) -> None:
        """That roll is undone. Were it both redone and corrected, its dice would count twice."""
        if self.open and self.open.replaces == entry:
            self.open = None
        self.offers = {why: o for why, o in self.offers.items() if o.roll.replaces != entry}

    def finish(self) -> Entry | None:
        """Close the open roll, and store it if the policy says so. A failure leaves it open."""
        roll, turn, entry = self.open, self.turn, None
        assert roll is not None
        if self.policy.will_store(roll.request.actor):
            picture, note = roll.shot.drawn(turn) if roll.shot else None, roll.request.note
            entry = self.table.commit(turn, picture=picture, secret=self.secret, note=note)
        assert turn.outcome is not None
        if roll.replaces:
            self.next_roll.go_back(roll.replaces)
        number = entry.id if entry else None
        self.open, self.last = None, replace(roll, entry=number, replaces=None, refused=False)
        self.next_roll.move_on(roll.request, turn.outcome, number)
        self._scorer = Scorer(self.table, self.policy)
        if entry is not None:
            if roll.replaces and (undo := self.table.campaign.entry(entry.id - 1)).undoes:
                self._publish(Event.of(undo, self.name))
            self._publish(Event.of(entry, self.name))
        return entry

    def undo(self, entry: int | None = None) -> Entry:
        """Reverse an entry of the log, by default the latest that stands."""
        undo = self.table.undo(entry)
        self.next_roll.go_back(undo.undoes)
        self.catch_up()
        self._publish(Event.of(undo, self.name))
        return undo

    def redo(self, entry: int) -> Entry:
        """Make an entry that was undone stand again, as a new one."""
        copy = self.table.campaign.redo(entry)
        self.next_roll.redo(entry, copy.id)
        if self.last and self.last.entry == entry:
            self.last = replace(self.last, entry=copy.id, stamp=new_stamp())
        self.catch_up()
        self._publish(Event.of(copy, self.name))
        return copy

    def _in_play(self) -> Roll | None:
        """The open roll, if new dice could belong to it."""
        belongs = self.open and self.is_set_up_for(self.open) and not self._is_unstored()
        return self.open if belongs else None

    def _continued(self, roll: Roll) -> Roll:
        return roll if roll.replaces else replace(roll, request=self.request)

    def _reopened(self) -> Roll:
        if self.open is not None:
            return self.open
        assert self.last is not None
        if self.last.entry is None:
            self.next_roll.go_back(None)
        return replace(self.last, entry=None, replaces=self.last.entry)

    def _advance(
        self, roll: Roll, *, keep_faulty: bool = False, displaced: Roll | None = None
    ) -> None:
        """Make a roll the open one, and finish it if the policy says so.

        With `keep_faulty`, dice that were really thrown stay on show whatever is wrong, so that
        they can be scored once it is mended. Otherwise a fault changes nothing.
        """
        roll, turn = replace(roll, stamp=new_stamp(), refused=False), None
        try:
            turn = self._scorer.turn(roll)
            while further := self._without_asking(roll, turn):
                roll = further
                turn = self._scorer.turn(roll)
        except DicelensError:
            if not keep_faulty:
                raise
            turn = None
        self.open = roll
        self.offers.pop("unclear", None)
        if displaced and (displaced.seen or displaced.typed or displaced.answers.rethrows):
            self._offer(Offer("put-aside", displaced))
        if turn and turn.questions:
            self._tell("asked", " ".join(question.text for question in turn.questions))
        elif turn and self.policy.at_once and self.policy.is_ready(turn):
            self._finish_at_once()

    def _without_asking(self, roll: Roll, turn: Turn) -> Roll | None:
        """The roll one step on, if it has been pushed or the policy makes its choice."""
        if turn.pushed:
            return replace(roll, answers=turn.pushed, handfuls=None)
        option = self.policy.unasked_choice(turn)
        return roll.answered(roll.answers.choose(option)) if option else None

    def _finish_at_once(self) -> None:
        assert self.open is not None
        self.open = replace(self.open, refused=True)  # it stays so only if storing fails
        self.finish()

    def _retry_refused(self) -> None:
        if self.open and self.open.refused and self._is_unstored():
            self.finish()

    def _is_unstored(self) -> bool:
        """Whether the open roll would be in the log, but for a refusal or a change made since."""
        turn = self._scorer.turn_if_valid(self.open)
        return turn is not None and self.policy.at_once and self.policy.is_ready(turn)

    def _completes(self, held: Roll, alone: Roll) -> bool:
        """Whether new dice are the rest of a held roll, and not a roll of their own."""
        turn, own = self._scorer.turn_if_valid(held), self._scorer.turn_if_valid(alone)
        is_whole = own is not None and own.setup.plan.count is not None and not own.short
        return turn is not None and turn.takes_more and (turn.awaits_rethrow or not is_whole)

    def _with_throws(self, roll: Roll, throws: Sequence[Throw]) -> Roll:
        handfuls = roll.handfuls
        if handfuls is None:
            if roll.shot and (turn := self._scorer.turn_if_valid(roll)):
                roll = roll.carried_over(turn)
            handfuls = Handfuls(self._scorer.pool(roll))
        for throw in throws:
            handfuls = handfuls.add(throw)
        reading = handfuls.reading(self.table.dice_set, self.one_each)
        return roll.with_handful(handfuls, Shot(reading, throws[-1].image_rgb, "camera").packed())

    def _offer(self, offer: Offer) -> None:
        self.offers[offer.why] = offer
        self._tell("offered", offer.text)

    def _tell(self, kind: Kind, text: str = "", throw: Throw | None = None) -> None:
        self._publish(Event(kind, self.name, self.secret, text, throw))

    def _publish(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)
