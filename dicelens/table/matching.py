"""Giving dice their places in a plan, or saying why they do not fit it."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dicelens.names import find, near_miss
from dicelens.rules.core.dice import TENS, RolledDie, check_face, shape
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Need
from dicelens.rules.core.words import dice_count, joined
from dicelens.table.question import Question
from dicelens.table.setup import Setup

_MOST_LISTED = 6


@dataclass(frozen=True, slots=True)
class Hand:
    """The dice that count, in the order that the game takes them, and those set aside."""

    used: tuple[RolledDie, ...]
    aside: tuple[RolledDie, ...]
    questions: tuple[Question, ...]


def match(setup: Setup, dice: Sequence[RolledDie]) -> Hand:
    """Fit dice to the plan. Nothing is guessed: whatever does not fit is a question."""
    if not dice and setup.plan.count != 0:
        text = f"There are no dice. {setup.plan.pick_up}"
        return Hand((), (), (Question("no-dice", text, acceptable=False),))
    if setup.plan.match not in ("order", "sorted"):
        dice = [_shaped(die, 6) for die in dice]
    others = [die for die in dice if setup.is_anothers(die)]
    ours = [die for die in dice if not setup.is_anothers(die)] if others else dice
    shapes = setup.shapes or {die.sides for die in ours}
    own = [die for die in ours if die.any_shape or die.sides in shapes]
    unused = [die for die in ours if not (die.any_shape or die.sides in shapes)]
    fit = _by_colour if setup.by_colour else _FITS[setup.plan.match]
    hand = fit(setup, own, [*others, *unused])
    whose = _unowned(setup, hand.used, others)
    questions = (*hand.questions, *whose) if setup.by_colour else (*whose, *hand.questions)
    return replace(hand, questions=questions)


def fits(setup: Setup, dice: Sequence[RolledDie]) -> bool:
    """Whether these are just the dice that the plan calls for, beside any that are set aside."""
    with suppress(RuleError):
        return all(each.kind in ("order", "whose") for each in match(setup, dice).questions)
    return False


def numbers(dice: Sequence[RolledDie]) -> tuple[int, ...]:
    """The numbers of those of the dice that are in the picture."""
    return tuple(die.number for die in dice if die.number)


def listed(dice: Sequence[RolledDie]) -> str:
    """`die 2 (red 4) and a typed red 5`."""
    return joined(f"die {die.number} ({die})" if die.number else f"a typed {die}" for die in dice)


def _shaped(die: RolledDie, sides: int, remedy: str = "") -> RolledDie:
    """A die that was typed with no shape, as one of these sides."""
    if not die.any_shape:
        return die
    if not remedy and sides == 6:
        remedy = "Give 1 to 6, or type its shape, as in d20=17."
    return replace(die, value=check_face(die.value, sides, remedy), sides=sides, any_shape=False)


def _as_pool(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> Hand:
    return Hand(
        tuple(dice), tuple(aside), tuple(_count(setup, dice, aside) or _shares(setup, dice))
    )


def _by_colour(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> Hand:
    bare = [die for die in dice if die.colour is None and die.role is None]
    lacking = [role for role in setup.roles if all(die.role != role for die in dice)]
    if bare and not len(bare) == len(lacking) == 1:
        example = ",".join(f"{setup.at.called(role)}=4" for role in setup.roles)
        raise RuleError(f"These dice are matched by colour, so name each: {example}.")
    dice = [replace(die, role=lacking[0]) if die in bare else die for die in dice]
    spare = [die for die in dice if die.role not in setup.roles]
    used, questions = [], []
    for need, role in zip(setup.plan.needs, setup.roles, strict=True):
        found, name = [die for die in dice if die.role == role], setup.at.any_of(role)
        used += found
        if not found and not need.open:
            article = "An" if name[0].lower() in "aeiou" else "A"
            text = f"{article} {name} die is needed, and there is none.{_set_aside(spare)}"
            questions.append(Question("missing", text, numbers(spare), False, role))
        elif len(found) > 1:
            text = f"One {name} die is needed, and there are {len(found)}: {listed(found)}."
            questions.append(Question("doubled", text, numbers(found), False, role))
    aside = [*aside, *spare]
    return Hand(tuple(used), tuple(aside), tuple(questions or _if_none(setup, used, aside)))


def _in_order(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> Hand:
    """A die takes the first free place of its shape. Those typed with none fill the rest."""
    places = [need for need in setup.plan.needs for _ in range(need.count)]
    free: dict[int, deque[int]] = defaultdict(deque)
    for place, need in enumerate(places):
        free[need.sides].append(place)
    placed: dict[int, RolledDie] = {}
    for die in (die for die in dice if not die.any_shape):
        if not free[die.sides]:
            alike = [each for each in dice if each.sides == die.sides and not each.any_shape]
            wanted = sum(need.sides == die.sides for need in places)
            text = f"This roll takes {wanted} {shape(die.sides)}, and there are {len(alike)}."
            too_many = Question("too-many", text, numbers(alike), False, str(len(dice)))
            return Hand(tuple(dice), tuple(aside), (too_many,))
        placed[free[die.sides].popleft()] = die
    rest = {place: need.sides for place, need in enumerate(places) if place not in placed}
    loose = [die for die in dice if die.any_shape]
    if questions := _count(setup, dice, aside):
        for die in loose if TENS not in rest.values() else ():
            check_face(die.value or 1, max(need.sides for need in places))
        hint = (
            _still_wanted([*rest.values()])
            if not loose and any(n.sides != 6 for n in places)
            else ""
        )
        if TENS in rest.values() and any(die.value > 10 and die.value % 10 for die in loose):
            hint = " Type the tens die and the d10 apart: 37 is 30,7."
        asked = (replace(each, text=each.text + hint, acceptable=False) for each in questions)
        return Hand(tuple(dice), tuple(aside), tuple(asked))
    order = [f"the {shape(sides)}" for sides in dict.fromkeys(rest.values())]
    remedy = order[1:] and f"Give {order[0]} first, and then {joined(order[1:])}, or type d8=7."
    for (place, sides), die in zip(rest.items(), loose, strict=True):
        placed[place] = _shaped(die, sides, remedy or "")
    used = tuple(placed[place] for place in range(len(places)))
    return Hand(used, tuple(aside), tuple(_which_is_which(places, used)))


def _still_wanted(sides: Sequence[int]) -> str:
    wanted = [f"{count} {shape(each)}" for each, count in Counter(sides).items()]
    return f" Still wanted: {joined(wanted)}."


def _which_is_which(places: Sequence[Need], dice: Sequence[RolledDie]) -> Iterator[Question]:
    """A picture has no left and right to tell dice of one shape apart, where the roll must."""
    for sides in dict.fromkeys(need.sides for need in places):
        alike = {n: die for n, die in enumerate(dice) if die.sides == sides}
        roles, values = {places[n].role for n in alike}, {die.value for die in alike.values()}
        if len(roles) > 1 and len(values) > 1 and (seen := numbers([*alike.values()])):
            taken = joined(f"{listed([die])} for {places[n].role}" for n, die in alike.items())
            text = f"The dice are taken as numbered: {taken}. If not, swap their values."
            yield Question("order", text, seen, about=str(sides))


def _sorted(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> Hand:
    """A die goes to the first pool that fits it. One typed with less goes where there is room."""
    pools: dict[Need, list[RolledDie]] = {need: [] for need in setup.plan.needs}
    fits = {(die.colour, die.role, not die.number): die for die in dice}
    fitting = {names: setup.pools_for(die) for names, die in fits.items()}
    for die in sorted(dice, key=lambda die: (not (die.colour or die.role), die.any_shape)):
        shaped = [need for need in pools if die.any_shape or need.sides == die.sides]
        with_room = [need for need in shaped if need.open or len(pools[need]) < need.count]
        candidates = [
            need for need in fitting[die.colour, die.role, not die.number] if need in shaped
        ]
        if not (candidates or die.colour or die.role):
            candidates = with_room or shaped
            if len(candidates) > 1:
                example = ",".join(f"{need.role}=4" for need in candidates)
                raise RuleError(f"These dice go to pools by colour, so name each: {example}.")
        if not candidates:
            aside = [*aside, _shaped(die, 6)]
            continue
        candidates = [need for need in candidates if need in with_room] or candidates
        # An open pool is never full, so it cannot be what gives a die its shape.
        d6 = (need for need in candidates if need.sides == 6 and candidates[0].open)
        need = next(d6, candidates[0])
        pools[need].append(replace(_shaped(die, need.sides), role=need.role))
    used = [die for each in pools.values() for die in each]
    questions = [
        _miscounted(setup, need, found, aside, acceptable=bool(used))
        for need, found in pools.items()
        if not need.open and len(found) != need.count
    ]
    return Hand(tuple(used), tuple(aside), tuple(questions or _if_none(setup, used, aside)))


def _miscounted(
    setup: Setup, need: Need, found: list[RolledDie], aside: list[RolledDie], *, acceptable: bool
) -> Question:
    text = f"This roll takes {setup.at.wanted(need)}, and {_there(len(found))}."
    about = f"{need.role}:{len(found)}"
    if len(found) > need.count:
        return Question("too-many", text, numbers(found), acceptable, about)
    lying = [die.colour for die in aside if die.colour]
    for colour in need.colours:
        if not find(colour, setup.palette) and (near := near_miss(colour, lying)):
            text += f' Does the game\'s "{colour}" mean "{near}"?'
    return Question("too-few", text + _set_aside(aside), (), acceptable, about)


def _if_none(setup: Setup, used: list[RolledDie], aside: list[RolledDie]) -> list[Question]:
    return [] if used else _count(setup, used, aside)


def _set_aside(dice: Sequence[RolledDie]) -> str:
    return f" Set aside: {listed(dice)}." if 0 < len(dice) <= _MOST_LISTED else ""


def _there(count: int) -> str:
    return f"there {'is' if count == 1 else 'are'} {count or 'none'}"


def _count(setup: Setup, dice: list[RolledDie], aside: list[RolledDie]) -> list[Question]:
    wanted, most, count = setup.plan.count, setup.plan.most, len(dice)
    there = _there(count) + (f", besides {len(aside)} set aside." if aside else ".")
    if count > most:
        text = f"This roll takes at most {most} dice, and {there}"
        if not numbers(dice):
            raise RuleError(f"{text} Type fewer.")
        return [Question("too-many", text, numbers(dice), False)]
    if count == wanted or (wanted is None and count):
        return []
    takes = "some dice" if wanted is None else dice_count(wanted)
    if setup.shapes == frozenset([6]) and any(die.sides != 6 for die in aside):
        takes = f"{wanted or 'some'} d6"
    text = f"This roll takes {takes}, and {there}"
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


def _unowned(setup: Setup, dice: Sequence[RolledDie], aside: list[RolledDie]) -> list[Question]:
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


_FITS = {"pool": _as_pool, "any": _as_pool, "order": _in_order, "sorted": _sorted}
