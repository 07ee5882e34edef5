"""Finding spellbooks, oracles and games, and starting new ones."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from dicelens.files import check_file_name, read_bounded, write_atomically
from dicelens.home import data_home
from dicelens.names import find, fold, unknown
from dicelens.rules.core.library import FileKind
from dicelens.rules.core.words import new_name
from dicelens.rules.games.custom.game_file import GameFile
from dicelens.rules.games.glasspunk.spells import Spell
from dicelens.rules.games.oracle import OracleSheet
from dicelens.table.library.errors import LARGEST_MB, LibraryError

_SHIPPED = Path(__file__).parent
_T = TypeVar("_T")


class Shelf:
    """The players' files as they stand for one roll, however they change meanwhile.

    A spell in the user's folder hides a starter spell of its name, and one in `spellbooks` hides
    both. Unless `open_paths`, any other file is found by name alone, never by a path. `games` stand
    in for any files of their names.
    """

    def __init__(
        self,
        spellbooks: Sequence[str | os.PathLike[str]] = (),
        *,
        open_paths: bool = False,
        games: Mapping[str, GameFile] | None = None,
    ) -> None:
        self._spellbooks = [Path(path).expanduser() for path in spellbooks]
        self._open_paths = open_paths
        self._spells: dict[bool, Mapping[str, Spell]] = {}
        self._oracles: dict[str, OracleSheet] = {}
        self._games = dict(games or {})

    def spells(self, *, starter: bool = True) -> Mapping[str, Spell]:
        """Every spell by its folded name, with or without those of the starter book."""
        if starter not in self._spells:
            shipped = _files_in(_SHIPPED, "spellbook") if starter else []
            own = _layer(_files_in(data_home(), "spellbook"))
            self._spells[starter] = _layer(shipped) | own | _layer(self._spellbooks, asked_for=True)
        return self._spells[starter]

    def oracle(self, name: str) -> OracleSheet:
        """The oracle with that name or, where paths are allowed, in that file."""
        from dicelens.table.library.formats import read_oracle  # pydantic is slow to import

        if name not in self._oracles:
            self._oracles[name] = _read(read_oracle, self.path("oracle", name))
        return self._oracles[name]

    def game(self, name: str) -> GameFile:
        """The game with that name or, where paths are allowed, in that file."""
        from dicelens.table.library.game_format import read_game  # pydantic is slow to import

        if name not in self._games:
            self._games[name] = _read(read_game, self.path("game", name))
        return self._games[name]

    def names(self, kind: FileKind) -> list[str]:
        """The names that find a file of this kind."""
        return list(_by_name(kind))

    def path(self, kind: FileKind, name: str) -> Path:
        """The file that a name finds: the user's own before one that comes with dicelens."""
        files = _by_name(kind)
        if known := find(name, files):
            return files[known]
        if self._open_paths and "\0" not in name and _is_path(name):
            return Path(name).expanduser()
        raise LibraryError(
            f"{unknown(kind, name, files)} Start one with: dicelens {kind}s new NAME"
        )


def start_file(kind: FileKind, name: str) -> Path:
    """Write a file to fill in: at `name` if that ends in .toml, or else in the user's folder."""
    path = Path(name).expanduser() if name.lower().endswith(".toml") else own_path(kind, name)
    if path.exists():
        raise LibraryError(f"{path} is already there. Edit it, or choose another name.")
    write_atomically(path, template(kind).read_bytes())
    return path


def template(kind: FileKind) -> Path:
    """The file that a new one starts as."""
    return _SHIPPED / "templates" / f"{kind}.toml"


def own_path(kind: FileKind, name: str) -> Path:
    """Where the user's file of this name is, or would be."""
    files = {path.stem: path for path in _files_in(data_home(), kind)}
    if taken := find(name, files):
        return files[taken]
    stem = check_file_name(kind, new_name(kind, name), LibraryError)
    return data_home() / f"{kind}s" / f"{stem}.toml"


def _read(reader: Callable[[Path], _T], path: Path) -> _T:
    """What `reader` makes of a file, which is parsed again only once its bytes have changed."""
    read = _parsed(reader, path, read_bounded(path, LARGEST_MB, LibraryError))
    if isinstance(read, LibraryError):
        raise LibraryError(str(read))
    return cast(_T, read)


@lru_cache(maxsize=256)
def _parsed(reader: Callable[[Path], object], path: Path, _content: bytes) -> object:
    try:
        return reader(path)
    except LibraryError as mistake:
        return mistake


def _layer(paths: Sequence[Path], *, asked_for: bool = False) -> dict[str, Spell]:
    from dicelens.table.library.formats import read_spellbook  # pydantic is slow to import

    books = {path: _read(read_spellbook, path) for path in paths}
    found: dict[str, Spell] = {}
    for path, spells in books.items():
        if asked_for and not spells:
            raise LibraryError(f"{path} holds no spell. Begin each with a line [[spell]].")
        for key in sorted(found.keys() & spells.keys()):
            if found[key].recipe != spells[key].recipe:
                where = next(other for other in books if key in books[other])
                raise LibraryError(
                    f'{path}, spell "{spells[key].name}": {where} has another recipe under that '
                    "name. Rename one of them."
                )
        found = found | spells | found
    return found


def _is_path(name: str) -> bool:
    return any(mark in name for mark in (".", "/", os.sep))


def _by_name(kind: FileKind) -> dict[str, Path]:
    files = [*_files_in(_SHIPPED, kind), *_files_in(data_home(), kind)]
    return {path.stem: path for path in {fold(path.stem): path for path in files}.values()}


def _files_in(parent: Path, kind: FileKind) -> list[Path]:
    # Editors and macOS leave hidden files beside the real ones.
    files = (parent / f"{kind}s").glob("[!.]*")
    return sorted(path for path in files if path.suffix.lower() == ".toml" and path.is_file())
