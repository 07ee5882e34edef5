"""What a page can do with a roll: set it up, bring dice, answer and choose."""

from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from dicelens.rules.core.dice import MOST_DICE
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import GAMES
from dicelens.table.errors import Overtaken
from dicelens.table.roll import Roll
from dicelens.table.seat import Seat
from dicelens.web.base_action import BaseAction, Terms, Text, Texts
from dicelens.web.room import Room

_OUTDATED = "The roll has changed meanwhile. Look at it again."


class SetUp(BaseAction):
    """Agree the next roll. What is left out stays as it is; a term set to null is taken away."""

    action: Literal["set-up"]
    game: Text | None = None
    actor: Text | None = None
    terms: Terms = Field(default_factory=dict)
    bind: Texts | None = None
    only: Texts | None = None
    note: Text | None = None

    def _change(self, room: Room, page: str) -> None:
        seat = room.seat(page)
        game = None if self.game is None else pick("game", self.game, GAMES)
        if "actor" in self.model_fields_set:
            seat.choose_actor(self.actor)
        if game is not None:
            seat.choose_game(game)
        seat.set_terms(self.terms)
        was = seat.request
        seat.next_roll.change(
            bind=was.bind if self.bind is None else tuple(self.bind),
            only=was.only if self.only is None else tuple(self.only),
            note=was.note if self.note is None else self.note,
        )


class TypeDice(BaseAction):
    """Roll typed dice, such as `6,3,2` or `red=4,white=2`."""

    action: Literal["type-dice"]
    dice: Annotated[str, StringConstraints(max_length=30_000)]

    def _change(self, room: Room, page: str) -> None:
        room.players.playing(page).follows = None
        seat = room.seat(page)
        seat.take_typed(self.dice)
        _clear_if_empty(seat)


class UseSample(BaseModel):
    """Turn to the game that a sample shows, and take it as though it had been uploaded."""

    action: Literal["use-sample"]
    name: Text

    def perform(self, room: Room, page: str) -> None:
        room.take_sample(page, self.name)


class _OnRoll(BaseAction):
    stamp: Text = Field(description="The `stamp` of the roll on show, as the page last saw it.")

    def _seat(self, room: Room, page: str) -> Seat:
        seat = room.players.playing(page).on_stage.seat
        if seat.roll is None or seat.roll.stamp != self.stamp:
            raise Overtaken(_OUTDATED)
        return seat

    def _correctable(self, room: Room, page: str) -> Seat:
        seat = self._seat(room, page)
        if seat.roll and seat.roll.entry and not room.table.campaign.stands(seat.roll.entry):
            raise Overtaken("That roll was undone. Redo it, or score its dice again.")
        return seat


class _Answer(_OnRoll):
    def _change(self, room: Room, page: str) -> None:
        seat = self._correctable(room, page)
        seat.revise(self._answered)
        _clear_if_empty(seat)

    @abstractmethod
    def _answered(self, roll: Roll) -> Roll: ...


class FixDie(_Answer):
    """Say a die's value, colour or sides."""

    action: Literal["fix-die"]
    number: int
    value: Annotated[int, Field(ge=0)] | None = None
    colour: Text | None = None
    sides: Annotated[int, Field(ge=2)] | None = None

    def _answered(self, roll: Roll) -> Roll:
        return roll.fix(self.number, self.value, self.colour, self.sides)


class DropDie(_Answer):
    """Remove a ghost, or a die that does not belong."""

    action: Literal["drop-die"]
    number: int

    def _answered(self, roll: Roll) -> Roll:
        return roll.drop(self.number)


class AddDice(_Answer):
    """Add dice that were missed."""

    action: Literal["add-dice"]
    dice: Text

    def _answered(self, roll: Roll) -> Roll:
        return roll.add(self.dice)


class Accept(_Answer):
    """Go on in spite of the question with this id."""

    action: Literal["accept"]
    question: Text

    def _answered(self, roll: Roll) -> Roll:
        return roll.answered(roll.answers.accept(self.question))


class Choose(_OnRoll):
    """Take the option with this key."""

    action: Literal["choose"]
    option: Text

    def _change(self, room: Room, page: str) -> None:
        self._seat(room, page).choose(self.option)


class ThrowAgain(_OnRoll):
    """Take up dice by house rule. `places` count from 1 through the result's `dice`."""

    action: Literal["throw-again"]
    places: Annotated[list[int], Field(max_length=MOST_DICE)]

    def _change(self, room: Room, page: str) -> None:
        self._correctable(room, page).throw_again(self.places)


class Rescore(_OnRoll):
    """Score the dice on show under the terms that are now set up."""

    action: Literal["rescore"]

    def _change(self, room: Room, page: str) -> None:
        seat = self._seat(room, page)
        entry = seat.roll and seat.roll.entry
        seat.rescore()
        for player in room.players.named.values():  # redone as well, its dice would count twice
            player.undone = [each for each in player.undone if each != entry]


class Discard(_OnRoll):
    """Drop the open roll or correction, and leave the log alone."""

    action: Literal["discard"]

    def _change(self, room: Room, page: str) -> None:
        self._seat(room, page).discard()


class AnswerOffer(BaseAction):
    """Take up the offered roll with this stamp, or with `take` false let it go."""

    action: Literal["answer-offer"]
    stamp: Text
    take: bool

    def _change(self, room: Room, page: str) -> None:
        seat = room.players.playing(page).on_stage.seat
        offer = next((o for o in seat.offers.values() if o.roll.stamp == self.stamp), None)
        if offer is None:
            raise Overtaken(_OUTDATED)
        if self.take:
            seat.take_up(offer.why)
        else:
            del seat.offers[offer.why]


def _clear_if_empty(seat: Seat) -> None:
    """A roll with no dice and no result is nothing to show."""
    if (roll := seat.open) and not (roll.has_dice or roll.replaces or seat.has_result):
        seat.discard()


RollAction = (
    SetUp
    | TypeDice
    | UseSample
    | FixDie
    | DropDie
    | AddDice
    | Accept
    | Choose
    | ThrowAgain
    | Rescore
    | Discard
    | AnswerOffer
)
