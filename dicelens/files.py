"""Users' files: their names, their versions, reading them within a limit and writing them whole.

A check raises the `error` that its caller gives, so that each layer keeps its own kind.
"""

import errno
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from dicelens.errors import DicelensError

LONGEST_FILE_NAME = 255  # bytes, on Linux; macOS and Windows allow at least as much
_LONGEST_SUFFIX = len(".sqlite3-journal")
# Files are shared, so Windows' rules hold everywhere.
_UNFIT_FOR_A_FILE = re.compile(
    r"""[<>:"/\\|?*]|^\.|\.$|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)""", re.I
)
_SCRATCH_NAME = re.compile(r"\.dicelens-[0-9a-f]{16}\.tmp")
_ABANDONED_AFTER_S = 60
# Windows replaces no file that is open, as a reader or a virus scanner may have it for a moment.
_RETRY_WAITS_S = (0.01, 0.05, 0.2, 0.5)


class WriteError(DicelensError):
    """A file could not be written. Whatever it held before is untouched."""


def check_file_name(kind: str, name: str, error: type[DicelensError]) -> str:
    """`name`, if a new file can bear it on every system. A stored file's name needs no check."""
    if _UNFIT_FOR_A_FILE.search(name):
        raise error(
            f'"{name}" cannot name a {kind}, because it would not do for a file on every system. '
            "Use letters, digits, spaces and hyphens."
        )
    if len(name.encode(errors="replace")) + _LONGEST_SUFFIX > LONGEST_FILE_NAME:
        raise error(f"The {kind}'s name is too long to be a file's name too. Shorten it.")
    if os.fsdecode(name.encode(sys.getfilesystemencoding(), "replace")) != name:
        raise error(
            f'This system\'s locale cannot put "{name}" in the name of a file. '
            "Use plain letters, or a UTF-8 locale."
        )
    return name


def check_version(
    origin: object, found: object, newest: int, error: type[DicelensError], otherwise: str = ""
) -> int:
    """The version of the file `origin`, if it is one from 1 to `newest`.

    `otherwise` is a sentence with a remedy for a newer file, besides upgrading. What is no version
    at all raises `ValueError`, for the caller to report as it does other damage.
    """
    if type(found) is not int or found < 1:
        raise ValueError(f"there is no format version {found!r:.40}")
    if found > newest:
        cause = f"written by a newer dicelens (format {found}; this one reads up to {newest})"
        remedy = f"Upgrade dicelens to use it. {otherwise}".strip()
        raise error(f"{origin} was {cause}, and has been left untouched. {remedy}")
    return found


def read_bounded(path: Path, most_mb: int, error: type[DicelensError]) -> bytes:
    """A file's bytes. One over `most_mb` megabytes is refused without being read to its end."""
    most_bytes = most_mb * 2**20
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as cause:
        raise error(f"Cannot read {path}: {explain(cause)}") from cause
    if len(data) > most_bytes:
        raise error(f"{path} is too large: over {most_mb} MB. Check that it is the right file.")
    return data


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace `path` with `content` wholly or not at all, creating its folders.

    Text is written as UTF-8, with its line ends as given. A link is written through.
    What killed writes left in the folder is cleared away. A `private` file is its owner's alone
    from its first byte.
    """
    data = content.encode("utf-8") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".dicelens-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            target.write_bytes(data)  # a pipe or a device must not be replaced by a file
            return
        if target.is_file() and not os.access(target, os.W_OK):  # only Windows would refuse
            raise PermissionError(errno.EACCES, "read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        _sweep(target.parent)
        with open(scratch, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not private:
            with suppress(OSError):
                shutil.copymode(target, scratch)
        _replace(scratch, target)
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {explain(error)}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _sweep(folder: Path) -> None:
    """Delete scratch files too old to belong to a write that is still under way."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if _SCRATCH_NAME.fullmatch(entry.name):
                with suppress(OSError):
                    if time.time() - entry.stat().st_mtime > _ABANDONED_AFTER_S:
                        Path(entry).unlink()


def _replace(scratch: Path, target: Path) -> None:
    for wait_s in _RETRY_WAITS_S if sys.platform == "win32" else ():
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(wait_s)
    scratch.replace(target)


def explain(error: OSError) -> str:
    """The cause and the remedy of a failed file operation, worded to follow a colon."""
    match error.errno:
        case errno.ENOSPC | errno.EDQUOT:
            return "the disk is full. Free some space and try again."
        case errno.EROFS:
            return "the disk is read-only. Choose another place (DICELENS_HOME moves stored data)."
        case errno.EACCES | errno.EPERM:
            return "permission is denied. Check its permissions, and that no program holds it open."
        case errno.ENOENT:
            return "there is no such file. Check its name and folder."
        case errno.ENAMETOOLONG:
            return "its name is too long for a file. Use a shorter one."
        case errno.EISDIR:
            return "it is a folder. Give the name of a file."
        case errno.ENOTDIR | errno.EEXIST:
            return "a file stands where the path needs a folder. Check the path."
    return f"{error.strerror or error}. Check the path and the disk, then try again."
