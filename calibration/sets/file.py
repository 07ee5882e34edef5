"""The dice-set file: versioned JSON that holds the examples and nothing fitted.

It is checked by hand and not with pydantic, because every `read --set` opens one.
"""

import json
import re
from typing import Any, TypeVar

from dicelens.calibration.sets.model import DiceSet, DiceSetError, Example, Lesson, clean_name
from dicelens.files import check_version
from dicelens.names import fold
from dicelens.vision.detect.measures import MEASURES, measure

FORMAT = "dicelens dice set"
VERSION = 1

_T = TypeVar("_T")
_IN_WORDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
_SPREAD_COLOUR = re.compile(r"\[\n\s*([\d.]+),\n\s*([\d.]+),\n\s*([\d.]+)\n\s*\]")


class _Damage(Exception):
    """What is wrong with a file, worded to follow a colon."""


def to_text(dice_set: DiceSet) -> str:
    """The file's text, with one measure a line."""
    lessons = [
        {
            "id": lesson.id,
            "kind": lesson.kind,
            "time": lesson.time,
            "bindings": dict(lesson.bindings),
            "examples": [
                {"name": each.name, "measures": {m: measure(each.appearance, m) for m in MEASURES}}
                for each in lesson.examples
            ],
        }
        for lesson in dice_set.lessons
    ]
    whole = {"format": FORMAT, "version": VERSION, "name": dice_set.name, "lessons": lessons}
    text = json.dumps(whole, indent=1, ensure_ascii=False)
    return _SPREAD_COLOUR.sub(r"[\1, \2, \3]", text) + "\n"


def from_bytes(data: bytes, origin: str, remedy: str) -> DiceSet:
    """The set in a file. An error names `origin` and, if the file is damaged, gives `remedy`."""
    try:
        whole = _parse(data)
        if not isinstance(whole, dict) or whole.get("format") != FORMAT:
            raise _Damage(f'it does not say "format": "{FORMAT}"')
        try:
            check_version(origin, _field(whole, "version", int, "the set"), VERSION, DiceSetError)
        except ValueError as error:
            raise _Damage(error) from None
        spellings: dict[str, str] = {}
        lessons = tuple(
            _lesson(lesson, f"lesson {number}", spellings)
            for number, lesson in enumerate(_field(whole, "lessons", list, "the set"), 1)
        )
        if len({lesson.id for lesson in lessons}) < len(lessons):
            raise _Damage("two lessons have the same id")
        if not any(lesson.examples for lesson in lessons):
            raise _Damage("it holds no examples")
        return DiceSet(_field(whole, "name", str, "the set"), lessons)
    except _Damage as damage:
        raise DiceSetError(
            f"{origin} is damaged, or is not a dice set: {damage}. It is untouched. {remedy}"
        ) from None


def _parse(data: bytes) -> object:
    if not data.strip():
        raise _Damage("it is empty")
    try:
        # Given bytes, json finds a byte-order mark and UTF-16 for itself.
        return json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise _Damage(f"its JSON breaks at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError:
        raise _Damage("it is not UTF-8 text (an editor can save it as UTF-8)") from None
    except (ValueError, RecursionError):
        raise _Damage("its JSON cannot be read") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise _Damage(f"the key {key[:40]!r} stands twice in one object")
        found[key] = value
    return found


def _field(holder: object, key: str, kind: type[_T], where: str) -> _T:
    value = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(value, kind) or isinstance(value, bool):
        raise _Damage(f'{where} needs "{key}" as {_IN_WORDS[kind]}')
    return value


def _name(text: object, where: str, spellings: dict[str, str] | None = None) -> str:
    if not isinstance(text, str):
        raise _Damage(f"{where} has a name that is not text")
    try:
        name = clean_name(text)
    except DiceSetError:
        raise _Damage(f"{where} has a name that is empty, too long or unprintable") from None
    return name if spellings is None else spellings.setdefault(fold(name), name)


def _lesson(raw: object, where: str, spellings: dict[str, str]) -> Lesson:
    kind = _field(raw, "kind", str, where)
    if kind not in ("teaching", "correction"):
        raise _Damage(f'{where} needs "kind" as "teaching" or "correction"')
    examples = tuple(
        _example(example, f"example {number} of {where}", spellings)
        for number, example in enumerate(_field(raw, "examples", list, where), 1)
    )
    bindings = tuple(
        (_name(name, where, spellings), None if target is None else _name(target, where))
        for name, target in _field(raw, "bindings", dict, where).items()
    )
    return Lesson(
        _name(_field(raw, "id", str, where), where),
        "teaching" if kind == "teaching" else "correction",
        _name(_field(raw, "time", str, where), where),
        examples,
        bindings,
    )


def _example(raw: object, where: str, spellings: dict[str, str]) -> Example:
    measures = _field(raw, "measures", dict, where)
    appearance: list[float] = []
    for name in MEASURES:
        colour = _field(measures, name, list, where)
        if len(colour) != 3 or not all(type(c) in (int, float) and 0 <= c <= 255 for c in colour):
            raise _Damage(f'{where} needs "{name}" as three numbers from 0 to 255')
        appearance += map(float, colour)
    return Example(_name(_field(raw, "name", str, where), where, spellings), tuple(appearance))
