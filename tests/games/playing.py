"""Short ways to set a table and throw dice at it."""

from dicelens.table.answers import Answers
from dicelens.table.table import Table
from dicelens.vision.types import Die, DieDoubt, PictureDoubt, Reading, Spot

APPROACHES = {"force": 3, "finesse": 2, "mind": 2, "presence": 1}


def seen(*dice, doubts=(), others=0):
    """A reading of dice such as `"red 4"`, or `"red 4 value colour"` with those doubts."""
    made = []
    for index, words in enumerate(dice):
        colour, value, *own = words.split()
        made.append(
            Die(50.0 * index + 30, 40, 30, int(value), colour, 0.9, tuple(map(DieDoubt, own)))
        )
    spots = (Spot(9, 9, 9),) * others
    return Reading(640, 480, tuple(made), spots, tuple(map(PictureDoubt, doubts)))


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
