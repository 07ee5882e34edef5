"""What a page can do with dice sets: choose, teach and mend them."""

from typing import Literal

from dicelens.calibration.faces.learning import Claim
from dicelens.calibration.sets import editing, lessons
from dicelens.calibration.sets.store import NO_SET, load_or_start, make_default
from dicelens.table.errors import Overtaken
from dicelens.table.set_bindings import check_bindings
from dicelens.web.base_action import BaseAction, Text
from dicelens.web.calibrating import Calibration
from dicelens.web.players import Player
from dicelens.web.room import Room


class UseSet(BaseAction):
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


class MendSet(BaseAction):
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


class Calibrate(BaseAction):
    """Start teaching the set of this name, or with null stop."""

    action: Literal["calibrate"]
    name: Text | None

    def _change(self, room: Room, page: str) -> None:
        player = room.players.playing(page)
        player.calibration = None if self.name is None else Calibration(self.name)
        _rename_dice(player)


class Teach(BaseAction):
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


SetAction = UseSet | MendSet | Calibrate | Teach
