"""Reading TOML as people save it, and saying where a mistake in it is."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dicelens.files import check_version, read_bounded
from dicelens.names import find, unknown
from dicelens.rules.core.errors import RuleError
from dicelens.table.library.errors import LARGEST_MB, LibraryError

VERSION = 1
# The parser's cost grows with the square of a key's depth, by a kilobyte for each table or list,
# and by a hundred bytes for each digit. No file that we read comes near these limits.
_DEEPEST = 16
_MOST_TABLES = 100_000
_LONGEST_WORD = 1000
_STRING_OR_COMMENT = re.compile(
    r'""".*?(?:"{3,5}|\Z)|"[^"\n]*"?' r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?" r"|#[^\n]*", re.S
)
_Model = TypeVar("_Model", bound=BaseModel)


def load(path: Path) -> dict[str, Any]:
    """As `parse`, from a file."""
    return parse(decode(read_bounded(path, LARGEST_MB, LibraryError), path), path)


def parse(typed: str, origin: Path | str) -> dict[str, Any]:
    """A text's tables, without its `version`, which must be one that this program reads.

    Errors name `origin`. A text too large or too deep to be ours is refused before it is parsed.
    """
    if len(typed.encode(errors="replace")) > LARGEST_MB * 2**20:
        raise LibraryError(f"{origin} is too large: over {LARGEST_MB} MB. Shorten it.")
    plain = re.sub(r"\r\n?", "\n", typed.removeprefix("\ufeff")).replace("\N{NO-BREAK SPACE}", " ")
    text = unicodedata.normalize("NFC", plain)
    if excess := _excess(text):
        raise LibraryError(f"{origin} {excess}. Check that it is the right file.")
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        advice = _remedy(text, error)
        raise LibraryError(f"{origin} is not valid TOML: {error}. {advice}") from error
    version = data.pop(find("version", data) or "version", VERSION)
    try:
        check_version(origin, version, VERSION, LibraryError)
    except ValueError as error:
        raise LibraryError(f"{origin}: {error}. Write version = {VERSION}, unquoted.") from None
    return data


@contextmanager
def entry(origin: Path | str, name: str) -> Iterator[None]:
    """Makes a mistake found in the block name its file and entry."""
    try:
        yield
    except RuleError as error:
        raise LibraryError(f"{origin}, {name}: {error}") from error


def checked(model: type[_Model], table: object) -> _Model:
    """A table as a model, whose fields' descriptions say how each is written."""
    fields = model.model_fields
    if not isinstance(table, Mapping):
        raise RuleError(f"It must be a table with the keys {', '.join(fields)}.")
    keyed: dict[str, object] = {}
    for key, value in table.items():
        name = find(key, fields) or ("colour" if find(key, ["color"]) else key)
        if name not in fields:
            raise RuleError(unknown("key", key, fields))
        if name in keyed:
            raise RuleError(f'The key "{name}" is there twice. Keep one.')
        keyed[name] = value
    try:
        return model.model_validate(keyed)
    except ValidationError as error:
        first = error.errors()[0]
        field = str(first["loc"][0])
        if first["type"] == "too_long":
            most = first["ctx"]["max_length"]
            raise RuleError(f'"{field}" has too many entries. Give at most {most}.') from error
        fault = "is missing" if first["type"] == "missing" else "is not as it should be"
        raise RuleError(f'"{field}" {fault}. {fields[field].description}') from error


def decode(data: bytes, origin: Path | str) -> str:
    """A file's text."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LibraryError(
            f"{origin} is not UTF-8 text (see line {line}), so its accents could be read in "
            "several ways. Save it again as UTF-8."
        ) from error


def _excess(text: str) -> str | None:
    """Which limit the text passes, worded to follow its name. Strings and comments are free."""
    unescaped = re.sub(r'\\[\\"]', "_", text)
    bare = _STRING_OR_COMMENT.sub(lambda found: "_" + "\n" * found[0].count("\n"), unescaped)
    for pattern, fault in (
        (rf"\.(?:[^=,\n.]*\.){{{_DEEPEST - 1}}}", f"a key of over {_DEEPEST} dotted parts"),
        (rf"\b\w{{{_LONGEST_WORD + 1}}}", f"a key or number of over {_LONGEST_WORD} characters"),
    ):
        if found := re.search(pattern, bare):
            line = bare.count("\n", 0, found.start()) + 1
            return f"has {fault} at line {line}"
    if sum(map(bare.count, ".[{")) - bare.count("[[") > _MOST_TABLES:
        return f"has over {_MOST_TABLES:,} tables and lists"
    steps = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(accumulate(steps), default=0) > _DEEPEST:
        return f"has brackets that are open over {_DEEPEST} deep"
    return None


def _remedy(text: str, error: Exception) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        advice = 'Replace its curly quotes with straight ones (").'
    elif line.startswith("```"):
        advice = "Delete the lines of backticks that came with the text when it was copied."
    elif re.search("twice|overwrite|Duplicate", str(error)):
        advice = "That name is there twice: keep one."
    else:
        advice = "Mend it: text goes in straight quotes, and each key = value on a line of its own."
    return f"The line is: {line.strip()[:80]}\n{advice}"
