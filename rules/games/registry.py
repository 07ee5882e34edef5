"""Every game, by the name that commands and the page use. A new one is added here."""

from dicelens.rules.core.game import Game
from dicelens.rules.games.dad6.banes import BaneRoll
from dicelens.rules.games.dad6.challenge import DoAnything
from dicelens.rules.games.dcc import AbilityCheck
from dicelens.rules.games.glasspunk.action import ActionRoll
from dicelens.rules.games.glasspunk.cast import Cast
from dicelens.rules.games.oracle import Oracle
from dicelens.rules.games.storyteller.action import Storyteller
from dicelens.rules.games.storyteller.recovery import Recovery

_ALL = (Cast, ActionRoll, DoAnything, BaneRoll, Storyteller, Recovery, AbilityCheck, Oracle)

GAMES: dict[str, type[Game]] = {game.key: game for game in _ALL}
