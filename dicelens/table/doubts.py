"""Which of a reading's doubts could change the result, and so hold the roll."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import dice_count
from dicelens.table.answers import Answers
from dicelens.table.gathering import Gathered
from dicelens.table.matching import Hand, match
from dicelens.table.question import Question
from dicelens.table.setup import Setup
from dicelens.vision.types import DieDoubt, PictureDoubt, Reading

_ASKING = {
    DieDoubt.VALUE: "Die {number} looks like a {value}, but is hard to read. What does it show?",
    DieDoubt.COLOUR: "Die {number} looks {colour}, but that is not sure. What colour is it?",
    DieDoubt.MAYBE_NOT_A_DIE: "Die {number} ({colour} {value}) may be no die at all. Is it one?",
    DieDoubt.CUT_OFF: "Die {number} is cut off by the picture's edge. Does it show {value}?",
    DieDoubt.COCKED: "Die {number} is not lying flat. Throw it again, or say what it shows.",
}
_POOR_PICTURE = {
    PictureDoubt.TOO_DARK: "The picture is too dark to be sure of. Check the dice, or add light.",
    PictureDoubt.BLURRED: "The picture is blurred. Check the dice, or hold the camera still.",
}
# Past this many ways for several doubts to fall together, asking is quicker than trying them.
_MOST_TRIED = 400


def picture_questions(
    setup: Setup, reading: Reading, gathered: Sequence[Gathered], hand: Hand
) -> Iterator[Question]:
    """The doubts about the picture as a whole, once the dice fit the plan."""
    if setup.plan.count == 0:
        return
    typed = sum(each.die.number is None for each in gathered)
    vouched = {each.die.number for each in gathered if each.value_given}
    complete = len(hand.used) == setup.plan.count
    # With just the stated dice on the table, or the missed one typed in, none is unaccounted for.
    accounted = complete and (typed > 0 or not hand.aside)
    for doubt in reading.doubts:
        if doubt in _POOR_PICTURE and any(die.number not in vouched for die in hand.used):
            yield Question(doubt.value, _POOR_PICTURE[doubt])
        elif doubt is PictureDoubt.MAYBE_MISSED and not accounted:
            yield Question(doubt.value, "A die may have been missed. Are they all there?")
    if not reading.dice and not complete:
        yield Question("no-dice", "No die was found in the picture. Are the typed dice all?")
    if len(reading.others) > typed and not setup.by_colour:
        text = (
            f"The picture shows {dice_count(len(reading.others))} that cannot be read, having "
            "numerals or another shape. Type any that belong to this roll."
        )
        yield Question("others", text, about=str(len(reading.others)))


def die_question(die: RolledDie, doubt: DieDoubt) -> Question:
    """What to ask about one doubt on one die."""
    text = _ASKING[doubt].format(number=die.number, value=die.value, colour=die.colour)
    return Question(doubt.value, text, (die.number or 0,), about=str(die.number))


def die_questions(
    setup: Setup, gathered: Sequence[Gathered], hand: Hand, answers: Answers
) -> list[Question]:
    """Tries each doubted die as whatever else it might be, and asks where the result differs."""
    dice: list[RolledDie | None] = [each.die for each in gathered]
    aside = {die.number for die in hand.aside}
    open_doubts = [
        (index, die_question(each.die, doubt), others)
        for index, each in enumerate(gathered)
        for doubt in each.doubts
        if doubt is DieDoubt.COLOUR or each.die.number not in aside
        if (others := _alternatives(setup, each.die, doubt, each.could_be))
    ]
    if not open_doubts:
        return []
    as_read = _result(setup, dice, answers)

    def differs(swaps: dict[int, RolledDie | None]) -> bool:
        tried = [swaps.get(index, die) for index, die in enumerate(dice)]
        return _result(setup, tried, answers) != as_read

    held = [
        question
        for index, question, others in open_doubts
        if any(differs({index: other}) for other in others)
    ]
    if held or len(open_doubts) == 1:
        return held
    # No doubt matters alone, but they may together: two doubted sixes, where one would do.
    ways = {index: [dice[index]] for index, _, _ in open_doubts}
    for index, question, _ in open_doubts:
        doubt, could_be = DieDoubt(question.kind), gathered[index].could_be
        more = [_alternatives(setup, die, doubt, could_be) for die in ways[index] if die]
        ways[index] = list(dict.fromkeys(chain(ways[index], *more)))
    together = (dict(zip(ways, each, strict=True)) for each in product(*ways.values()))
    if math.prod(map(len, ways.values())) > _MOST_TRIED or any(map(differs, together)):
        return [question for _, question, _ in open_doubts]
    return []


def _alternatives(
    setup: Setup, die: RolledDie, doubt: DieDoubt, could_be: Sequence[str]
) -> list[RolledDie | None]:
    if doubt is DieDoubt.MAYBE_NOT_A_DIE:
        return [None]
    if doubt is not DieDoubt.COLOUR:
        return [replace(die, value=value) for value in range(1, 7) if value != die.value]

    def meaning(each: RolledDie) -> tuple[str | None, bool]:
        counts = not setup.by_colour or each.role in setup.roles
        return each.role if counts else None, setup.is_anothers(each)

    others = [replace(die, colour=c, role=setup.role_of(c)) for c in could_be or setup.colours]
    others.append(replace(die, colour="unknown", role=None))  # a die from outside the set
    repainted = {meaning(other): other for other in others}
    return [other for means, other in repainted.items() if means != meaning(die)]


def _result(setup: Setup, dice: Sequence[RolledDie | None], answers: Answers) -> object:
    """What some dice come to, in a form to compare. None where they would not fit the plan."""
    try:
        hand = match(setup, [die for die in dice if die])
    except RuleError:
        return None
    if not all(question.is_accepted(answers) for question in hand.questions):
        return None
    outcome = setup.game.resolve(hand.used, setup.at)
    return outcome.name, outcome.details
