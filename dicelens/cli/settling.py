"""Going round a throw's questions, and then each player's choices, until all is said."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dicelens.cli.asking import TAKE_BACK, answer_question, choose_option
from dicelens.cli.output import can_ask, console, print_error
from dicelens.cli.results import text, turn_view
from dicelens.rules.core.errors import RuleError
from dicelens.table.answers import Answers
from dicelens.table.seat import Seat


def settle(
    seats: Sequence[Seat], answers: Answers, rethrow: Callable[[], None] | None = None
) -> list[int]:
    """Hear all that the players will say. Gives how many steps of the working each has seen.

    An answer to one player's question may move a die to another's roll, so no choice is put to
    anyone until every question is answered. A die corrected in place of a choice starts it over.
    So does a push, whose dice `rethrow` may fetch from a camera.
    """
    said = _ask_questions(seats, _unchosen(answers))
    if any(seat.turn.questions for seat in seats):
        return [0] * len(seats)
    steps_shown = []
    for seat in seats:
        steps_shown.append(_ask_choices(seat, said, answers.choices))
        if (corrected := _unchosen(seat.turn.answers)) != said:
            choices = seat.turn.answers.choices
            if rethrow and seat.turn.awaits_rethrow:
                rethrow()
                corrected = _unchosen(seat.turn.answers)
            return settle(seats, replace(corrected, choices=choices), rethrow)
    return steps_shown


def _unchosen(answers: Answers) -> Answers:
    return replace(answers, choices=())


def _say(seats: Sequence[Seat], answers: Answers) -> None:
    for seat in seats:
        if seat.open and _unchosen(seat.open.answers) != answers:
            seat.answer(answers)


def _ask_questions(seats: Sequence[Seat], answers: Answers) -> Answers:
    rounds = [answers]
    while True:
        _say(seats, rounds[-1])
        turn = next((seat.turn for seat in seats if seat.turn.questions), None)
        if turn is None or not can_ask():
            return rounds[-1]
        if turn.dice or turn.set_aside or turn.reading:
            who = f"{turn.setup.at.actor}: " if turn.setup.beside else ""
            console(stderr=True).print(text(who + turn.questions[0].text, "yellow"))
        try:
            said = answer_question(turn, may_take_back=len(rounds) > 1)
            if said is None:
                return rounds[-1]
            if said == TAKE_BACK:
                rounds.pop()
            elif said != turn.answers:
                _say(seats, said)
                rounds.append(said)
        except RuleError as error:
            print_error(str(error))


def _ask_choices(seat: Seat, said: Answers, choices: tuple[str, ...]) -> int:
    """Only a roll that will be stored is asked for its choices."""
    asking, steps_shown = can_ask() and seat.policy.will_store(seat.turn.setup.at.actor), 0
    try:
        if choices:
            seat.answer(replace(said, choices=choices))
    except RuleError as error:
        if not asking:
            raise
        print_error(str(error))  # a throw that cannot pay for --choose is not thrown away
    while asking and (outcome := (turn := seat.turn).outcome) and outcome.options:
        if _unchosen(turn.answers) != said:
            break
        console(stderr=True).print(turn_view(turn, steps_shown, numbered=True))
        steps_shown = len(outcome.steps)
        try:
            if (answers := choose_option(turn)) is None:
                break
            seat.answer(answers)
        except RuleError as error:
            print_error(str(error))
    return steps_shown
