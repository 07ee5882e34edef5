"""A game needs its own module and one registration, and no face knows it by name."""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, ClassVar

import pytest

import dicelens
from dicelens.rules.core.game import Game, Need, pool_plan
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import FollowUp, Outcome
from dicelens.rules.core.terms import About
from dicelens.rules.games.registry import GAMES
from tests.table.faces import Play, standing
from tests.table.throws import throw


@dataclass(frozen=True, slots=True, kw_only=True)
class Leap(Game):
    """Leap a gap with one die. A fall calls for an Ability Check."""

    key: ClassVar[str] = "leap"
    title: ClassVar[str] = "Leap"
    example: ClassVar[str] = "--gap 4 --dice 5"

    gap: Annotated[int, About("The face that clears it.", 1, 6)] = 3
    spring: Annotated[int, About("Added to this leap only.", 0, 3, lasts="roll")] = 0

    def plan(self, at):
        return pool_plan([Need(None)])

    def odds(self, at):
        across = Fraction(min(7 - self.gap + self.spring, 6), 6)
        return Odds({"across": across, "fall": 1 - across})

    def resolve(self, dice, at):
        if dice[0].value + self.spring >= self.gap:
            return Outcome("across", "Across", (), at.state)
        return Outcome("fall", "A fall", (), at.state, leads_to=FollowUp("dcc", "Roll to land"))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(GAMES, Leap.key, Leap)


@pytest.mark.parametrize("face", ["cli", "page", "python"])
def test_it_is_played_through_each_face(campaign, sit_at, face):
    sit_at(face).play(Play("leap", "3", {"gap": 4, "spring": 1}))
    assert campaign.history()[-1]["outcome"] == "across"


@pytest.mark.parametrize("face", ["cli", "page"])
def test_its_terms_lapse_and_its_follow_up_is_rolled(campaign, sit_at, face):
    throws = [throw(1, "a red 3"), throw(5, "b red 3"), throw(9, "c red 1", "d red 2")]
    sit_at(face).play(Play("leap", [*throws, throw(13, "e red 4")], {"gap": 4, "spring": 1}))
    assert standing() == ["Ada leap 3", "Ada leap 3", "Ada dcc 1,2", "Ada leap 4"]


def test_it_has_odds_and_inputs_everywhere(cli, page):
    assert cli("odds", "leap", "--gap", 5, "--json").json["across"] == "1/3"
    assert dicelens.odds(Leap(gap=5)).chances["across"] == Fraction(1, 3)
    view = page.act("set-up", game="leap", terms={"gap": 5})
    assert view["setup"]["odds"]["across"] == "1/3"
    assert [term["label"] for term in view["forms"]["games"][-1]["terms"]] == ["Gap", "Spring"]


def test_no_face_holds_a_games_name():
    package = Path(dicelens.__file__).parent
    files = [
        path
        for face in ("api", "cli", "web")
        for path in (package / face).rglob("*")
        if path.suffix in (".py", ".js") and path.name != "page_schema.py"  # it reads old files
    ]
    # Commands are named `cast` and `bane`, and an oracle is also a kind of file.
    commands = {"app.py", "books.py", "trackers.py"}
    everyday_words = {"game", "dice", "plain"}
    key = re.compile(f'"({"|".join(GAMES.keys() - everyday_words)})"')
    naming = {path.name for path in files if key.search(path.read_text(encoding="utf-8"))}
    assert len(files) > 50
    assert naming <= commands
