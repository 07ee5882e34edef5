"""Going round a throw's questions, and then each player's choices, until all is said."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from dicelens.cli.asking import TAKE_BACK, answer_question, choose_option
from dicelens.cli.output import can_ask, console, print_error
from dicelens.cli.results import text, turn_view
from dicelens.rules.core.errors import RuleError
from dicelens.table.answers import Answers
from dicelens.table.seen import Seen
from dicelens.table.setup import Setup
from dicelens.table.table import Table
from dicelens.table.turn import Turn

_Play = Callable[[Answers], Turn]


def settle(
    table: Table, setups: Sequence[Setup], seen: Seen | None, answers: Answers
) -> list[tuple[Turn, int]]:
    """Each roll once the players have said all they will, and how many steps they have seen.

    An answer to one player's question may move a die to another's roll, so no choice is put to
    anyone until every question is answered. A die corrected in place of a choice starts it over.
    """
    plays = [partial(_play, table, setup, seen) for setup in setups]
    turns = _answered(plays, replace(answers, choices=()))
    if any(turn.questions for turn in turns):
        return [(turn, 0) for turn in turns]
    settled = []
    for play, turn in zip(plays, turns, strict=True):
        chosen, steps_shown = _chosen(play, turn, answers.choices)
        if _is_corrected(chosen, turn):
            return settle(table, setups, seen, chosen.answers)
        settled.append((chosen, steps_shown))
    return settled


def _is_corrected(turn: Turn, unchosen: Turn) -> bool:
    return replace(turn.answers, choices=()) != unchosen.answers


def _play(table: Table, setup: Setup, seen: Seen | None, answers: Answers) -> Turn:
    if seen is None:
        return table.play(setup, None, answers)
    digest = seen.digest if setup.at.actor else None
    return table.play(setup, seen.reading, answers, seen_by=seen.by, digest=digest)


def _answered(plays: Sequence[_Play], answers: Answers) -> list[Turn]:
    rounds = [[play(answers) for play in plays]]
    while can_ask() and (turn := next((each for each in rounds[-1] if each.questions), None)):
        if turn.dice or turn.set_aside or turn.reading:
            who = f"{turn.setup.at.actor}: " if turn.setup.beside else ""
            console(stderr=True).print(text(who + turn.questions[0].text, "yellow"))
        try:
            said = answer_question(turn, may_take_back=len(rounds) > 1)
            if said is None:
                break
            if said == TAKE_BACK:
                rounds.pop()
            elif said != turn.answers:
                rounds.append([play(said) for play in plays])
        except RuleError as error:
            print_error(str(error))
    return rounds[-1]


def _chosen(play: _Play, turn: Turn, choices: tuple[str, ...]) -> tuple[Turn, int]:
    """Only a character's roll is asked for its choices. With nobody to ask, a default is taken."""
    stored, asking, steps_shown = turn.setup.at.actor is not None, can_ask(), 0
    unchosen = turn
    try:
        turn = play(replace(turn.answers, choices=choices)) if choices else turn
    except RuleError as error:
        if not (stored and asking):
            raise
        print_error(str(error))  # a throw that cannot pay for --choose is not thrown away
    while stored and (outcome := turn.outcome) and outcome.options:
        if _is_corrected(turn, unchosen):
            break
        if outcome.default and (not asking or len(outcome.options) == 1):
            turn = play(turn.answers.choose(outcome.default))
            continue
        if not asking:
            break
        console(stderr=True).print(turn_view(turn, steps_shown, numbered=True))
        steps_shown = len(outcome.steps)
        try:
            if (said := choose_option(turn)) is None:
                break
            turn = play(said)
        except RuleError as error:
            print_error(str(error))
    return turn, steps_shown
