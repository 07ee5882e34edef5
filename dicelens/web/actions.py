"""Everything that a page can ask of the table, as the bodies of `POST /page/actions`."""

from abc import abstractmethod
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from dicelens.calibration.sets.store import NO_SET, make_default
from dicelens.web.calibrating import Calibration
from dicelens.web.errors import overtaken
from dicelens.web.roll import Roll
from dicelens.web.room import Room

Text = Annotated[str, StringConstraints(max_length=1000)]
Texts = Annotated[list[Text], Field(max_length=100)]
Terms = Annotated[dict[Text, bool | int | float | Text | Texts | None], Field(max_length=50)]


class _Action(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def perform(self, room: Room, seat: str) -> None:
        with room.changing():
            self._change(room, seat)

    @abstractmethod
    def _change(self, room: Room, seat: str) -> None: ...


class SetUp(_Action):
    """Agree the next roll. What is left out stays as it is; a term set to null is taken away."""

    action: Literal["set-up"]
    game: Text | None = None
    actor: Text | None = None
    terms: Terms = Field(default_factory=dict)
    bind: Texts | None = None
    only: Texts | None = None
    note: Text | None = None

    def _change(self, room: Room, seat: str) -> None:
        place, table = room.seats.place(seat), room.table
        actor = place.intent.actor
        if "actor" in self.model_fields_set:
            actor = table.state().named(self.actor) if self.actor else None
        if self.game is not None:
            place.choose_game(table, self.game)
        was = place.intent
        place.intent = replace(
            was,
            actor=actor,
            terms={n: v for n, v in {**was.terms, **self.terms}.items() if v not in (None, "", [])},
            bind=was.bind if self.bind is None else tuple(self.bind),
            only=was.only if self.only is None else tuple(self.only),
            note=was.note if self.note is None else self.note,
        )


class TypeDice(_Action):
    """Roll typed dice, such as `6,3,2` or `red=4,white=2`."""

    action: Literal["type-dice"]
    dice: Annotated[str, StringConstraints(max_length=30_000)]

    def _change(self, room: Room, seat: str) -> None:
        room.seats.place(seat).take_typed(room.table, self.dice)


class UseSample(BaseModel):
    """Turn to the game that a sample shows, and take it as though it had been uploaded."""

    action: Literal["use-sample"]
    name: Text

    def perform(self, room: Room, seat: str) -> None:
        room.take_sample(seat, self.name)


class _OnRoll(_Action):
    stamp: Text = Field(description="The `stamp` of the roll on show, as the page last saw it.")


class _Answer(_OnRoll):
    def _change(self, room: Room, seat: str) -> None:
        room.seats.place(seat).answer(room.table, self.stamp, self._answered)

    @abstractmethod
    def _answered(self, roll: Roll) -> Roll: ...


class FixDie(_Answer):
    """Say a die's value or colour."""

    action: Literal["fix-die"]
    number: int
    value: Annotated[int, Field(ge=1)] | None = None
    colour: Text | None = None

    def _answered(self, roll: Roll) -> Roll:
        return roll.fix(self.number, self.value, self.colour)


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
        return replace(roll, answers=roll.answers.accept(self.question))


class Choose(_Answer):
    """Take the option with this key."""

    action: Literal["choose"]
    option: Text

    def _answered(self, roll: Roll) -> Roll:
        if roll.entry is not None:
            raise overtaken("That roll is finished. Undo it to choose again.")
        return replace(roll, answers=roll.answers.choose(self.option))


class Rescore(_OnRoll):
    """Score the dice on show under the terms that are now set up."""

    action: Literal["rescore"]

    def _change(self, room: Room, seat: str) -> None:
        room.seats.place(seat).rescore(room.table, self.stamp)


class Discard(_OnRoll):
    """Clear the roll on show, and leave the log alone."""

    action: Literal["discard"]

    def _change(self, room: Room, seat: str) -> None:
        room.seats.place(seat).discard(self.stamp)


class Edit(_Action):
    """Change a sheet or a tracker by hand. The view's `forms` lists the edits and their terms."""

    action: Literal["edit"]
    edit: Text
    terms: Terms = Field(default_factory=dict)

    def _change(self, room: Room, seat: str) -> None:
        room.table.edit(self.edit, self.terms)


class Undo(_Action):
    """Reverse the entry with this id, which must be the latest that stands."""

    action: Literal["undo"]
    entry: int

    def _change(self, room: Room, seat: str) -> None:
        room.undo(seat, self.entry)


class SetSecret(_Action):
    """Make this seat's rolls secret, or open again."""

    action: Literal["set-secret"]
    secret: bool

    def _change(self, room: Room, seat: str) -> None:
        room.seats.set_secret(seat, self.secret)


class SetCamera(_Action):
    """Pause or resume the camera, and take it for the place where this seat plays."""

    action: Literal["set-camera"]
    paused: bool

    def _change(self, room: Room, seat: str) -> None:
        room.seats.set_camera(seat, self.paused)


class UseSet(_Action):
    """Name colours by a taught set, or by `none`. With `default`, every command will."""

    action: Literal["use-set"]
    name: Text
    default: bool = False

    def _change(self, room: Room, seat: str) -> None:
        room.use_set(self.name)
        if self.default:
            make_default(None if room.table.dice_set is None else self.name)


class Calibrate(_Action):
    """Start teaching the set of this name, or with null stop."""

    action: Literal["calibrate"]
    name: Text | None

    def _change(self, room: Room, seat: str) -> None:
        room.kept.calibration = None if self.name is None else Calibration(self.name)


class Teach(_Action):
    """One step in teaching a throw.

    `rename` a `group` `to` a name (another group's merges them), `split` it, `bind` it `to` an
    element or pool, `move` die `number` `to` a group (none skips it), `accept` the throw, or
    `undo` the set's last lesson.
    """

    action: Literal["teach"]
    step: Literal["rename", "split", "bind", "move", "accept", "undo"]
    group: Text = ""
    number: int = 0
    to: Text = ""

    def _change(self, room: Room, seat: str) -> None:
        if (calibration := room.kept.calibration) is None:
            raise overtaken("No set is being taught. Start with its name.")
        teaching = calibration.teaching
        match self.step:
            case "rename":
                teaching.rename(self.group, self.to)
            case "split":
                teaching.split(self.group)
            case "bind":
                teaching.bind(self.group, self.to or None)
            case "move" if self.to:
                teaching.rename_die(self.number, self.to)
            case "move":
                teaching.skip(self.number)
            case "accept":
                room.use_set(calibration.accept())
            case "undo":
                teaching.undo()
                room.use_set(teaching.dice_set.name if teaching.dice_set.examples else NO_SET)


Action = Annotated[
    SetUp
    | TypeDice
    | UseSample
    | FixDie
    | DropDie
    | AddDice
    | Accept
    | Choose
    | Rescore
    | Discard
    | Edit
    | Undo
    | SetSecret
    | SetCamera
    | UseSet
    | Calibrate
    | Teach,
    Field(discriminator="action"),
]
