"""Which of a reading's doubts could change the result, and so hold the roll."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from dicelens.rules.core.dice import RolledDie, faces_of, shape
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import dice_count
from dicelens.table.answers import Answers
from dicelens.table.gathering import MOST_TRIED, Gathering
from dicelens.table.matching import Hand
from dicelens.table.question import Question
from dicelens.table.rethrows import for_latest_throw, match_throws, resolved
from dicelens.table.setup import Setup
from dicelens.vision.types import DieDoubt, PictureDoubt, Reading

_ASKING = {
    DieDoubt.VALUE: "Die {number} looks like {a_value}, but is hard to read. What does it show?",
    DieDoubt.COLOUR: "Die {number} looks {colour}, but that is not sure. What colour is it?",
    DieDoubt.MAYBE_NOT_A_DIE: "Die {number} ({die}) may be no die at all. Is it one?",
    DieDoubt.CUT_OFF: "Die {number} is cut off by the picture's edge. Does it show {value}?",
    DieDoubt.COCKED: "Die {number} is not lying flat. Throw it again, or say what it shows.",
    DieDoubt.SIDES: "Die {number} looks like a {shape}, but that is not sure. What shape is it?",
}
_POOR_PICTURE = {
    PictureDoubt.TOO_DARK: "The picture is too dark to be sure of. Check the dice, or add light.",
    PictureDoubt.BLURRED: "The picture is blurred. Check the dice, or hold the camera still.",
    PictureDoubt.LOW_CAMERA: "The camera is too low to be sure. Check the dice, or raise it.",
}


def picture_questions(
    setup: Setup, reading: Reading, gathering: Gathering, hand: Hand
) -> Iterator[Question]:
    """The doubts about the picture as a whole, once the dice fit the plan."""
    if setup.plan.count == 0:
        return
    typed = any(die.number is None for die in gathering.dice)
    complete = len(hand.used) == setup.plan.count
    # With just the stated dice on the table, or the missed one typed in, none is unaccounted for.
    accounted = complete and (typed or not hand.aside)
    vouched = all(gathering.is_given(die, DieDoubt.VALUE) for die in hand.used)
    for doubt in reading.doubts:
        if doubt in _POOR_PICTURE and not vouched:
            yield Question(doubt.value, _POOR_PICTURE[doubt])
        elif doubt is PictureDoubt.MAYBE_MISSED and not accounted:
            yield Question(doubt.value, "A die may have been missed. Are they all there?")
    if not reading.all_dice and not complete:
        yield Question("no-dice", "No die was found in the picture. Are the typed dice all?")
    if gathering.unread and (setup.plan.match == "pool" or not complete):
        text = unread_words(len(gathering.unread))
        yield Question("others", text, gathering.unread, about=str(len(reading.others)))


def unread_words(count: int) -> str:
    """What to say of dice that have no value."""
    remedy = "Type it, if it belongs" if count == 1 else "For each, type it if it belongs"
    return f"The picture shows {dice_count(count)} that cannot be read. {remedy} to this roll."


def die_question(die: RolledDie, doubt: DieDoubt) -> Question:
    """What to ask about one doubt on one die."""
    a_value = f"{'an' if die.value in (8, 11, 18, 80) else 'a'} {die.face}"
    text = _ASKING[doubt].format(
        number=die.number,
        value=die.face,
        a_value=a_value if die.sides == 6 else f"{a_value} on a {shape(die.sides)}",
        colour=die.colour,
        shape=shape(die.sides),
        die=die,
    )
    return Question(doubt.value, text, (die.number or 0,), about=str(die.number))


def die_questions(
    setup: Setup, gathering: Gathering, hand: Hand, answers: Answers
) -> list[Question]:
    """Tries each doubted die as whatever else it might be, and asks where the result differs."""
    dice: list[RolledDie | None] = list(gathering.dice)
    aside = {die.number for die in hand.aside}
    open_doubts = [
        (index, question, others)
        for index, die in enumerate(gathering.dice)
        for doubt in gathering.doubts(die)
        if doubt in (DieDoubt.COLOUR, DieDoubt.SIDES) or die.number not in aside
        if not (question := die_question(die, doubt)).is_accepted(answers)
        if (others := _alternatives(setup, gathering, die, doubt))
    ]
    if not open_doubts:
        return []
    as_read = _result(setup, gathering, dice, answers)
    is_stated = for_latest_throw(setup, answers.rethrows).plan.count is not None

    def differs(swaps: dict[int, RolledDie | None]) -> bool:
        tried = [swaps.get(index, die) for index, die in enumerate(dice)]
        result = _result(setup, gathering, tried, answers)
        reshaped = any(die and die.sides != gathering.dice[n].sides for n, die in swaps.items())
        # A shape that the stated dice leave no room for is ruled out.
        return result != as_read and not (result is None and reshaped and is_stated)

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
        doubt = DieDoubt(question.kind)
        more = [_alternatives(setup, gathering, die, doubt) for die in ways[index] if die]
        ways[index] = list(dict.fromkeys(chain(ways[index], *more)))
    together = (dict(zip(ways, each, strict=True)) for each in product(*ways.values()))
    if math.prod(map(len, ways.values())) > MOST_TRIED or any(map(differs, together)):
        return [question for _, question, _ in open_doubts]
    return []


def _alternatives(
    setup: Setup, gathering: Gathering, die: RolledDie, doubt: DieDoubt
) -> Sequence[RolledDie | None]:
    if doubt is DieDoubt.MAYBE_NOT_A_DIE:
        return [None]
    if doubt is DieDoubt.SIDES:
        return [
            replace(other, value=value)
            for other in gathering.other_shapes(die)
            for value in (
                faces_of(other.sides)
                if DieDoubt.VALUE in gathering.doubts(other)
                else [other.value]
            )
        ]
    if doubt is not DieDoubt.COLOUR:
        return [replace(die, value=value) for value in faces_of(die.sides) if value != die.value]

    def meaning(each: RolledDie) -> object:
        if setup.plan.match == "any":
            place: object = each.colour
        elif setup.plan.match == "sorted":
            place = tuple(need for need in setup.pools_for(each) if need.sides == each.sides)
        else:
            place = each.role if not setup.by_colour or each.role in setup.roles else None
        return place, setup.is_anothers(each)

    could_be = gathering.seen[(die.number or 0) - 1].could_be
    others = [replace(die, colour=c, role=setup.role_of(c)) for c in could_be or setup.colours]
    others.append(replace(die, colour="unknown", role=None))  # a die from outside the set
    repainted = {meaning(other): other for other in others}
    return [other for means, other in repainted.items() if means != meaning(die)]


def _result(
    setup: Setup, gathering: Gathering, dice: Sequence[RolledDie | None], answers: Answers
) -> object:
    """What some dice come to, and what a push would keep. None if they do not fit the plan."""
    try:
        hand = match_throws(setup, answers.rethrows, [die for die in dice if die], gathering.seen)
        if not all(question.is_accepted(answers) for question in hand.questions):
            return None
        outcome = resolved(setup, hand.used, answers)
    except RuleError:
        return None
    kept = [
        Counter((die.role, die.value) for n, die in enumerate(hand.used) if n not in option.throws)
        for option in outcome.options
        if option.throws
    ]
    return outcome.name, outcome.details, kept
