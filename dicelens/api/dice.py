"""The forms in which Python gives a roll its dice."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeAlias

from dicelens.calibration.sets.model import DiceSet
from dicelens.rules.core.errors import RuleError
from dicelens.table.answers import Answers
from dicelens.table.awaiting import wanted_from_camera
from dicelens.table.handfuls import Handfuls
from dicelens.table.seen import Seen, see_photo
from dicelens.table.setup import Setup
from dicelens.table.throw import Throw
from dicelens.vision.types import Reading

Dice: TypeAlias = (
    str | os.PathLike[str] | bytes | Reading | Throw
    | Mapping[str, int] | Iterable[int] | Iterable[Throw]
)  # fmt: skip
_FILE_SUFFIX = re.compile(r"\.[^\W\d]\w*$")


@dataclass(frozen=True, slots=True)
class Given:
    """Dice as the table takes them. `seen` is there only where the picture itself was given."""

    setup: Setup
    reading: Reading | None
    answers: Answers
    seen: Seen | None = None


def take(dice: Dice, setup: Setup, answers: Answers | None, dice_set: DiceSet | None) -> Given:
    """Sort out a photo, a reading, a camera's throws or typed faces."""
    answers = answers or Answers()
    if isinstance(dice, Reading):
        # It may have been read with another set, whose names are then all that is known of it.
        palette = dict.fromkeys([*setup.palette, *(die.colour for die in dice.dice if die.colour)])
        return Given(replace(setup, palette=tuple(palette)), dice, answers)
    if isinstance(dice, str) and not _FILE_SUFFIX.search(dice):
        return Given(setup, None, answers.add(dice))
    if isinstance(dice, str | bytes | os.PathLike):
        seen = see_photo(os.fspath(dice), dice_set, setup.one_each)
        return Given(setup, seen.reading, answers, seen)
    if isinstance(dice, Mapping):
        return Given(setup, None, answers.add(",".join(f"{c}={v}" for c, v in dice.items())))
    if not isinstance(dice, Throw | Iterable) or getattr(dice, "ndim", 1) != 1:
        raise RuleError(
            f"Cannot take dice from a {type(dice).__name__}. Give a photo's path, a reading, "
            "a throw, or faces such as [6, 3]."
        )
    items: list[object] = [dice] if isinstance(dice, Throw) else list(dice)
    throws = [item for item in items if isinstance(item, Throw)]
    if not throws or len(throws) < len(items):
        return Given(setup, None, answers.add(",".join(map(str, items))))
    pool, _ = wanted_from_camera([setup], answers)
    reading = reduce(Handfuls.add, throws, Handfuls(pool)).reading(dice_set, setup.one_each)
    return Given(setup, reading, answers, Seen(reading, throws[-1].image_rgb, "camera"))
