"""A game file's text in an editor: opening it, trying it out and saving it."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from dicelens.files import read_bounded, write_atomically
from dicelens.names import find
from dicelens.rules.core.dice import RolledDie, faces_of
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Need, Situation
from dicelens.rules.core.state import State
from dicelens.rules.games.custom.own_game import OwnGame
from dicelens.table.errors import Overtaken
from dicelens.table.library.errors import LARGEST_MB, LibraryError
from dicelens.table.library.game_format import parse_game
from dicelens.table.library.shelf import Shelf, own_path, template
from dicelens.table.library.toml_file import decode
from dicelens.table.setup import agree


def open_draft(name: str | None) -> dict[str, Any]:
    """A game's `text`, mistakes and all, and the `stamp` of that version. With no name, a start."""
    path = template("game") if name is None else Shelf().path("game", name)
    data = read_bounded(path, LARGEST_MB, LibraryError)
    return {"text": decode(data, path), "stamp": None if name is None else _stamp(data)}


def save_draft(name: str, text: str, stamp: str | None, *, insist: bool = False) -> str:
    """Store a game that has no mistake among the user's own, and give the name that finds it.

    Unless it is to `insist`, it replaces only the version that has this `stamp`.
    """
    path, data = own_path("game", name), text.encode(errors="replace")
    parse_game(text, name)
    if not insist and find(name, Shelf().names("game")):
        there = read_bounded(Shelf().path("game", name), LARGEST_MB, LibraryError)
        if _stamp(there) not in (stamp, _stamp(data)):
            cause = "was changed since you opened it" if stamp else "is there already"
            raise Overtaken(f'The game "{name}" {cause}. Choose another name, or replace it.')
    write_atomically(path, data)
    return path.stem


def try_draft(
    name: str,
    text: str,
    terms: Mapping[str, object],
    dice: Mapping[str, Sequence[int]],
    pushed: int,
) -> dict[str, Any]:
    """A text's `terms`, its `setup` with the odds, and the `result` of each pool's `dice`.

    The first mistake is the `problem`. Terms and dice that the text no longer has are passed over.
    """
    trial: dict[str, Any] = {}
    try:
        file = parse_game(text, name)
        at = Situation(State(), Shelf(games={name: file}), pushed=min(pushed, file.pushes))
        own = OwnGame(name).own_terms(at)
        trial |= {"terms": [each.to_json() for each in own], "pushes": file.pushes}
        game = OwnGame.from_json({"game": name, **{t.name: terms.get(t.name) for t in own}})
        setup = agree(game, at, None, ())
        trial["setup"] = setup.to_json()
        pools = {need: _fitting(need, dice.get(need.role or "", ())) for need in setup.plan.needs}
        trial["dice"] = {need.role: faces for need, faces in pools.items()}
        is_whole = all(need.open or len(faces) == need.count for need, faces in pools.items())
        if is_whole and any(pools.values()):
            rolled = [RolledDie(f, None, n.role, n.sides) for n in pools for f in pools[n]]
            trial["result"] = game.resolve(rolled, at).to_json()
    except (LibraryError, RuleError) as mistake:
        trial["problem"] = str(mistake)
    return trial


def _fitting(need: Need, faces: Sequence[int]) -> list[int]:
    """The latest of some faces, as many as the pool holds."""
    possible = [face for face in faces if face in faces_of(need.sides)]
    return possible if need.open else possible[max(len(possible) - need.count, 0) :]


def _stamp(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
