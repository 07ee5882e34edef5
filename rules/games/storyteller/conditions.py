"""D6 Storyteller's trackers: what conditions do to a roll, and how clocks run down."""

from dataclasses import dataclass, replace

from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.state import State, put
from dicelens.rules.core.words import counted, pick


@dataclass(frozen=True, slots=True)
class Share:
    """One character's part in a pool. `dice` is None where nothing states it."""

    dice: int | None
    severe: int
    steps: tuple[str, ...]


def share(state: State, name: str | None, approach: str | None, stated: int | None) -> Share:
    """The dice that someone brings to a roll: `stated`, or the approach's, less conditions."""
    if name is None:
        return Share(stated, 0, ())
    sheet = state.characters[name]
    dice = stated or sheet.approaches.get(approach or "")
    steps = [f"{name} has {approach} {dice}."] if dice and not stated else []
    severe = 0
    for label, condition in sheet.conditions.items():
        if condition.level not in ("moderate", "severe"):
            continue
        what = f"{name}'s {label} ({condition.level})"
        if approach is None and condition.approach is not None:
            steps.append(f"{what} concerns {condition.approach}; no approach was named.")
        elif condition.approach not in (None, approach):
            continue
        elif condition.level == "severe":
            severe += 1
        elif dice == 1:
            steps.append(f"{what} would cost a die, but the last one stays.")
        else:
            dice = dice and dice - 1
            steps.append(f"{what} costs one die.")
    return Share(dice, severe, tuple(steps))


def refuse_if_out(state: State, name: str | None, what: str) -> None:
    """Raise if a condition has put this character out."""
    conditions = {} if name is None else state.characters[name].conditions
    for label, condition in conditions.items():
        if condition.level == "out":
            raise RuleError(
                f"{name} is out ({label}) and cannot {what}. "
                "Treat it first, by a recovery roll with a helper."
            )


def helper_named(state: State, typed: str | None, actor: str | None) -> str | None:
    """The character who helps, if they are able to."""
    if typed is None:
        return None
    name = state.named(typed)
    if name == actor:
        raise RuleError(f"{name} cannot be their own helper. Name another character.")
    refuse_if_out(state, name, "help")
    return name


def clock_named(state: State, typed: str) -> str:
    """A clock's name in its own spelling."""
    remedy = "" if state.clocks else "Start one with: dicelens clock set NAME --size 4"
    return pick("clock", typed, state.clocks, remedy)


def tick(state: State, name: str) -> tuple[State, str]:
    """The state with a clock one step down, and that in words. It fires only on reaching zero."""
    clock = state.clocks[name]
    if clock.left == 0:
        return state, f'The clock "{name}" has already run out.'
    left = clock.left - 1
    news = f"has {counted(left, 'step')} left" if left else "reaches zero: the threat happens"
    clocks = put(state.clocks, name, replace(clock, left=left))
    return replace(state, clocks=clocks), f'The clock "{name}" {news}.'
