"""A roll in a game that the players wrote."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, NoReturn, Self

from dicelens.names import find
from dicelens.rules.core.dice import MOST_DICE, RolledDie, faces_of
from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Choice, Outcome
from dicelens.rules.core.state import put
from dicelens.rules.core.terms import About, Term, pairs, whole
from dicelens.rules.core.words import counted, dice_count, joined, pick
from dicelens.rules.games.custom.distribution import Handful, distribution
from dicelens.rules.games.custom.formula import (
    COMPARISONS,
    LARGEST,
    Formula,
    evaluate,
    measure,
    measures_in,
)
from dicelens.rules.games.custom.game_file import PUSHED, Case, GameFile, filled

ROLLED = "rolled"
_MOST_TABLES_PRICED = 3
# A file's term that is named like one of the form's own goes by this prefix among them.
_FORM_TERMS, _OWN = ("game", "term"), "own:"

Faces = Mapping[str, Sequence[int]]


@dataclass(frozen=True, slots=True)
class OwnGame(Game):
    """Roll in a game of your own, which a TOML file describes."""

    key: ClassVar[str] = "game"
    title: ClassVar[str] = "A game of your own"
    example: ClassVar[str] = "duel --term attack=2 --dice red=6,red=4,blue=5,blue=2"
    pushable: ClassVar[bool] = True
    uses: ClassVar[tuple[str, ...]] = ("abilities", "carried")

    game: Annotated[
        str,
        About(
            "A game's name, or its TOML file.", suggest="games", label="Which game", everyday=True
        ),
    ]
    _: KW_ONLY
    term: Annotated[
        Sequence[str],
        About("One of the game's own terms: attackers=4.", lasts="roller", label="Terms"),
    ] = ()

    @classmethod
    def from_json(cls, given: Mapping[str, object]) -> Self:
        """As for any form. A name that is none of this form's is a term of the game itself."""
        fixed = {name: each for name, each in given.items() if find(name, _FORM_TERMS)}
        own = [
            f"{name.removeprefix(_OWN)}={each}"
            for name, each in given.items()
            if name not in fixed and each not in (None, "")
        ]
        game = super(OwnGame, cls).from_json(fixed)
        return replace(game, term=(*game.term, *own))

    @classmethod
    def title_with(cls, terms: Mapping[str, Any]) -> str:
        return PurePath(str(terms.get("game") or "own game")).name.removesuffix(".toml")

    @classmethod
    def terms_meant_by(cls, typed: str, at: Situation) -> dict[str, Any] | None:
        is_file = typed.lower().endswith(".toml") or find(typed, at.library.names("game"))
        return {"game": typed} if is_file else None

    @classmethod
    def terms_changed(cls, terms: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """One file's terms mean nothing in another."""
        is_same = changes.get("game", terms.get("game")) == terms.get("game")
        return {**terms, **changes} if is_same else dict(changes)

    @classmethod
    def terms_for_next_roller(cls, terms: Mapping[str, Any]) -> dict[str, Any]:
        """Any of the game's own terms may describe who rolls, so none passes on."""
        return {name: each for name, each in terms.items() if find(name, ["game"])}

    @classmethod
    def suggestions(cls, at: Situation) -> Mapping[str, Iterable[str]]:
        return {"games": at.library.names("game")}

    def own_terms(self, at: Situation) -> tuple[Term, ...]:
        starts = replace(self, term=())._terms(at)[0]
        about = About("", -LARGEST, LARGEST, lasts="roller", everyday=True)

        def term(name: str, start: int) -> Term:
            own = Term(name, "whole", about, start, False, False, ())
            if not find(name, _FORM_TERMS):
                return own
            return replace(own, name=_OWN + name, about=replace(about, label=name.capitalize()))

        return tuple(term(name, start) for name, start in starts.items())

    def plan(self, at: Situation) -> Plan:
        file, (terms, steps) = at.library.game(self.game), self._terms(at)
        needs = []
        for name, pool in file.pools.items():
            count = 0 if pool.dice is None else evaluate(pool.dice, terms, {})
            if count < 0:
                steps.append(f"The dice for {name} come to {count}, so it has none.")
            needs.append(Need(name, max(count, 0), pool.sides, pool.colours, pool.dice is None))
        if (total := sum(need.count for need in needs)) > MOST_DICE:
            raise RuleError(f"A roll holds at most {MOST_DICE} dice, not {total}. Lower the terms.")
        wanted = joined(at.wanted(need) for need in needs if need.count or need.open)
        return Plan(f"Pick up {wanted or 'no dice'}.", tuple(needs), tuple(steps), match="sorted")

    def odds(self, at: Situation) -> Odds:
        counts = [None if need.open else need.count for need in self.plan(at).needs]
        file, tables = at.library.game(self.game), {}
        for table in file.tables[:_MOST_TABLES_PRICED]:
            with suppress(NoOdds):
                rows: dict[str, Fraction] = defaultdict(Fraction)
                for number, chance in self._distribution(table.on, counts, at).items():
                    rows[row.text if (row := table.row(number)) else "no entry"] += chance
                tables[table.name] = dict(rows)
        return Odds(self._chances(counts, at), further=tables)

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        pools = _faces(at.library.game(self.game), dice).values()
        return Odds(self._chances([len(faces) for faces in pools], at))

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        file, terms = at.library.game(self.game), self._terms(at)[0]
        faces = _faces(file, dice)
        numbers = file.numbers(terms, at.pushed, faces)
        cases = (c for c in file.outcomes if c.when is None or evaluate(c.when, numbers, faces))
        case = next(cases, Case(ROLLED, None, ""))
        picked = [(table, evaluate(table.on, numbers, faces)) for table in file.tables]
        tables = [
            {"name": table.name, "value": number, "text": filled(row.text, numbers)}
            for table, number in picked
            if (row := table.row(number))
        ]
        values = {name: numbers[name] for name in file.values}
        carried = {name: evaluate(each, numbers, faces) for name, each in file.carry.items()}
        text = filled(case.text, numbers)
        steps = (
            *self.plan(at).steps,
            *_working(file, numbers, faces),
            *(f"{name} is {number}." for name, number in values.items()),
            *(f"{t.name}: no entry for {n}." for t, n in picked if t.row(n) is None),
            *("{name}, on {value}: {text}".format_map(table) for table in tables),
            *([text] if text else []),
            *(f"The next roll starts from {name} {number}." for name, number in carried.items()),
        )
        news = [case.name] * bool(file.outcomes) + [str(table["text"]) for table in tables]
        news = news or [f"{name} {number}" for name, number in values.items()] or [ROLLED]
        details: dict[str, Any] = {
            "title": file.name,
            "text": text,
            "values": values,
            "tables": tables,
        }
        details |= {"pushed": at.pushed, "carried": carried}
        after = replace(at.state, carried=put(at.state.carried, file.name, carried or None))
        headline = f"{file.name}: {'; '.join(news)}"
        outcome = Outcome(case.name, headline, steps, after, details, advances=carried)
        return _offer_push(outcome, file, dice, at.pushed)

    def _terms(self, at: Situation) -> tuple[dict[str, int], list[str]]:
        """Each term's number, and the steps that say where they came from."""
        file, abilities = at.library.game(self.game), at.sheet.abilities if at.sheet else {}
        given: dict[str, list[int]] = {}
        for item in self.term:
            ((typed, digits),) = pairs([item]).items()
            name = pick("term", typed, file.terms, "" if file.terms else f"{file.name} has none.")
            given.setdefault(name, []).append(whole(name, digits, -LARGEST, LARGEST))
        carried, terms, words = at.state.carried.get(file.name, {}), {}, []
        for name, number in file.terms.items():
            whence = ""
            if name in given:
                *earlier, number = given[name]
                whence = " (given more than once: only the last counts)" if earlier else ""
            elif name in file.carry and name in carried:
                number, whence = carried[name], " (from the last roll)"
            elif ability := find(name, abilities):
                number, whence = abilities[ability], f" (from {at.actor}'s sheet)"
            terms[name] = number
            words.append(f"{name} {number}{whence}")
        return terms, [f"Terms: {', '.join(words)}."] if words else []

    def _chances(self, counts: Sequence[int | None], at: Situation) -> dict[str, Fraction]:
        file = at.library.game(self.game)
        chances: dict[str, Fraction] = defaultdict(Fraction)
        for place, chance in self._distribution(file.which_outcome, counts, at).items():
            chances[file.outcomes[place].name if file.outcomes else ROLLED] += chance
        return dict(chances)

    def _distribution(
        self, of: Formula, counts: Sequence[int | None], at: Situation
    ) -> Mapping[int, Fraction]:
        file = at.library.game(self.game)
        pools = {
            name: Handful(count, faces_of(pool.sides))
            for (name, pool), count in zip(file.pools.items(), counts, strict=True)
        }
        return distribution(of, {**self._terms(at)[0], PUSHED: 0, **file.values}, pools)


def _faces(file: GameFile, dice: Sequence[RolledDie]) -> Faces:
    return {name: [die.value for die in dice if die.role == name] for name in file.pools}


def _working(file: GameFile, numbers: Mapping[str, int], faces: Faces) -> Iterator[str]:
    """Each pool's dice, and what the formulas count of them."""
    whens = [case.when for case in file.outcomes if case.when is not None]
    formulas = [*file.values.values(), *whens, *(table.on for table in file.tables)]
    counts: dict[str, dict[str, None]] = {name: {} for name in faces}
    for taken in (each for formula in formulas for each in measures_in(formula)):
        with suppress(RuleError):  # in a branch that was not taken
            argument = evaluate(taken.argument, numbers, faces)
            counts[taken.pool][_counted(taken.op, faces[taken.pool], argument)] = None
    for name, dice in faces.items():
        found = "; ".join(filter(None, counts[name])) if dice else ""
        yield f"{name}: {', '.join(map(str, dice)) or 'no dice'}{f' ({found})' if found else ''}."


def _counted(op: str, faces: Sequence[int], argument: int) -> str:
    number = measure(op, faces, argument)
    if op in COMPARISONS:
        return f"{dice_count(number)} {op} {argument}"
    if op == "matches":
        return f"{number} alike" if number > 1 else "none alike"
    if op == "count" or (len(faces) == 1 and number == faces[0]):
        return ""
    if op == "sum" or argument == 1:
        return f"{op} {number}"
    return f"the {op} {argument} make {number}"


def _offer_push(
    outcome: Outcome, file: GameFile, dice: Sequence[RolledDie], pushed: int
) -> Outcome:
    if pushed >= file.pushes:
        return outcome
    again = [n for n, die in enumerate(dice) if die.value not in file.pools[die.role or ""].keep]
    if not again:
        return outcome.then("Every die is kept, so there is nothing to push.")
    left = f" ({counted(file.pushes - pushed, 'push', 'pushes')} left)" * (file.pushes > 1)
    label = f"Push: throw {dice_count(len(again))} again{left}"
    push = Choice("push", label, _needs_dice, throws=tuple(again))
    return outcome.offer([Choice("keep", "Keep this result", outcome.then), push], "keep")


def _needs_dice() -> NoReturn:
    raise RuleError("A push needs the dice that were thrown again. Give them with Answers.push.")
