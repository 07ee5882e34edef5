"""Reading TOML as people save it, and saying where a mistake in it is."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dicelens.files import check_version, read_bounded
from dicelens.names import find, unknown
from dicelens.rules.core.errors import RuleError
from dicelens.table.library.errors import LibraryError

VERSION = 1
_LARGEST_MB = 2
_Model = TypeVar("_Model", bound=BaseModel)


def load(path: Path) -> dict[str, Any]:
    """A file's tables, without its `version`, which must be one that this program reads."""
    text = _decode(path)
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise LibraryError(f"{path} is not valid TOML: {error}. {_remedy(text, error)}") from error
    version = data.pop(find("version", data) or "version", VERSION)
    try:
        check_version(path, version, VERSION, LibraryError)
    except ValueError as error:
        raise LibraryError(f"{path}: {error}. Write version = {VERSION}, unquoted.") from None
    return data


@contextmanager
def entry(path: Path, name: str) -> Iterator[None]:
    """Makes a mistake found in the block name its file and entry."""
    try:
        yield
    except RuleError as error:
        raise LibraryError(f"{path}, {name}: {error}") from error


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
        fault = "is missing" if first["type"] == "missing" else "is not as it should be"
        raise RuleError(f'"{field}" {fault}. {fields[field].description}') from error


def _decode(path: Path) -> str:
    data = read_bounded(path, _LARGEST_MB, LibraryError)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LibraryError(
            f"{path} is not UTF-8 text (see line {line}), so its accents could be read in several "
            "ways. Save it again as UTF-8."
        ) from error
    plain = re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", plain)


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
