"""Keeps dice sets in the data folder, one file each, and remembers which is the default."""

import json
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from dicelens.calibration.sets import file as set_file
from dicelens.calibration.sets.model import DiceSet, DiceSetError, clean_name
from dicelens.files import check_file_name, check_version, explain, read_bounded, write_atomically
from dicelens.home import data_home
from dicelens.names import find, fold, unknown

NO_SET = "none"

_LARGEST_FILE_MB = 32
_DEFAULT_VERSION = 1
_LOCK_WAIT_S = 20


def set_names() -> list[str]:
    """The stored sets, damaged ones included, in alphabetical order."""
    return sorted(_files(), key=fold)


def set_path(name: str) -> Path:
    """The file of a stored set, whose name may be typed in any letter case."""
    files = _files()
    if (known := find(name, files)) is None:
        raise DiceSetError(
            f"{unknown('dice set', name, files)} Teach a new one with: dicelens calibrate SET PHOTO"
        )
    return files[known]


def load_set(name: str) -> DiceSet:
    """The stored dice set of that name. Raises `DicelensError` if it is missing or damaged."""
    path = set_path(name)
    remedy = "Mend it, or set it aside with `dicelens sets remove` and teach it again."
    return replace(set_file.from_bytes(_read(path), str(path), remedy), name=_name_of(path))


def load_or_start(name: str) -> DiceSet:
    """The stored set of that name, or else a new one that has no lessons and is not yet saved."""
    return load_set(name) if find(name, _files()) else DiceSet(_new_name(name))


def choose_set(wanted: str | DiceSet | None) -> DiceSet | None:
    """The set that `--set` asks for. None asks for the default set, and "none" for no set."""
    if isinstance(wanted, DiceSet):
        return wanted
    name = default_set_name() if wanted is None else wanted
    return None if name is None or fold(name) == NO_SET else load_set(name)


def save_set(dice_set: DiceSet) -> None:
    """Write a set, or remove it if it is empty. Load and save it inside `changing()`."""
    path = _files().get(dice_set.name, _folder() / f"{dice_set.name}.json")
    if dice_set.is_empty:
        _set_aside(path)
        return
    data = set_file.to_text(dice_set).encode()
    if len(data) > _LARGEST_FILE_MB * 2**20:
        raise DiceSetError(
            f'The dice set "{dice_set.name}" is full, at {_LARGEST_FILE_MB} MB.'
            " Take back some of its lessons with `dicelens sets undo`, or teach a new set."
        )
    write_atomically(path, data)


@contextmanager
def changing() -> Iterator[None]:
    """Keep other threads and programs from changing any set meanwhile."""
    from filelock import FileLock, Timeout  # reading needs no lock, and need not pay to import it

    try:
        _folder().mkdir(parents=True, exist_ok=True)
        with FileLock(_folder() / ".lock", timeout=_LOCK_WAIT_S):
            yield
    except Timeout:
        raise DiceSetError("Another program is changing the dice sets. Try again.") from None
    except OSError as error:
        raise DiceSetError(f"Cannot change the sets in {_folder()}: {explain(error)}") from error


def remove_set(name: str) -> Path:
    """Set a set aside, damaged or not, and return the file that `import_set` can bring back."""
    with changing():
        return _set_aside(set_path(name))


def removed_folder() -> Path:
    """Where the files of removed sets are kept."""
    return _folder() / "removed"


def export_text(name: str) -> str:
    """The text of a set's file, to share."""
    return set_file.to_text(load_set(name))


def export_set(name: str, path: Path, *, overwrite: bool = False) -> None:
    """Write a set to a file of its own."""
    text = export_text(name)
    if path.is_file() and not overwrite:
        raise DiceSetError(f"{path} already exists. Choose another file, or add --overwrite.")
    write_atomically(path, text)


def import_set(path: Path, name: str | None = None) -> DiceSet:
    """Store the set in an exported file, under `name` or else its own."""
    return import_bytes(_read(path), name, origin=str(path))


def import_bytes(data: bytes, name: str | None = None, *, origin: str = "The file") -> DiceSet:
    """As `import_set`, from a file's content. A stored set is never replaced."""
    found = set_file.from_bytes(data, origin, "Export it again with `dicelens sets export`.")
    try:
        dice_set = replace(found, name=_new_name(found.name if name is None else name))
    except DiceSetError as error:
        raise DiceSetError(f"{error} Import it under another name.") from None
    with changing():
        if taken := find(dice_set.name, _files()):
            raise DiceSetError(
                f'There is already a dice set "{taken}". Import this one under another name.'
            )
        save_set(dice_set)
    return dice_set


def default_set_name() -> str | None:
    """The set that is used when none is named, if the player has chosen one."""
    path = _default_file()
    if not path.exists():
        return None
    try:
        chosen = json.loads(_read(path))
        check_version(path, chosen["version"], _DEFAULT_VERSION, DiceSetError)
        return None if chosen["name"] is None else clean_name(chosen["name"])
    except (ValueError, KeyError, TypeError):
        raise DiceSetError(
            f"{path} is damaged. Delete it, then choose again with: dicelens sets default SET"
        ) from None


def make_default(name: str | None) -> str | None:
    """Choose the default set, or with None or "none" the default colour names. Returns its name."""
    default_set_name()  # refuses a file that is damaged or newer, before it is written over
    chosen = None if name is None or fold(name) == NO_SET else load_set(name).name
    write_atomically(_default_file(), json.dumps({"version": _DEFAULT_VERSION, "name": chosen}))
    return chosen


def _set_aside(path: Path) -> Path:
    _stop_being_default(_name_of(path))
    removed = removed_folder()
    removed.mkdir(exist_ok=True)
    places = (removed / f"{path.stem}-{number}.json" for number in count(1))
    return path.rename(next(place for place in places if not place.exists()))


def _stop_being_default(name: str) -> None:
    if fold(default_set_name() or "") == fold(name):
        make_default(None)


def _folder() -> Path:
    return data_home() / "sets"


def _default_file() -> Path:
    return data_home() / "default-set.json"


def _files() -> dict[str, Path]:
    # macOS leaves a hidden "._" file beside each file that it copies to a memory stick.
    return {_name_of(path): path for path in _folder().glob("[!.]*.json")}


def _name_of(path: Path) -> str:
    return unicodedata.normalize("NFC", path.stem)


def _new_name(typed: str) -> str:
    name = clean_name(typed, "dice set")
    if fold(name) == NO_SET:
        raise DiceSetError(f'"{name}" stands for no dice set. Choose another name.')
    if name.startswith("-"):
        raise DiceSetError(f'"{name}" would be taken for an option. Choose another name.')
    return check_file_name("dice set", name, DiceSetError)


def _read(path: Path) -> bytes:
    return read_bounded(path, _LARGEST_FILE_MB, DiceSetError)
