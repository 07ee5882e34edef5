"""Forms: frozen values whose fields describe themselves.

A game's terms and a hand edit are both forms. The command line makes its options from the
description, the page its inputs, and values from either are checked here, once.
"""

import inspect
import math
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, fields
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin

from dicelens.names import find, fold
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import pick

Kind = Literal["whole", "number", "flag", "choice", "text", "list"]

_KINDS: dict[object, Kind] = {int: "whole", float: "number", bool: "flag", str: "text"}
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}
_WHOLE = re.compile(r"[+-]?[0-9]{1,18}")
_LONGEST_TEXT = 1000


@dataclass(frozen=True, slots=True)
class About:
    """Annotates a form's field. `suggest` names a list in the campaign, such as `characters`.

    A game's term `lasts` for one `roll` if it uses something up, for one `roller` if it describes
    who rolls, and otherwise for the `game`. `label` stands in for a name that would not do as a
    caption. An `everyday` term is always in view, where a game has too many to show them all.
    A term that may be given `several` times keeps the first, and all of them in the field so named.
    A page starts a `preset` term at its first suggestion, or on, though it may be left out.
    The suggestions of an `open` term are only examples.
    """

    help: str
    minimum: float | None = None
    maximum: float | None = None
    suggest: str | None = None
    lasts: Literal["roll", "roller", "game"] = "game"
    label: str | None = None
    everyday: bool = False
    several: str | None = None
    preset: bool = False
    open: bool = False


@dataclass(frozen=True, slots=True)
class Term:
    """One field of a form. A `positional` term is an argument on the command line."""

    name: str
    kind: Kind
    about: About
    default: Any
    required: bool
    positional: bool
    options: tuple[str, ...]

    def parse(self, raw: object) -> Any:
        """The checked value for a string, a JSON value or a Python one."""
        if raw is None and self.default is None and not self.required:
            return None
        label = self.name.replace("_", "-")
        match self.kind:
            case "whole":
                return whole(label, raw, self.about.minimum, self.about.maximum)
            case "number":
                return _within(label, _number(label, raw), self.about.minimum, self.about.maximum)
            case "flag":
                if (flag := _FLAGS.get(fold(str(raw)))) is None:
                    raise RuleError(f'"{raw}" will not do for {label}. Give yes or no.')
                return flag
            case "choice":
                return pick(label, str(raw), self.options)
            case "text":
                return _text(label, raw)
            case "list" if isinstance(raw, Mapping):
                return tuple(_text(label, f"{name}={value}") for name, value in raw.items())
            case "list":
                return split(_items(raw), label)

    def to_json(self) -> dict[str, Any]:
        """What is needed to offer an input for this term."""
        return {
            "name": self.name,
            "kind": self.kind,
            "label": self.about.label or self.name.replace("_", " ").capitalize(),
            "help": self.about.help,
            "everyday": self.about.everyday,
            "preset": self.required or self.about.preset,
            "several": bool(self.about.several),
            "open": self.about.open,
            "suggest": self.about.suggest,
            "default": list(self.default or ()) if self.kind == "list" else self.default,
            "required": self.required,
            "minimum": self.about.minimum,
            "maximum": self.about.maximum,
            "options": list(self.options),
        }


