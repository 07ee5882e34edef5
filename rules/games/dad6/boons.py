"""After a Do Anything D6 challenge: spending excess boons, buying boons, and taking banes."""

from dataclasses import dataclass, replace
from functools import partial

from dicelens.rules.core.outcome import Choice, FollowUp, Outcome
from dicelens.rules.core.words import counted
from dicelens.rules.games.dad6.banes import BaneRoll, bane_choices, meanings, pay_down, take


@dataclass(frozen=True, slots=True)
class Stakes:
    """What the table agreed before the roll. With no `banes` named, any may come."""

    actor: str | None
    prize: str | None
    banes: tuple[str, ...]
    time: float
    min_time: float
    sells_boons: bool


def after_success(rolled: Outcome, stakes: Stakes, excess: int, fresh: int) -> Outcome:
    """A success, offering its excess boons one by one. Only `fresh` ones may roll forward."""
    headline = f"Success, with {counted(excess, 'boon')} to spare" if excess else "Success"
    return _spend(rolled.then(*_prize(stakes), headline=headline), stakes, excess, fresh)


def after_failure(failed: Outcome, stakes: Stakes, shortfall: int) -> Outcome:
    """A failure, offering its bane, or the shortfall of boons at a bane each."""
    state = failed.after
    taking = partial(take, failed, stakes.actor)
    options = bane_choices(stakes.banes or meanings(state), state, "Take the bane", taking)
    if not stakes.banes:
        due = FollowUp(BaneRoll.key, "Now throw one die for the bane")
        later = partial(failed.then, "Failure brings a bane: roll for it next.", leads_to=due)
        options.append(Choice("roll", "Roll 1d6 for the bane", later))
    default = options[-1].key if len(stakes.banes) < 2 else None
    if not stakes.sells_boons:
        refusal = {"buy": "An all-or-nothing challenge sells no boons."}
        return replace(failed.offer(options, default), refusals=refusal)
    label = f"Buy {counted(shortfall, 'boon')} and succeed, for {counted(shortfall, 'bane')}"
    buy = Choice("buy", label, partial(_buy, failed, stakes, shortfall))
    return failed.offer([*options, buy], default)


def _spend(so_far: Outcome, stakes: Stakes, left: int, fresh: int) -> Outcome:
    if left == 0:
        return so_far

    def halve() -> Outcome:
        time = max(stakes.time / 2, stakes.min_time)
        words = f"A boon cuts the time spent from x{stakes.time:g} to x{time:g}."
        cut = so_far.then(words, details={**so_far.details, "time": time})
        return _spend(cut, replace(stakes, time=time), left - 1, fresh)

    def pay(name: str) -> Outcome:
        after, words = pay_down(name, so_far.after)
        return _spend(so_far.then(words, after=after), stakes, left - 1, fresh)

    options = [_carry(so_far, stakes, left, min(left, fresh))]
    if stakes.time > stakes.min_time:
        options.append(Choice("time", "Spend a boon to halve the time", halve))
    options += bane_choices(so_far.after.banes, so_far.after, "Spend a boon to pay down", pay)
    refusal = {"time": "The time spent is already the task's minimum."}
    return replace(so_far.offer(options, "carry"), refusals=refusal)


def _carry(so_far: Outcome, stakes: Stakes, left: int, kept: int) -> Choice:
    parts = [f"roll {counted(kept, 'boon')} forward to the next challenge"] if kept else []
    if left > kept:
        parts.append(f"let {counted(left - kept, 'boon')} from the last challenge lapse")
    label = ", and ".join(parts).capitalize()
    after = so_far.after.with_sheet(stakes.actor, boons=kept)
    steps, carries = [f"{label}."], {}
    if kept and stakes.actor is None:
        steps.append(f"No sheet holds them, so they are a term of that challenge: boons {kept}.")
        carries = {"boons": kept}
    return Choice("carry", label, partial(so_far.then, *steps, after=after, carries=carries))


def _buy(failed: Outcome, stakes: Stakes, shortfall: int) -> Outcome:
    boons = failed.details["boons"] + shortfall
    bought = {"boons": boons, "bought": shortfall, "margin": None, "verdict": None}
    succeeded = failed.then(
        f"The referee sells {counted(shortfall, 'boon')}, which makes it a success.",
        *_prize(stakes),
        name="success",
        headline="Success, at a price",
        details={**failed.details, **bought},
    )
    return _pay_for(succeeded, stakes, shortfall)


def _pay_for(so_far: Outcome, stakes: Stakes, owed: int) -> Outcome:
    if owed == 0:
        return so_far

    def pay(name: str) -> Outcome:
        return _pay_for(take(so_far, stakes.actor, name), stakes, owed - 1)

    in_play = so_far.after.banes
    verb = "Pay for a boon by advancing" if in_play else "Pay for a boon by starting"
    banes = in_play or stakes.banes or meanings(so_far.after)
    return so_far.offer(bane_choices(banes, so_far.after, verb, pay))


def _prize(stakes: Stakes) -> list[str]:
    return [f"The prize is won: {stakes.prize}"] if stakes.prize else []
