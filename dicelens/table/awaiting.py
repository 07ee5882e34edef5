"""What a roll still waits for from the camera."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dicelens.rules.core.dice import parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.table.answers import Answers
from dicelens.table.setup import Setup
from dicelens.table.turn import play
from dicelens.vision.types import Reading


def wanted_from_camera(
    setups: Sequence[Setup], answers: Answers
) -> tuple[int | None, Callable[[Reading], str | None]]:
    """How many dice the camera should see, if that is known, and what to ask of those so far."""
    typed = len(parse_dice(",".join(answers.typed)))
    needs = [need for setup in setups for need in setup.plan.needs]
    unreadable = sum(need.count for need in needs if need.sides != 6)
    pool = sum(need.count for need in needs) - max(typed, unreadable)
    if pool <= 0 < unreadable:
        raise RuleError(
            "The camera reads only d6 with pips, and this roll leaves it none. Use --dice."
        )

    def question(reading: Reading) -> str | None:
        # A fix may be meant for a die that a later handful brings.
        so_far = replace(
            answers,
            fixes=tuple(fix for fix in answers.fixes if fix[0] <= len(reading.dice)),
            drops=tuple(number for number in answers.drops if number <= len(reading.dice)),
            choices=(),
        )
        turns = [play(setup, reading, so_far) for setup in setups]
        if typed < unreadable and len(reading.dice) == pool:
            return None  # the rest is to be typed, so no further throw can help
        return " ".join(each.text for turn in turns for each in turn.questions) or None

    return pool if pool > 0 and all(setup.plan.needs for setup in setups) else None, question
