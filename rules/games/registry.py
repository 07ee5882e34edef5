"""Every game and every hand edit, by the name that commands, the page and the log use."""

from dicelens.rules.core import sheet_edits, table_edits
from dicelens.rules.core.edits import Edit
from dicelens.rules.core.elements import ELEMENTS
from dicelens.rules.core.game import Game
from dicelens.rules.core.state import State
from dicelens.rules.games.custom.notation import Notation
from dicelens.rules.games.custom.own_game import OwnGame
from dicelens.rules.games.custom.plain import PlainRoll
from dicelens.rules.games.dad6 import edits as dad6
from dicelens.rules.games.dad6.banes import BaneRoll, meanings
from dicelens.rules.games.dad6.challenge import DoAnything
from dicelens.rules.games.dcc import AbilityCheck
from dicelens.rules.games.glasspunk import edits as glasspunk
from dicelens.rules.games.glasspunk.action import ActionRoll
from dicelens.rules.games.glasspunk.cast import Cast
from dicelens.rules.games.oracle import Oracle
from dicelens.rules.games.storyteller import edits as storyteller
from dicelens.rules.games.storyteller.action import Storyteller
from dicelens.rules.games.storyteller.recovery import Recovery

_GAMES = (
    Cast,
    ActionRoll,
    DoAnything,
    BaneRoll,
    Storyteller,
    Recovery,
    AbilityCheck,
    Oracle,
    OwnGame,
    Notation,
    PlainRoll,
)
_EDITS = (
    sheet_edits.AddCharacter,
    sheet_edits.SetCharacter,
    sheet_edits.RenameCharacter,
    sheet_edits.RemoveCharacter,
    sheet_edits.AddItem,
    sheet_edits.RemoveItem,
    table_edits.ChangeSettings,
    table_edits.Bind,
    table_edits.Unbind,
    glasspunk.Rest,
    glasspunk.SetScene,
    glasspunk.SaveSpell,
    glasspunk.ForgetSpell,
    glasspunk.LearnSpell,
    glasspunk.UnlearnSpell,
    dad6.SetBane,
    dad6.ForgetBane,
    storyteller.SetCondition,
    storyteller.RemoveCondition,
    storyteller.SetClock,
    storyteller.TickClock,
    storyteller.RemoveClock,
)

GAMES: dict[str, type[Game]] = {game.key: game for game in _GAMES}
EDITS: dict[str, type[Edit]] = {edit.key: edit for edit in _EDITS}


def vocabulary(state: State) -> dict[str, object]:
    """What the names in the games' trackers mean, for a page to show beside them."""
    return {"elements": ELEMENTS, "banes": meanings(state)}
