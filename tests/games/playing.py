"""Short ways to set a table and throw dice at it."""

from dataclasses import replace

from dicelens.table.answers import Answers
from dicelens.table.table import Table
from dicelens.vision.types import Die, DieDoubt, Marks, PictureDoubt, Reading, Spot

APPROACHES = {"force": 3, "finesse": 2, "mind": 2, "presence": 1}


def seen(*dice, doubts=(), others=0):
    """A reading of dice as `die_of` takes them, and of so many `others` that cannot be read."""
    made = [replace(die_of(words), x=50.0 * n + 30) for n, words in enumerate(dice)]
    pipped = tuple(die for die in made if die.marks is Marks.PIPS)
    rest = tuple(die for die in made if die.marks is not Marks.PIPS) + (Spot(9, 9, 9),) * others
    return Reading(640, 480, pipped, rest, tuple(map(PictureDoubt, doubts)))


def die_of(words):
    """`"red 4"` has pips, and `"red d6 4"` numerals. Doubts may follow: `"red 4 value colour"`.

    `"red d8 6 or d10 9 value"` is of a doubted shape, with the reading that it would then have.
    """
    first, *rivals = words.split(" or ")
    colour, *rest = first.split()
    shape = rest.pop(0) if rest[0].startswith("d") else None
    doubts = (*map(DieDoubt, rest[1:]), *[DieDoubt.SIDES] * bool(rivals))
    die = Die(30, 40, 30, int(rest[0]), colour, 0.9, doubts)
    if shape is None:
        return die
    shapes = tuple(die_of(f"{colour} {rival}") for rival in rivals)
    return replace(die, sides=int(shape[1:]), marks=Marks.NUMERALS, other_shapes=shapes)


def table_with(*names, **sheet):
    """A table in the scratch home, with characters who all have this sheet."""
    table = Table()
    for name in names:
        table.edit("add-character", {"name": name, **sheet})
    return table


def turn_of(table, game, dice, *choices, actor=None, answers=None, bind=(), only=(), **terms):
    """A roll of typed dice or a reading, not committed."""
    answers, reading = answers or Answers(), None
    if isinstance(dice, Reading):
        reading = dice
    else:
        answers = answers.add(dice)
    for choice in choices:
        answers = answers.choose(choice)
    setup = table.prepare(game, terms, actor=actor, bind=bind, only=only)
    return table.play(setup, reading, answers)


def keep(table, game, dice, *choices, actor="Ada", **terms):
    """Commit a roll, and give its result as it is printed."""
    return table.commit(turn_of(table, game, dice, *choices, actor=actor, **terms)).result


def kinds(turn):
    return [question.kind for question in turn.questions]


def keys(turn):
    return [option.key for option in turn.outcome.options]
