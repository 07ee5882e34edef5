"""The format of a game file, and every check that it must pass."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictInt

from dicelens.names import find, fold
from dicelens.rules.core.dice import MOST_DICE, MOST_SIDES, check_face, typeable_name
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import joined, new_name, pick
from dicelens.rules.games.custom.formula import LARGEST, Formula, evaluate
from dicelens.rules.games.custom.formula_parser import KEYWORDS, Scope, parse_formula
from dicelens.rules.games.custom.game_file import (
    PLACEHOLDER,
    PUSHED,
    Case,
    GameFile,
    LookUp,
    Pool,
    Row,
)
from dicelens.table.library.formats import TomlTable, label
from dicelens.table.library.toml_file import checked, entry, load, parse

# Every roll works out every formula, and does so again for each doubt that it tries.
_MOST_ENTRIES = 200
_MOST_ROWS = 10_000
_MOST_PUSHES = 100
_ROW = re.compile(r"(?P<low>-?[0-9]{1,15})(?:-(?P<high>-?[0-9]{1,15})|(?P<open>\+))?")
_ONE_OR_MANY = BeforeValidator(lambda given: given if isinstance(given, list) else [given])


def _section(default: Any, how: str) -> Any:
    return Field(default, max_length=_MOST_ENTRIES, description=how)


class _Game(TomlTable):
    name: str = Field("", description='Write it in quotes: name = "My game".')
    text: str = Field("", description='Write it in quotes: text = "How it is played."')
    pushes: StrictInt = Field(
        0, ge=0, le=_MOST_PUSHES, description=f"Give a whole number from 0 to {_MOST_PUSHES}."
    )
    terms: dict[str, Any] = _section({}, "Under a line [terms], write: skill = 2.")
    pools: dict[str, Any] = _section(..., "Under a line [pools], write: attack = { dice = 3 }.")
    values: dict[str, Any] = _section({}, 'Under a line [values], write: total = "sum(attack)".')
    outcomes: list[Any] = _section([], "Begin each with a line [[outcomes]].")
    tables: list[Any] = _section([], "Begin each with a line [[tables]].")
    carry: dict[str, Any] = _section({}, 'Under a line [carry], write: alarm = "alarm + 1".')


class _Pool(TomlTable):
    colour: Annotated[list[str], _ONE_OR_MANY] | None = Field(
        None, min_length=1, description='Write colour = "red", or colour = ["red", "pink"].'
    )
    sides: StrictInt = Field(
        6, ge=2, le=MOST_SIDES, description=f"Give 2 to {MOST_SIDES}, unquoted: sides = 8."
    )
    dice: Any = None
    keep: Annotated[list[StrictInt], _ONE_OR_MANY] = Field(
        [], description="Write its faces in a list: keep = [1, 6]."
    )


class _Outcome(TomlTable):
    name: str = Field(min_length=1, description='Write it in quotes: name = "success".')
    when: Any = None
    text: str = Field("", description='Write it in quotes: text = "{hits} get through."')


class _LookUp(TomlTable):
    name: str = Field(min_length=1, description='Write it in quotes: name = "Hazard".')
    on: Any = Field(description='Give the formula that picks the row: on = "sum(hazard)".')
    rows: dict[str, str] = Field(
        min_length=1,
        max_length=_MOST_ROWS,
        description=f'Give up to {_MOST_ROWS}: rows = {{ "1" = "Ambush", "2-6" = "All quiet" }}.',
    )


def read_game(path: Path) -> GameFile:
    """The game in a file."""
    return _Reader(path, path.stem).game(load(path))


def parse_game(text: str, name: str) -> GameFile:
    """The game in a text that is yet to be saved under `name`."""
    return _Reader(name, name).game(parse(text, name))


class _Reader:
    def __init__(self, origin: Path | str, stem: str) -> None:
        self._origin, self._stem = origin, stem

    def game(self, data: Mapping[str, Any]) -> GameFile:
        with entry(self._origin, "at the top"):
            top = checked(_Game, data)
            if not top.pools:
                raise RuleError("There is no pool. Under [pools], write: attack = { dice = 3 }.")
        terms = {name: self._term(name, default) for name, default in top.terms.items()}
        of_dice = ([*top.pools, *top.values, PUSHED], "is not known before the throw. Use terms.")
        pools: dict[str, Pool] = {}
        for name, table in top.pools.items():
            pools[name] = self._pool(name, table, Scope([*terms], (), [of_dice]), pools)
        values: dict[str, Formula] = {}
        later = ([*top.values], "is worked out later. A value may use only those above it.")
        for name, written in top.values.items():
            with entry(self._origin, f"values.{name}"):
                if _number_name("value", name) in terms:
                    raise RuleError("A term has that name. Rename one of them.")
            scope = Scope([*terms, *values, PUSHED], [*pools], [later])
            values[name] = self._formula(f"values.{name}", written, scope)
        scope = Scope([*terms, *values, PUSHED], [*pools])
        outcomes = tuple(
            self._outcome(number, table, scope, last=number == len(top.outcomes))
            for number, table in enumerate(top.outcomes, start=1)
        )
        tables = tuple(self._table(n, each, scope) for n, each in enumerate(top.tables, start=1))
        carry = {}
        for typed, written in top.carry.items():
            with entry(self._origin, f"carry.{typed}"):
                term = pick("term", typed, [*terms])
            carry[term] = self._formula(f"carry.{typed}", written, scope)
        name = top.name or self._stem
        return GameFile(name, top.text, top.pushes, terms, pools, values, outcomes, tables, carry)

    def _term(self, name: str, default: object) -> int:
        with entry(self._origin, f"terms.{name}"):
            _number_name("term", name)
            if type(default) is not int or abs(default) > LARGEST:
                raise RuleError(f"Its default must be a whole number, unquoted: {name} = 2.")
        return default

    def _pool(self, name: str, table: object, scope: Scope, earlier: Mapping[str, Pool]) -> Pool:
        with entry(self._origin, f"pools.{name}"):
            typeable_name("pool", name)
            if find(name, earlier):
                raise RuleError("An earlier pool has that name. Rename one of them.")
            written = checked(_Pool, table)
            colours = tuple(typeable_name("colour", each) for each in written.colour or ())
            keep = tuple(check_face(face, written.sides) for face in written.keep)
            _refuse_if_hidden(
                colours, {n: p for n, p in earlier.items() if p.sides == written.sides}
            )
        if written.dice is None:
            return Pool(colours, written.sides, None, keep)
        dice = self._formula(f"pools.{name}.dice", written.dice, scope)
        # A formula that asks for a term's number has no fixed count.
        with entry(self._origin, f"pools.{name}"), suppress(KeyError):
            if not 1 <= (count := evaluate(dice, {}, {})) <= MOST_DICE:
                raise RuleError(f"It has {count} dice. Give it 1 to {MOST_DICE}.")
        return Pool(colours, written.sides, dice, keep)

    def _outcome(self, number: int, table: object, scope: Scope, *, last: bool) -> Case:
        where = label("outcome", number, table, "name")
        with entry(self._origin, where):
            written = checked(_Outcome, table)
            _check_text(written.text, scope)
            if last and written.when is not None:
                raise RuleError(
                    'The last outcome is for when no other holds. Take its "when" away, or add '
                    "an outcome without one after it."
                )
            if not last and written.when is None:
                raise RuleError(
                    'It has no "when", so the outcomes after it could never come. Give it one, '
                    "or move it to the end."
                )
        when = None if last else self._formula(f"{where}, when", written.when, scope)
        return Case(written.name, when, written.text)

    def _table(self, number: int, table: object, scope: Scope) -> LookUp:
        where = label("table", number, table, "name")
        with entry(self._origin, where):
            written = checked(_LookUp, table)
            rows = {key: _row(key, text, scope) for key, text in written.rows.items()}
            for first, second in pairwise(sorted(rows, key=lambda key: rows[key].low)):
                if rows[second].low <= rows[first].high:
                    raise RuleError(
                        f'The rows "{first}" and "{second}" both hold {rows[second].low}. '
                        "Give each number one row."
                    )
        on = self._formula(f"{where}, on", written.on, scope)
        return LookUp(written.name, on, tuple(rows.values()))

    def _formula(self, where: str, written: object, scope: Scope) -> Formula:
        with entry(self._origin, where):
            if type(written) not in (int, str):
                raise RuleError('It must be a whole number, or a formula in quotes: "skill + 1".')
            return parse_formula(str(written), scope, f"{self._stem}, {where}")


def _number_name(kind: str, name: str) -> str:
    new_name(kind, name)
    if fold(name) in (*KEYWORDS, PUSHED) or any(mark in name for mark in "=,;{}"):
        raise RuleError(f'"{name}" has a meaning of its own in a formula. Choose another name.')
    return name


def _refuse_if_hidden(colours: Sequence[str], earlier: Mapping[str, Pool]) -> None:
    """A die goes to the first pool that fits it, and earlier ones of its shape may leave none."""
    takers = [
        next((n for n, pool in earlier.items() if not pool.colours or find(c, pool.colours)), None)
        for c in colours or [""]
    ]
    if all(takers):
        raise RuleError(
            f"It can never get a die: they all go to {joined(dict.fromkeys(takers))} first. "
            "Give each pool a colour or a shape of its own, and put one of any colour last."
        )


def _check_text(text: str, scope: Scope) -> None:
    for name in PLACEHOLDER.findall(text):
        pick("term or value", name, scope.numbers)


def _row(key: str, text: str, scope: Scope) -> Row:
    found = _ROW.fullmatch(re.sub("[\u2010-\u2015\u2212]", "-", "".join(key.split())))
    if found is None:
        raise RuleError(f'The row "{key}" is not understood. Write "4", "2-3" or "7+".')
    low = int(found["low"])
    high = LARGEST if found["open"] else int(found["high"] or low)
    if high < low:
        raise RuleError(f'The row "{key}" runs backwards. Write "{high}-{low}".')
    _check_text(text, scope)
    return Row(low, high, text)
