"""Giving dice their places in a plan, or saying why they do not fit it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.rules.core.dice import RolledDie, check_face
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import dice_count, joined
from dicelens.table.question import Question
from dicelens.table.setup import Setup


@dataclass(frozen=True, slots=True)
class Hand:
    """The dice that count, in the order that the game takes them, and those set aside."""

    used: tuple[RolledDie, ...]
    aside: tuple[RolledDie, ...]
    questions: tuple[Question, ...]


def match(setup: Setup, dice: Sequence[RolledDie]) -> Hand:
    """Fit dice to the plan. Nothing is guessed: whatever does not fit is a question."""
    aside = [die for die in dice if setup.is_anothers(die)]
    own = [die for die in dice if not setup.is_anothers(die)]
    if not dice and setup.plan.count != 0:
        text = f"There are no dice. {setup.plan.pick_up}"
        return Hand((), (), (Question("no-dice", text, acceptable=False),))
    if setup.by_colour:
        return _by_colour(setup, own, aside)
    if setup.plan.match == "order":
        own, questions = _in_order(setup, own, aside)
    else:
        questions = _count(setup, own, aside) or _shares(setup, own)
    return Hand(tuple(own), tuple(aside), (*_unowned(setup, own, aside), *questions))


def numbers(dice: Sequence[RolledDie]) -> tuple[int, ...]:
    """The numbers of those of the dice that are in the picture."""
    return tuple(die.number for die in dice if die.number)


def listed(dice: Sequence[RolledDie]) -> str:
    """`die 2 (red 4) and a typed red 5`."""
    return joined(f"die {die.number} ({die})" if die.number else f"a typed {die}" for die in dice)


def _by_colour(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> Hand:
    bare = [die for die in dice if die.colour is None and die.role is None]
    lacking = [role for role in setup.roles if all(die.role != role for die in dice)]
    if bare and not len(bare) == len(lacking) == 1:
        example = ",".join(f"{role}=4" for role in setup.roles)
        raise RuleError(f"These dice are matched by colour, so name each: {example}.")
    dice = [replace(die, role=lacking[0]) if die in bare else die for die in dice]
    spare = [die for die in dice if die.role not in setup.roles]
    used, questions = [], []
    for role in setup.roles:
        found = [die for die in dice if die.role == role]
        used += found
        if not found:
            there = f" Set aside: {listed(spare)}." if 0 < len(spare) <= 6 else ""
            text = f"A {role} die is needed, and there is none.{there}"
            text = text.replace("A ", "An ", 1) if role[0].lower() in "aeiou" else text
            questions.append(Question("missing", text, numbers(spare), False, role))
        elif len(found) > 1:
            text = f"One {role} die is needed, and there are {len(found)}: {listed(found)}."
            questions.append(Question("doubled", text, numbers(found), False, role))
    questions += _unowned(setup, used, aside)
    return Hand(tuple(used), (*aside, *spare), tuple(questions))


def _in_order(
    setup: Setup, dice: list[RolledDie], aside: list[RolledDie]
) -> tuple[list[RolledDie], list[Question]]:
    """Seen dice are d6 and take those places; typed ones take the rest, in order."""
    sides = [need.sides for need in setup.plan.needs]
    seen = [die for die in dice if die.number]
    typed = [die for die in dice if not die.number]
    for die in typed:
        check_face(die.value, max(sides))
    odd = joined(f"the d{each}" for each in sides if each != 6)
    if odd and len(seen) > sides.count(6):
        text = (
            f"This roll has {sides.count(6) or 'no'} d6, and the picture shows {len(seen)}. "
            f"Drop what does not belong, and type {odd}."
        )
        return dice, [Question("too-many", text, numbers(seen), False)]
    if questions := _count(setup, dice, aside):
        hint = f" Type {odd}, the lowered die first." if odd else ""
        return dice, [replace(q, text=q.text + hint, acceptable=False) for q in questions]
    placed = [seen.pop(0) if each == 6 and seen else typed.pop(0) for each in sides]
    for die, each in zip(placed, sides, strict=True):
        if not 1 <= die.value <= each:
            raise RuleError(
                f"A d{each} has no face {die.value}. "
                f"Give the d{sides[0]} first, and then the d{sides[-1]}."
            )
    return [replace(die, sides=each) for die, each in zip(placed, sides, strict=True)], []


def _count(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> list[Question]:
    wanted, most, count = setup.plan.count, setup.plan.most, len(dice)
    there = f"there {'is' if count == 1 else 'are'} {count or 'none'}"
    there += f", besides {len(aside)} set aside as another's." if aside else "."
    if count > most:
        text = f"This roll takes at most {most} dice, and {there}"
        if not numbers(dice):
            raise RuleError(f"{text} Type fewer.")
        return [Question("too-many", text, numbers(dice), False)]
    if count == wanted or (wanted is None and count):
        return []
    text = (
        f"This roll takes {dice_count(wanted) if wanted is not None else 'some dice'}, and {there}"
    )
    about = f"{setup.at.actor}:{count}" if setup.beside else str(count)
    if wanted is None or count < wanted:
        return [Question("too-few", text, (), count > 0, about)]
    return [Question("too-many", text, numbers(dice), True, about)]


def _shares(setup: Setup, dice: list[RolledDie]) -> list[Question]:
    """With the total right, a source can fall short only if another has too many."""
    questions = []
    for need in setup.plan.needs:
        own = [die for die in dice if need.role and die.role == need.role]
        if len(own) > need.count:
            text = (
                f"The pool has {dice_count(need.count)} for {need.role}, and there are {len(own)}."
            )
            questions.append(
                Question("too-many", text, numbers(own), True, f"{need.role}:{len(own)}")
            )
    return questions


def _unowned(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> list[Question]:
    """Where two players' dice lie together, one that is bound to nobody could be either's."""
    actor = setup.at.actor or ""
    if setup.beside:
        # Waved through, such a die would count in every one of their rolls.
        loose = [d for d in dice if setup.owner_of(d) not in (actor, *(setup.plan.helpers or ()))]
        ask = "Bind its colour to one of them, or drop it."
        if loose and not setup.by_colour:
            example = f"{loose[0].number}={actor}" if loose[0].number else f"{actor}=4"
            ask = f"Say whose it is, as in {example}, or bind its colour."
    else:
        mixed = aside and not setup.only
        loose = [die for die in dice if mixed and die.colour and setup.owner_of(die) is None]
        ask = f"Is that {actor}'s? If not, bind its colour or drop it."
    if not loose:
        return []
    verb = "is" if len(loose) == 1 else "are"
    text = f"Several players threw, and {listed(loose)} {verb} bound to none of them. {ask}"
    return [Question("whose", text, numbers(loose), not setup.beside, actor)]
