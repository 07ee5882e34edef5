"""The dice-set file: versioned JSON that holds examples and crops, and nothing fitted.

It is checked by hand and not with pydantic, because every `read --set` opens one.
"""

import base64
import json
import re
from typing import Any, TypeVar, cast, get_args

from dicelens.calibration.sets.model import (
    SHAPES,
    DiceSet,
    DiceSetError,
    Example,
    Lesson,
    LessonKind,
    Move,
    TaughtFace,
    clean_name,
    values_of,
)
from dicelens.files import check_version
from dicelens.names import fold
from dicelens.vision.detect.measures import MEASURES, measure
from dicelens.vision.types import Marks

FORMAT = "dicelens dice set"
VERSION = 2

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
            "faces": [_face_to_json(face) for face in lesson.faces],
            "moves": [move.to_json() for move in lesson.moves],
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
            version = check_version(
                origin, _field(whole, "version", int, "the set"), VERSION, DiceSetError
            )
        except ValueError as error:
            raise _Damage(error) from None
        spellings: dict[str, str] = {}
        lessons = tuple(
            _lesson(_migrated(lesson, version), f"lesson {number}", spellings)
            for number, lesson in enumerate(_field(whole, "lessons", list, "the set"), 1)
        )
        if len({lesson.id for lesson in lessons}) < len(lessons):
            raise _Damage("two lessons have the same id")
        dice_set = DiceSet(_field(whole, "name", str, "the set"), lessons)
        if dice_set.is_empty:
            raise _Damage("it holds no examples")
        return dice_set
    except _Damage as damage:
        raise DiceSetError(
            f"{origin} is damaged, or is not a dice set: {damage}. It is untouched. {remedy}"
        ) from None


def _migrated(lesson: object, version: int) -> object:
    """A lesson of any version, in the form of the latest."""
    if version == 1 and isinstance(lesson, dict):
        return lesson | {"faces": [], "moves": []}
    return lesson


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
    if kind not in get_args(LessonKind):
        raise _Damage(f'{where} needs "kind" as one of {", ".join(get_args(LessonKind))}')
    faces = tuple(
        _face(face, f"face {number} of {where}")
        for number, face in enumerate(_field(raw, "faces", list, where), 1)
    )
    moves = tuple(_move(move, f"a move of {where}") for move in _field(raw, "moves", list, where))
    # A renaming may change nothing but the spelling.
    spellings |= {fold(move.new): move.new for move in moves if move.new and kind == "renaming"}
    moves = tuple(
        Move(move.example, move.old, move.new and _name(move.new, where, spellings))
        for move in moves
    )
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
        cast(LessonKind, kind),
        _name(_field(raw, "time", str, where), where),
        examples,
        bindings,
        faces,
        moves,
    )


def _move(raw: Any, where: str) -> Move:
    example, old = _field(raw, "example", str, where), _field(raw, "from", str, where)
    new = raw.get("to", "")
    return Move(
        _name(example, where), _name(old, where), None if new is None else _name(new, where)
    )


def _face_to_json(face: TaughtFace) -> dict[str, object]:
    from dicelens.vision.detect.close_up import to_png  # a set with no faces needs no Pillow

    return {
        "value": face.value,
        "sides": face.sides,
        "marks": face.marks,
        "read_as": face.read_as,
        "confirmed": face.confirmed,
        "png": base64.b64encode(to_png(face.crop)).decode(),
    }


def _face(raw: Any, where: str) -> TaughtFace:
    from dicelens.vision.detect.close_up import from_png

    value, sides = _field(raw, "value", int, where), _field(raw, "sides", int, where)
    marks = _field(raw, "marks", str, where)
    possible = list(Marks) if sides == 6 else [Marks.NUMERALS]
    if sides not in SHAPES or value not in values_of(sides) or marks not in possible:
        raise _Damage(f'no die has the "value", "sides" and "marks" of {where}')
    read_as = None if raw.get("read_as") is None else _field(raw, "read_as", int, where)
    try:
        crop = from_png(base64.b64decode(_field(raw, "png", str, where)))
    except ValueError:
        raise _Damage(f"the picture of {where} cannot be read") from None
    return TaughtFace(value, sides, Marks(marks), crop, read_as, raw.get("confirmed") is True)


def _example(raw: object, where: str, spellings: dict[str, str]) -> Example:
    measures = _field(raw, "measures", dict, where)
    appearance: list[float] = []
    for name in MEASURES:
        colour = _field(measures, name, list, where)
        if len(colour) != 3 or not all(type(c) in (int, float) and 0 <= c <= 255 for c in colour):
            raise _Damage(f'{where} needs "{name}" as three numbers from 0 to 255')
        appearance += map(float, colour)
    return Example(_name(_field(raw, "name", str, where), where, spellings), tuple(appearance))
