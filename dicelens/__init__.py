"""Real dice, read by any camera, resolved by the rules.

The names in `__all__` are the public API, with those of their members that docs/python.md lists;
every other name and module is private. Each is imported on first use, so that resolving a typed
roll never loads OpenCV or the nets.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "AbilityCheck",
    "ActionRoll",
    "Answers",
    "BaneRoll",
    "Campaign",
    "Cast",
    "DiceSet",
    "DicelensError",
    "Die",
    "DieDoubt",
    "DoAnything",
    "Notation",
    "Odds",
    "Oracle",
    "Outcome",
    "OwnGame",
    "PictureDoubt",
    "PlainRoll",
    "Reading",
    "Recovery",
    "RollHeld",
    "Spot",
    "Storyteller",
    "Throw",
    "load_set",
    "odds",
    "read",
    "resolve",
    "teach",
    "watch",
]

_MODULE_OF = {
    "AbilityCheck": "rules.games.dcc",
    "ActionRoll": "rules.games.glasspunk.action",
    "Answers": "table.answers",
    "BaneRoll": "rules.games.dad6.banes",
    "Campaign": "api.campaign",
    "Cast": "rules.games.glasspunk.cast",
    "DiceSet": "calibration.sets.model",
    "DicelensError": "errors",
    "Die": "vision.types",
    "DieDoubt": "vision.types",
    "DoAnything": "rules.games.dad6.challenge",
    "Notation": "rules.games.custom.notation",
    "Odds": "rules.core.odds",
    "Oracle": "rules.games.oracle",
    "Outcome": "rules.core.outcome",
    "OwnGame": "rules.games.custom.own_game",
    "PictureDoubt": "vision.types",
    "PlainRoll": "rules.games.custom.plain",
    "Reading": "vision.types",
    "Recovery": "rules.games.storyteller.recovery",
    "RollHeld": "api.rolls",
    "Spot": "vision.types",
    "Storyteller": "rules.games.storyteller.action",
    "Throw": "table.throw",
    "load_set": "calibration.sets.store",
    "odds": "api.rolls",
    "read": "table.photos",
    "resolve": "api.rolls",
    "teach": "table.sets",
    "watch": "table.camera",
}

if TYPE_CHECKING:
    from dicelens.api.campaign import Campaign
    from dicelens.api.rolls import RollHeld, odds, resolve
    from dicelens.calibration.sets.model import DiceSet
    from dicelens.calibration.sets.store import load_set
    from dicelens.errors import DicelensError
    from dicelens.rules.core.odds import Odds
    from dicelens.rules.core.outcome import Outcome
    from dicelens.rules.games.custom.notation import Notation
    from dicelens.rules.games.custom.own_game import OwnGame
    from dicelens.rules.games.custom.plain import PlainRoll
    from dicelens.rules.games.dad6.banes import BaneRoll
    from dicelens.rules.games.dad6.challenge import DoAnything
    from dicelens.rules.games.dcc import AbilityCheck
    from dicelens.rules.games.glasspunk.action import ActionRoll
    from dicelens.rules.games.glasspunk.cast import Cast
    from dicelens.rules.games.oracle import Oracle
    from dicelens.rules.games.storyteller.action import Storyteller
    from dicelens.rules.games.storyteller.recovery import Recovery
    from dicelens.table.answers import Answers
    from dicelens.table.camera import watch
    from dicelens.table.photos import read
    from dicelens.table.sets import teach
    from dicelens.table.throw import Throw
    from dicelens.vision.types import Die, DieDoubt, PictureDoubt, Reading, Spot
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'dicelens' has no attribute {name!r}")
        return getattr(import_module(f"dicelens.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
