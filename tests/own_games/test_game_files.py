"""Game files: what they come to, where their dice go, and what is said of a mistake."""

import codecs
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import dicelens
from dicelens import OwnGame
from dicelens.table.library.errors import LibraryError
from dicelens.table.library.game_format import parse_game
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.store_policy import StorePolicy
from dicelens.table.table import Table
from tests.games.playing import keep, kinds, seen, table_with, turn_of

SORTIE = Path(__file__).parent.parent / "fixtures" / "game-v1.toml"
POOL = "[pools]\na = { dice = 2 }\n"


@pytest.fixture
def write(home):
    """Saves a text as the game `mine`."""

    def save(text):
        (home / "games").mkdir(exist_ok=True)
        (path := home / "games" / "mine.toml").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_the_first_format_plays_however_it_is_saved(cli, tmp_path, saved):
    (path := tmp_path / "sortie.toml").write_bytes(saved(SORTIE.read_text(encoding="utf-8")))
    dice = "gray=6,red=4,red=1,blue d8=3,green=6,blue d6=2,d20=9"
    result = cli("roll", "game", path, "--term", "Watch=-1", "--dice", dice, "--json").json
    assert (result["outcome"], result["text"]) == ("breach", "Through by 8, déjà vu.")
    assert result["values"] == {"hits": 2, "margin": 8}
    assert result["tables"] == [{"name": "Losses", "value": -1, "text": "None"}]
    assert [die["value"] for die in result["set_aside"]] == [9]
    assert "raid: 6, 4, 1 (1 die >= 5; the highest 2 make 10; 1 die == 1)." in result["steps"]


@pytest.mark.parametrize(
    ("dice", "bind"),
    [
        ("blade=6,blade=2,shield=5", ()),
        ("ember=6,red=2,blue=5,green=6", ("ember=red",)),
        ("ember=6,red=2,green=5", ("ember=blade", "green=shield")),
        ("blue=6,blue=2,red=5", ("blue=blade", "red=blue")),
    ],
)
def test_a_binding_or_a_pools_name_places_a_die(dice, bind):
    turn = turn_of(Table(), OwnGame("duel", term=["attack=2", "guard=1"]), dice, bind=bind)
    assert turn.outcome.details["values"] == {"cuts": 1, "opening": -1}


def test_a_pool_that_is_named_like_a_colour_takes_no_seen_die_of_that_colour(write):
    write('[pools]\nblack = { colour = "white", dice = 1 }\n[values]\nface = "sum(black)"')
    for dice in (seen("white 2", "black 6"), "black=2"):
        assert dicelens.resolve(OwnGame("mine"), dice).details["values"] == {"face": 2}


@pytest.mark.parametrize("name", ["misses", "missed_shots", "shots missed"])
def test_a_pool_that_is_named_nearly_like_a_missed_die_takes_its_typed_dice(write, name):
    write(f'[pools]\n"{name}" = {{ colour = "blue" }}\nrest = {{}}')
    assert [die.role for die in turn_of(Table(), OwnGame("mine"), f"{name}=2").dice] == [name]


def test_a_term_starts_from_the_sheet_and_a_given_one_comes_first():
    table = table_with("Ada", ability="Attack=5")
    assert table.prepare(OwnGame("duel"), actor="Ada").plan.count == 7
    assert table.prepare(OwnGame("duel", term=["attack=1"]), actor="Ada").plan.count == 3


def test_only_a_doubt_that_could_change_the_result_holds_a_roll(write):
    write(
        '[pools]\na = { colour = "red", dice = 2 }\n[[outcomes]]\nname = "hit"\n'
        'when = "highest(a) == 6"\n[[outcomes]]\nname = "miss"'
    )

    def asked(*dice):
        return kinds(Table().play(Table().prepare(OwnGame("mine")), seen(*dice)))

    assert asked("red 6", "red 2 value", "green 1 value") == []
    assert asked("red 5", "red 2 value") == ["value"]
    assert asked("red 5", "blue 2") == ["too-few"]


