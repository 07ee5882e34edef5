"""Finding spellbooks and oracles, and starting new ones."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from dicelens.files import check_file_name, write_atomically
from dicelens.home import data_home
from dicelens.names import find, fold, unknown
from dicelens.rules.core.game import OracleSheet
from dicelens.rules.core.words import new_name
from dicelens.rules.games.glasspunk.spells import Spell
from dicelens.table.library.errors import LibraryError

Kind = Literal["spellbook", "oracle"]

_SHIPPED = Path(__file__).parent


class Shelf:
    """The spells and oracles for one roll. Each file is read once, when first needed.

    A spell in the user's folder hides a starter spell of its name, and one in `spellbooks` hides
    both. Unless `open_paths`, an oracle is found by name alone, never by a path.
    """

    def __init__(
        self, spellbooks: Sequence[str | os.PathLike[str]] = (), *, open_paths: bool = False
    ) -> None:
        self._spellbooks = [Path(path).expanduser() for path in spellbooks]
        self._open_paths = open_paths
        self._spells: list[Spell] | None = None
        self._oracles: dict[str, OracleSheet] = {}

    def spells(self) -> list[Spell]:
        """Every spell, each name once."""
        if self._spells is None:
            named = _layer([_SHIPPED / "starter.toml"]) | _layer(_own_files("spellbook"))
            named |= _layer(self._spellbooks, asked_for=True)
            self._spells = list(named.values())
        return self._spells

    def oracle_files(self) -> dict[str, Path]:
        """Every oracle's file, by the name that finds it."""
        paths = {
            fold(path.stem): path for path in [_SHIPPED / "stranger.toml", *_own_files("oracle")]
        }
        return {path.stem: path for path in paths.values()}

    def oracle(self, name: str) -> OracleSheet:
        """The oracle with that name or, where paths are allowed, in that file."""
        from dicelens.table.library.formats import read_oracle  # pydantic is slow to import

        if name not in self._oracles:
            self._oracles[name] = read_oracle(self._oracle_file(name))
        return self._oracles[name]

    def _oracle_file(self, name: str) -> Path:
        files = self.oracle_files()
        if known := find(name, files):
            return files[known]
        if self._open_paths and "\0" not in name and _is_path(name):
            return Path(name).expanduser()
        raise LibraryError(
            f"{unknown('oracle', name, files)} Start one with: dicelens oracles new NAME"
        )


def start_file(kind: Kind, name: str) -> Path:
    """Write a file to fill in: at `name` if that ends in .toml, or else in the user's folder."""
    if name.lower().endswith(".toml"):
        path = Path(name).expanduser()
    else:
        taken = find(name, [each.stem for each in _own_files(kind)])
        stem = taken or check_file_name(kind, new_name(kind, name), LibraryError)
        path = _folder(kind) / f"{stem}.toml"
    if path.exists():
        raise LibraryError(f"{path} is already there. Edit it, or choose another name.")
    write_atomically(path, (_SHIPPED / f"new_{kind}.toml").read_bytes())
    return path


def _layer(paths: Sequence[Path], *, asked_for: bool = False) -> dict[str, Spell]:
    from dicelens.table.library.formats import read_spellbook  # pydantic is slow to import

    found: dict[str, tuple[Spell, Path]] = {}
    for path in paths:
        spells = read_spellbook(path)
        if asked_for and not spells:
            raise LibraryError(f"{path} holds no spell. Begin each with a line [[spell]].")
        for spell in spells:
            first, where = found.setdefault(fold(spell.name), (spell, path))
            if first.recipe != spell.recipe:
                raise LibraryError(
                    f'{path}, spell "{spell.name}": {where} has another recipe under that name. '
                    "Rename one of them."
                )
    return {name: spell for name, (spell, _) in found.items()}


def _is_path(name: str) -> bool:
    return any(mark in name for mark in (".", "/", os.sep))


def _folder(kind: Kind) -> Path:
    return data_home() / f"{kind}s"


def _own_files(kind: Kind) -> list[Path]:
    # Editors and macOS leave hidden files beside the real ones.
    files = _folder(kind).glob("[!.]*")
    return sorted(path for path in files if path.suffix.lower() == ".toml" and path.is_file())
