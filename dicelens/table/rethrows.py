"""A push, or some dice thrown again by house rule: one roll of several throws."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Need
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.words import joined
from dicelens.table.answers import EVERYTHING, Answers, Rethrow
from dicelens.table.matching import Hand, fits, match
from dicelens.table.question import Question
from dicelens.table.setup import Setup
from dicelens.vision.types import Die


def before_rethrow(setup: Setup, answers: Answers, rethrow: Rethrow) -> Answers:
    """The answers with one throw closed, and nothing yet said of the next."""
    if setup.beside:
        raise RuleError("Only one player's dice can be thrown again. Roll for each on their own.")
    waved = [question.id for question in match(setup, rethrow.lay).questions]
    waved += [each for each in (EVERYTHING, "repeat") if each in answers.accepted]
    return Answers(accepted=tuple(waved), rethrows=(*answers.rethrows, rethrow))


def for_latest_throw(setup: Setup, rethrows: Sequence[Rethrow]) -> Setup:
    """The set-up with a plan for just the dice that are thrown now."""
    if not rethrows:
        return setup
    lay, plan = rethrows[-1].lay, setup.plan
    taken = [lay[place] for place in rethrows[-1].again]
    counts = Counter(die.role for die in taken)
    if plan.match == "sorted":
        needs = [replace(need, count=counts[need.role], open=False) for need in plan.needs]
    elif setup.by_colour:
        needs = [Need(role) for role in counts]
    elif plan.match in ("order", "any"):
        needs, plan = [Need(None, 1, die.sides) for die in taken], replace(plan, match="order")
    else:
        needs = [Need(None, len(taken))]
    pick_up = f"Throw again: {_dice(taken, lay)}."
    return replace(setup, plan=replace(plan, needs=tuple(needs), pick_up=pick_up))


def match_throws(
    setup: Setup, rethrows: Sequence[Rethrow], dice: Sequence[RolledDie], seen: Sequence[Die]
) -> Hand:
    """As `match`, where the dice of the latest throw take the places of those thrown again.

    A photo may show the kept dice too, if it shows them all.
    """
    if not rethrows:
        return match(setup, dice)
    again, latest = rethrows[-1].again, for_latest_throw(setup, rethrows)
    lay = [replace(die, number=None) if seen else die for die in rethrows[-1].lay]
    if match(setup, lay).used != tuple(lay):
        raise RuleError("These dice were thrown again under other terms. Roll anew.")
    kept = [place for place in range(len(lay)) if place not in again]
    if kept and seen and not fits(latest, dice):
        lying = _still_lying(setup, lay, kept, dice, seen)
        lay = [lying.get(place, die) for place, die in enumerate(lay)]
        found = {die.number for die in lying.values()}
        dice = [die for die in dice if die.number not in found]
    hand = match(latest, dice)
    if hand.questions and not (dice and fits(latest, dice)):
        questions = tuple(_strict(question, latest) for question in hand.questions)
        return Hand((*(lay[place] for place in kept), *hand.used), hand.aside, questions)
    thrown = list(hand.used)
    for place in again:
        old = lay[place]
        thrown.remove(new := min(thrown, key=lambda each: _unlike(each, old)))
        # It is the same die, so one that is typed with no colour keeps the one that it had.
        is_bare = new.colour is None and new.role in (None, old.role)
        lay[place] = replace(new, colour=old.colour, role=old.role) if is_bare else new
    whole = match(setup, lay)
    return Hand(whole.used, hand.aside, (*hand.questions, *whole.questions))


def resolved(setup: Setup, dice: Sequence[RolledDie], answers: Answers) -> Outcome:
    """What dice that fit the plan come to, after the pushes that were made."""
    pushed = sum(each.pushed for each in answers.rethrows)
    return setup.game.resolve(dice, replace(setup.at, pushed=pushed))


def throws(rethrows: Sequence[Rethrow], dice: Sequence[RolledDie]) -> list[Sequence[RolledDie]]:
    """The dice that each throw of a finished roll brought, given those that count in the end."""
    lays = [*(each.lay for each in rethrows), dice]
    later = zip(rethrows, lays[1:], strict=True)
    return [lays[0], *([lay[place] for place in each.again] for each, lay in later)]


def working(rethrows: Sequence[Rethrow], dice: Sequence[RolledDie]) -> Iterator[str]:
    """What each throw brought, where there were several."""
    first, *later = throws(rethrows, dice)
    if later:
        yield f"First throw: {_dice(first, dice)}."
    for each, brought in zip(rethrows, later, strict=True):
        why = "Pushed" if each.pushed else "Thrown again by house rule"
        taken = [each.lay[place] for place in each.again]
        yield f"{why}: {_dice(taken, dice)}, now {_dice(brought, dice)}."


def _still_lying(
    setup: Setup,
    lay: Sequence[RolledDie],
    kept: Sequence[int],
    dice: Sequence[RolledDie],
    seen: Sequence[Die],
) -> dict[int, RolledDie]:
    """The picture's die for each kept one, or none unless the whole roll is there."""
    whole, lying = list(match(setup, dice).used), {}
    still = [die for die in whole if die.number and not seen[die.number - 1].moved]
    for place in kept:
        alike = [die for die in still if die.value == lay[place].value]
        die = min(alike, key=lambda each: _unlike(each, lay[place]), default=None)
        if die is None or (die.role, die.sides) != (lay[place].role, lay[place].sides):
            return {}
        lying[place] = die
        still.remove(die)
    return lying if len(whole) == len(lay) else {}


def _unlike(new: RolledDie, old: RolledDie) -> tuple[bool, ...]:
    """Orders dice by how badly they would stand for an old one. No colour beats another colour."""
    differs = new.sides != old.sides, new.role != old.role, new.colour != old.colour
    return *differs, new.colour is not None


def _strict(question: Question, latest: Setup) -> Question:
    """A rethrow cannot go on with other dice than those that were taken up."""
    text = latest.plan.pick_up
    if question.kind != "no-dice":
        text = f"{question.text.replace('This roll', 'This throw')} {text}"
    return replace(question, text=text, acceptable=False)


def _dice(dice: Sequence[RolledDie], roll: Sequence[RolledDie]) -> str:
    """One with no colour goes by its pool, where the roll has several."""
    several = len({die.role for die in roll}) > 1
    return joined(f"{d.role} {d}" if several and d.role and not d.colour else d for d in dice)
