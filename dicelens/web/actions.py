"""Everything that a page can ask of the table, as the bodies of `POST /page/actions`."""

from abc import abstractmethod
from http import HTTPStatus
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from dicelens.calibration.faces.learning import Claim
from dicelens.calibration.sets import editing, lessons
from dicelens.calibration.sets.store import NO_SET, load_or_start, make_default
from dicelens.rules.core.dice import MOST_DICE
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import GAMES
from dicelens.table.errors import Overtaken
from dicelens.table.roll import Roll
from dicelens.table.seat import Seat
from dicelens.table.set_bindings import check_bindings
from dicelens.web import undoing
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import PageError
from dicelens.web.players import Player
from dicelens.web.room import Room

Text = Annotated[str, StringConstraints(max_length=1000)]
Texts = Annotated[list[Text], Field(max_length=100)]
Terms = Annotated[dict[Text, bool | int | float | Text | Texts | None], Field(max_length=50)]
_OUTDATED = "The roll has changed meanwhile. Look at it again."


class _Action(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def perform(self, room: Room, page: str) -> None:
        with room.changing(page):
            self._change(room, page)

    @abstractmethod
    def _change(self, room: Room, page: str) -> None: ...


class SetUp(_Action):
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


class TypeDice(_Action):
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


class _OnRoll(_Action):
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


class AnswerOffer(_Action):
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


class EditByHand(_Action):
    """Change a sheet or a tracker by hand. The view's `forms` lists the edits and their terms."""

    action: Literal["edit"]
    edit: Text
    terms: Terms = Field(default_factory=dict)

    def _change(self, room: Room, page: str) -> None:
        room.edit(page, self.edit, self.terms)


class Undo(_Action):
    """Reverse the entry with this id, or make the one that this seat last undid stand again."""

    action: Literal["undo", "redo"]
    entry: int

    def _change(self, room: Room, page: str) -> None:
        step = undoing.undo if self.action == "undo" else undoing.redo
        step(room.players, room.players.playing(page), self.entry)


class SetSecret(_Action):
    """Make this seat's rolls secret, or open again."""

    action: Literal["set-secret"]
    secret: bool

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        player.set_secret(self.secret)
        room.throws.follow_secrecy(player)


class SetReferee(_Action):
    """Take the referee's seat, or leave it."""

    action: Literal["set-referee"]
    referee: bool

    def _change(self, room: Room, page: str) -> None:
        room.players.playing(page).set_referee(self.referee)


class Follow(_Action):
    """As the referee, show and answer for the seat of this number. Null shows one's own roll."""

    action: Literal["follow"]
    number: int | None

    def _change(self, room: Room, page: str) -> None:
        player, seats = room.players.playing(page), room.players.named.values()
        if self.number is not None and not player.referee:
            raise PageError("Take the referee's seat to answer for others.", HTTPStatus.FORBIDDEN)
        player.follows = next((each for each in seats if each.number == self.number), None)
        player.shown_after = room.table.campaign.last_id()


class SetCamera(_Action):
    """Pause or resume the shared camera."""

    action: Literal["set-camera"]
    paused: bool

    def _change(self, room: Room, page: str) -> None:
        room.throws.set_paused(room.players.playing(page), self.paused)


class MyThrow(_Action):
    """Claim the `next` throw under the shared camera, or `every` one. Null gives it up."""

    action: Literal["my-throw"]
    claim: Literal["next", "every"] | None

    def _change(self, room: Room, page: str) -> None:
        room.throws.set_claim(room.players.playing(page), self.claim)


class TakeThrow(_Action):
    """Take the throw with this stamp, which nobody had claimed."""

    action: Literal["take-throw"]
    stamp: Text

    def _change(self, room: Room, page: str) -> None:
        for shares in room.throws.take_unclaimed(room.players.playing(page), self.stamp):
            room.hand_out(shares)


class UseSet(_Action):
    """Name colours by a taught set, or by `none`. With `default`, every command will."""

    action: Literal["use-set"]
    name: Text
    default: bool = False

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        room.use_set(player, self.name)
        if self.default:
            make_default(None if player.set_name == NO_SET else self.name)
        _rename_dice(player)


class MendSet(_Action):
    """Change the set in use.

    `rename` a `colour` `to` a name, `merge` it in`to` another, `bind` it `to` an element or pool,
    `remove` it, `move` an `example` `to` a colour, or `undo` the `lesson` with this id. If that
    would remove the set, the player must be `sure`.
    """

    action: Literal["mend-set"]
    step: Literal["rename", "merge", "bind", "remove", "move", "undo"]
    colour: Text = ""
    example: Text = ""
    lesson: Text = ""
    to: Text = ""
    sure: bool = False

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        if (dice_set := player.seat.table.dice_set) is None:
            raise Overtaken("No taught set is in use. Choose one first.")
        name = dice_set.name
        match self.step:
            case "rename":
                editing.rename(name, self.colour, self.to)
            case "merge":
                editing.merge(name, self.colour, self.to)
            case "bind":
                check_bindings({self.colour: self.to})
                lessons.bind(name, {self.colour: self.to or None})
            case "remove":
                editing.remove(name, self.colour)
            case "move":
                editing.move(name, self.example, self.to)
            case "undo":
                lessons.take_back(name, self.lesson, even_the_last=self.sure)
        room.use_set(player, NO_SET if load_or_start(name).is_empty else name)
        _rename_dice(player)


class Calibrate(_Action):
    """Start teaching the set of this name, or with null stop."""

    action: Literal["calibrate"]
    name: Text | None

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        player.calibration = None if self.name is None else Calibration(self.name)
        _rename_dice(player)


class Teach(_Action):
    """One step in teaching a throw.

    `rename` a `group` `to` a name (another group's merges them), `split` it, `bind` it `to` an
    element or pool, `move` die `number` `to` a group (none skips it), say that its `face` is
    a `value` on so many `sides` (none takes that back), `accept` the throw, or `undo` the set's
    last lesson. To overrule a sure reading, or to remove the set, the player must be `sure`.
    """

    action: Literal["teach"]
    step: Literal["rename", "split", "bind", "move", "face", "accept", "undo"]
    group: Text = ""
    number: int = 0
    value: int | None = None
    sides: int | None = None
    to: Text = ""
    sure: bool = False

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        if (calibration := player.calibration) is None:
            raise Overtaken("No set is being taught. Start with its name.")
        teaching = calibration.teaching
        match self.step:
            case "rename":
                teaching.rename(self.group, self.to)
            case "split":
                teaching.split(self.group)
            case "bind":
                check_bindings({self.group: self.to})
                teaching.bind(self.group, self.to or None)
            case "move" if self.to:
                teaching.rename_die(self.number, self.to)
            case "move":
                teaching.skip(self.number)
            case "face":
                claim = None if self.value is None else Claim(self.value, self.sides)
                calibration.teach_face(self.number, claim, insist=self.sure)
            case "accept":
                room.use_set(player, calibration.accept())
            case "undo":
                teaching.undo(even_the_last=self.sure)
                left = teaching.dice_set
                room.use_set(player, NO_SET if left.is_empty else left.name)


def _rename_dice(player: Player) -> None:
    """New names may finish the open roll, so that waits until any teaching is over."""
    if player.calibration is None:
        player.seat.catch_up()
        player.seat.rename_dice()


def _clear_if_empty(seat: Seat) -> None:
    """A roll with no dice and no result is nothing to show."""
    if (roll := seat.open) and not (roll.has_dice or roll.replaces or seat.has_result):
        seat.discard()


Action = Annotated[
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
    | EditByHand
    | Undo
    | SetSecret
    | SetReferee
    | Follow
    | SetCamera
    | MyThrow
    | TakeThrow
    | UseSet
    | MendSet
    | Calibrate
    | Teach,
    Field(discriminator="action"),
]