def test_the_alarm_grows_and_an_undo_takes_it_back():
    table = table_with("Ada", "Bo")
    for actor, red in (("Ada", "red=6"), ("Bo", "red=6,red=1")):
        game = OwnGame("heist", term=["crew=1"])
        table.commit(turn_of(table, game, f"green=4,{red}", actor=actor))
    assert table.prepare(game).plan.count == 4
    table.undo()
    assert table.prepare(game).plan.count == 3


@pytest.mark.parametrize("stores", ["all", "none"])
def test_an_alarm_that_the_player_set_grows_too(stores):
    request = Request("game", {"game": "heist", "crew": 1, "Alarm": 2})
    seat = Seat(Table(), request, StorePolicy(stores, at_once=True))
    seat.take_typed("green=4,red=6,red=6")
    assert seat.setup.plan.count == 2
    seat.throw_again([2])
    seat.take_typed("1")
    seat.take_typed("green=4,red=1,red=1,red=1")
    assert (seat.open, seat.setup.plan.count) == (None, 5)


@pytest.mark.parametrize(
    ("name", "terms", "colours"),
    [
        ("duel", ["attack=2", "guard=1"], "red red blue"),
        ("delve", [], "white white black"),
        ("heist", ["crew=2"], "green green red"),
        ("climb", ["grip=3"], "red red red"),
        ("pockets", [], "red white"),
    ],
)
def test_a_shipped_games_odds_are_those_of_its_every_throw(name, terms, colours):
    game, table, colours = OwnGame(name, term=terms), Table(), colours.split()
    setup, outcomes = table.prepare(game), Counter()
    for faces in product(range(1, 7), repeat=len(colours)):
        reading = seen(*(f"{colour} {face}" for colour, face in zip(colours, faces, strict=True)))
        outcomes[table.play(setup, reading).outcome.name] += 1
    assert setup.odds.chances == {k: Fraction(n, outcomes.total()) for k, n in outcomes.items()}


def test_the_log_replays_after_its_game_is_edited_and_deleted(cli, write):
    path, table = write(SORTIE.read_text(encoding="utf-8")), table_with("Ada")
    for _ in range(2):
        keep(table, OwnGame("mine"), "red=6,red=5,red=2,blue=1", "keep")

    def records():
        commands = (["history"], ["stats"], ["stats", "--luck"], ["campaign", "show"])
        return [cli(*each, "--json").records for each in commands]

    before = records()
    assert all(before)
    for change in (lambda: write(POOL), lambda: write("[pools"), path.unlink):
        change()
        assert records() == before
    assert cli("undo").status == 0
    assert table.state().carried == {"Sortie": {"watch": 1}}


