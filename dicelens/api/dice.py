"""The forms in which Python gives a roll its dice."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from dicelens.rules.core.errors import RuleError
from dicelens.table.answers import Answers
from dicelens.table.question import Question
from dicelens.table.readable import check_camera_has_dice
from dicelens.table.seat import Seat
from dicelens.table.shot import Shot, see_photo
from dicelens.table.store_policy import Arrival
from dicelens.table.throw import Throw
from dicelens.vision.types import Reading

Dice: TypeAlias = (
    str | os.PathLike[str] | bytes | Reading | Throw
    | Mapping[str, int | Iterable[int]] | Iterable[int] | Iterable[Throw]
)  # fmt: skip
_FILE_SUFFIX = re.compile(r"\.[^\W\d]\w*$")


def give(seat: Seat, dice: Dice, answers: Answers | None) -> tuple[Question, ...]:
    """Open a roll of a photo, a reading, a camera's throws or typed faces. Gives its questions."""
    answers, setup = answers or Answers(), seat.setup
    if not isinstance(answers, Answers):
        raise RuleError(f'{answers!r} will not do for answers. Give Answers().choose("tilt"), say.')
    if isinstance(dice, Reading):
        seat.begin(Shot(dice), answers)
    elif isinstance(dice, str) and not _FILE_SUFFIX.search(dice):
        seat.begin(None, answers.add(dice))
    elif isinstance(dice, str | bytes | os.PathLike):
        seat.begin(see_photo(os.fspath(dice), seat.table.dice_set, setup.one_each), answers)
    elif isinstance(dice, Mapping):
        seat.begin(None, answers.add(dice))
    elif not isinstance(dice, Throw | Iterable) or getattr(dice, "ndim", 1) != 1:
        raise RuleError(
            f"Cannot take dice from the type {type(dice).__name__}. Give a photo's path, "
            "a reading, a throw, or faces such as [6, 3]."
        )
    else:
        items = [dice] if isinstance(dice, Throw) else list(dice)
        throws = [item for item in items if isinstance(item, Throw)]
        if throws and len(throws) == len(items):
            return _give_throws(seat, throws, answers)
        seat.begin(None, answers.add(",".join(map(str, items))))
    return seat.turn.questions


def _give_throws(seat: Seat, throws: list[Throw], answers: Answers) -> tuple[Question, ...]:
    check_camera_has_dice([seat.setup], len(answers.dice))
    if seat.arrival_of(throws[0]) is Arrival.OFFERED and all(throw.unclear for throw in throws):
        text = "Dice have moved, but no throw was seen. Do they count as a roll?"
        if not (unclear := Question("unclear", text)).is_accepted(answers):
            return (unclear,)
    seat.take_handfuls(throws, answers)
    return seat.turn.questions