@dataclass(frozen=True, slots=True)
class Form:
    """A frozen value whose fields are `Annotated` with an `About`, and checked when it is made."""

    key: ClassVar[str]
    title: ClassVar[str]

    def __post_init__(self) -> None:
        for term in terms_of(type(self)):
            value = getattr(self, term.name)
            if several := term.about.several:
                named = tuple(map(term.parse, _items(value)))
                listed = tuple(map(term.parse, _items(getattr(self, several))))
                every = listed if named == listed[:1] else named + listed
                object.__setattr__(self, several, every)
                value = next(iter(every), None)
            object.__setattr__(self, term.name, term.parse(value))

    @classmethod
    def from_json(cls, given: Mapping[str, object]) -> Self:
        """The form for named values. None and empty text stand for a term left out."""
        terms = {term.name: term for term in terms_of(cls)}
        names = [field.name for field in fields(cls)]
        values = {
            pick("term", name, names): value
            for name, value in given.items()
            if value is not None and value != ""
        }
        for name, term in terms.items():
            if term.required and name not in values:
                raise RuleError(f"{cls.title} needs its {name}. {term.about.help}")
        return cls(**values)

    @classmethod
    def terms_from_pairs(cls, items: Sequence[str]) -> dict[str, Any]:
        """As `pairs`, but a term that may be given several times gets a list."""
        given: dict[str, Any] = {}
        several = [term.name for term in terms_of(cls) if term.about.several]
        for name, value in (pair for item in items for pair in pairs([item]).items()):
            if term := find(name, several):
                given.setdefault(term, []).append(value)
        return {name: v for name, v in pairs(items).items() if not find(name, several)} | given

    @classmethod
    def summary(cls) -> str:
        """What the form is for, in a sentence."""
        return " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())

    def to_json(self) -> dict[str, Any]:
        """The values, as `from_json` takes them."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}


def terms_of(form: type[Form]) -> tuple[Term, ...]:
    """A form's terms, in the order of its fields."""
    return tuple(_describe(field) for field in fields(form) if get_origin(field.type) is Annotated)


def whole(label: str, raw: object, least: float | None = None, most: float | None = None) -> int:
    """A whole number within limits, from text or a number."""
    text = _plain_digits(int(raw) if isinstance(raw, float) and raw.is_integer() else raw)
    if not _WHOLE.fullmatch(text):
        raise RuleError(f'"{text[:40]}" will not do for {label}. Give a whole number.')
    return int(_within(label, int(text), least, most))


def split(items: Iterable[object], label: str = "the list") -> tuple[str, ...]:
    """The entries of a list whose items may each hold several, parted by commas."""
    parts = (part.strip() for item in items for part in re.split("[,;]", _text(label, item)))
    return tuple(part for part in parts if part)


def pairs(items: Iterable[str]) -> dict[str, str]:
    """`["level=2", "tools=1"]` as a mapping. Values given twice under one name are joined."""
    found: dict[str, str] = {}
    for item in items:
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals and value):
            raise RuleError(f'"{item}" is not understood. Write it as NAME=VALUE.')
        found[name] = f"{found[name]},{value}" if name in found else value
    return found


def _describe(field: Field[Any]) -> Term:
    hint, about = get_args(field.type)
    if get_origin(hint) in (Union, UnionType):
        (hint,) = (each for each in get_args(hint) if each is not NoneType)
    options = get_args(hint) if get_origin(hint) is Literal else ()
    kind = "choice" if options else _KINDS.get(hint, "list")
    required = field.default is MISSING
    default = None if required else field.default
    return Term(field.name, kind, about, default, required, not field.kw_only, options)


def _items(raw: object) -> list[object]:
    return [each for each in (raw if isinstance(raw, list | tuple) else [raw]) if each is not None]


def _plain_digits(raw: object) -> str:
    return unicodedata.normalize("NFKC", str(raw)).replace("\u2212", "-").strip()


def _number(label: str, raw: object) -> float:
    try:
        number = float(_plain_digits(raw))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise RuleError(f'"{raw}" will not do for {label}. Give a number, such as 2 or 0.5.')
    return number


def _within(label: str, number: float, least: float | None, most: float | None) -> float:
    if least is not None and most is not None and not least <= number <= most:
        raise RuleError(f"{number} is out of range for {label}. Give {least} to {most}.")
    return number


def _text(label: str, raw: object) -> str:
    raw = os.fspath(raw) if isinstance(raw, os.PathLike) else raw
    if not isinstance(raw, str | int) or isinstance(raw, bool):
        raise RuleError(f"{raw!r} will not do for {label}. Give text.")
    if len(text := str(raw).strip()) > _LONGEST_TEXT:
        raise RuleError(f"The text for {label} is over {_LONGEST_TEXT} characters. Shorten it.")
    return text