def test_a_new_game_plays_as_it_is_and_a_broken_one_is_listed_with_its_mistake(cli, write):
    cli("games", "new", "first")
    assert cli("roll", "game", "first", "--dice", "5,1,6", "--json").json["outcome"] == "success"
    write("[pools")
    run = cli("games", "list", "--json")
    assert {"first", "duel"} <= {each["game"] for each in run.records}
    assert (run.status, "mine.toml is not valid TOML" in " ".join(run.err.split())) == (1, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name = 'x'", ['"pools" is missing', "[pools]"]),
        ("puhses = 1\n" + POOL, ['Did you mean "pushes"?']),
        ("version = 2\n" + POOL, ["newer dicelens"]),
        (POOL + "b = { dice = 1 ", ["not valid TOML", "The line is: b = { dice = 1"]),
        ("[pools]\na = { colur = 'red' }", ["pools.a", 'Did you mean "colour"?']),
        ("[pools]\na = { keep = [7] }", ["pools.a", "no face 7"]),
        ("[pools]\na = { dice = 0 }", ["pools.a", "Give it 1 to"]),
        ("[pools]\na = { dice = '1 - 1' }", ["pools.a", "Give it 1 to"]),
        ("[pools]\na = { dice = 'sum(a)' }", ["pools.a.dice", "not known before the throw"]),
        (POOL + "b = { colour = 'red' }", ["pools.b", "can never get a die", "go to a first"]),
        ("[pools]\nmissed = {}", ["pools.missed", "the picture missed", "Choose another name"]),
        ("[pools]\n'Missed shots' = {}", ['no pool can be called "Missed shots"']),
        ("[pools]\na = { colour = 'missed' }", ["pools.a", 'no colour can be called "missed"']),
        ("[terms]\nt = 1.5\n" + POOL, ["terms.t", "whole number"]),
        ("[terms]\npushed = 1\n" + POOL, ["terms.pushed", "Choose another name"]),
        (POOL + "[values]\nx = 'y'\ny = '1'", ["values.x", '"y" is worked out later']),
        (POOL + "[values]\nx = 'x + 1'", ["values.x", "only those above it"]),
        (POOL + "[values]\nhits = '1'\nx = 'hist'", ["values.x", 'Did you mean "hits"?']),
        ("[terms]\nsword-arm = 1\n" + POOL + "[values]\nx = 'sword-arm'", ["as sword_arm"]),
        (POOL + "[values]\n" + "".join(f"v{n} = 1\n" for n in range(201)), ["at most 200"]),
        (POOL + "[[outcomes]]\nname = 'a'\nwhen = '1'", ['outcome 1 ("a")', "The last outcome"]),
        (POOL + "[[outcomes]]\nname = 'a'\n[[outcomes]]\nname = 'b'", ["could never come"]),
        (POOL + "[[outcomes]]\nname = 'a'\ntext = '{pushd}'", ['Did you mean "pushed"?']),
        (POOL + "[[tables]]\nname = 't'\non = 1\nrows = { '1-3' = 'a', '3+' = 'b' }", ["both"]),
        (POOL + "[[tables]]\nname = 't'\non = 1\nrows = { '1 to 3' = 'a' }", ['Write "4"']),
    ],
)
def test_a_mistake_names_its_place_its_cause_and_its_remedy(text, words):
    with pytest.raises(LibraryError) as mistake:
        parse_game(text, "mine")
    assert [each for each in words if each not in str(mistake.value)] == []


def test_dividing_by_zero_names_the_formula(write):
    write(POOL + "[values]\nshare = '6 // count(a == 6)'")
    with pytest.raises(dicelens.DicelensError, match=r"values\.share .* divides by zero"):
        dicelens.resolve(OwnGame("mine"), [1, 2])


def test_the_largest_file_is_played_and_priced(write):
    values = "".join(f"v{n} = 'v{n - 1} + count(a == {n})'\n" for n in range(1, 100))
    outcomes = "".join(f"[[outcomes]]\nname = '{n}'\nwhen = 'sum(a) == {n}'\n" for n in range(199))
    write(f"{POOL}[values]\nv0 = 0\n{values}{outcomes}[[outcomes]]\nname = 'last'")
    assert dicelens.resolve(OwnGame("mine"), [3, 4]).details["values"]["v99"] == 2
    assert dicelens.odds(OwnGame("mine")).chances["7"] == Fraction(1, 6)


def test_a_damaged_file_is_played_or_gets_our_error(write):
    rng, lines, played = random.Random(0), SORTIE.read_text(encoding="utf-8").splitlines(), 0
    odd = ["0", "-1", "true", "1.5", "''", "[]", "{}", "[[1]]", "'{x}'", "1979-05-27", "9" * 30]
    for _ in range(300):
        damaged, at = list(lines), rng.randrange(len(lines))
        parts = damaged[at].split(" ")
        parts[rng.randrange(len(parts))] = rng.choice(odd)
        swapped = f"{damaged[at].partition('=')[0]} = {rng.choice(odd)}"
        damaged[at] = rng.choice(["", " ".join(parts), swapped, rng.choice(lines)])
        write("\n".join(damaged))
        with suppress(dicelens.DicelensError):
            dicelens.resolve(OwnGame("mine"), "red=6,red=5,red=2,blue=1")
            played += 1
    assert 0 < played < 300
