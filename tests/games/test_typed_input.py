"""Dice, names and terms as people type them."""

import json
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens import Answers, DicelensError
from dicelens.rules.core.dice import parse_dice
from dicelens.rules.core.terms import terms_of
from dicelens.rules.games.registry import EDITS, GAMES
from dicelens.table.table import Table
from tests.games.playing import APPROACHES, seen, table_with, turn_of


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        ("", []),
        ("6,3,2", ["6", "3", "2"]),
        (" 6 3; 2, ", ["6", "3", "2"]),
        ("\uff16\uff0c\uff13", ["6", "3"]),
        ("red=4, white = 2", ["red 4", "white 2"]),
        ("red 4 white:2 5", ["red 4", "white 2", "5"]),
        ("dark  red=4,red 2 = 1", ["dark red 4", "red 2 1"]),
    ],
)
def test_ways_to_type_dice(typed, dice):
    assert [str(die) for die in parse_dice(typed)] == dice


@pytest.mark.parametrize(
    ("spell", "dice"),
    [
        ("  BLAST of-Flame ", "Red = 4, WHITE=4"),
        ("Fiery=4, airy=4", "fire=4,Airy=4"),
        ("blast of flame", "red=4,Gray=4"),
        ("Red 4, white 4", "red 4 white 4"),
    ],
)
def test_names_in_any_case_and_spelling(cli, spell, dice):
    assert (
        cli("cast", spell, "--dice", dice, "--bind", "GREY=airy", "--json").json["outcome"]
        == "exact"
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cast|Blast of flaem|--dice|red=4", 'Did you mean "Blast of flame"?'),
        ("cast|Mire|--dice|bleu=4,black=4", 'Did you mean "blue"?'),
        ("cast|Mire|--dice|4,4", "name each: blue=4,black=4"),
        ("cast|Mire|--dice|blue=4,|black=4", "looks like dice"),
        ("cast|Mire|--scarce|aquous|--dice|1", 'Did you mean "aqueous"?'),
        ("cast|Mire|--scarce|blue|--absent|blue|--dice|1", "two things of blue"),
        ("cast|red=7|--dice|1", "Give 1 to 6"),
        ("cast|red=1,fiery=2|--dice|1", "twice"),
        ("cast|red=1|--magic=-1|--dice|1", "Give 0 to 999"),
        ("roll|dad6|--dice|7", "A d6 has no face 7"),
        ("roll|dad6|--dice|0", "A d6 has no face 0"),
        ("roll|dad6|--dice|2.5", "not understood"),
        ("roll|dad6|--dice|six", "not understood"),
        ("roll|dad6|--dice|rde=3", 'Did you mean "red"?'),
        ("roll|dad6|--dice|3|--fix|1=2", "Only a die in a picture"),
        ("roll|dad6|--dice|3|--as|Ada", "dicelens character add"),
        ("roll|dad6|--dice|" + "1," * 1001, "at most 1000 dice"),
        ("roll|glasspunk|--dice|1,2,3,4,5,6,1", "at most 6 dice"),
        ("roll|storyteller|--position|riskey|--dice|1", 'Did you mean "risky"?'),
        ("roll|dcc|--dice|3,7", "A d6 has no face 7"),
        ("roll|oracle|strnger|--dice|1", 'Did you mean "stranger"?'),
        ("odds|dad6|--pool|1000000", "Give 1 to 1000"),
        ("odds|dad6|--time|nan", "Give a number"),
        ("character|add| ", "needs a name"),
        ("character|add|Ada|--campaign|../up", "cannot name a campaign"),
        ("character|add|Ada|--campaign|NUL", "cannot name a campaign"),
        ("character|add|Ada|--campaign|con .2", "cannot name a campaign"),
        ("character|add|Ada|--campaign|COM\u00b9", "cannot name a campaign"),
        ("odds|storyteller", "name the --approach"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_gets_one_clear_message_and_stores_nothing(cli, home, line, message):
    run = cli(*line.split("|"), "--json")
    assert (run.status, run.out) == (1, "")
    assert message in run.err
    assert not list(home.iterdir())


def test_no_dice_and_no_terminal_is_wrong_usage(cli):
    assert cli("roll", "dad6").status == 2


def test_a_note_that_would_not_be_kept_is_wrong_usage(cli):
    assert cli("roll", "dad6", "--dice", 6, "--note", "the bridge").status == 2


def test_names_stay_text_in_the_terminal(cli):
    assert "[bold]Ada[/]" in cli("character", "add", "[bold]Ada[/]").out
    cli("roll", "bane", "--dice", 1, "--as", "[bold]ada[/]", "--note", "\x1b[2J")
    assert "\\x1b[2J" in cli("history").out


def test_a_typed_roll_loads_nothing_heavy():
    script = """
import sys
import dicelens
from dicelens.cli.app import main
assert main(["character", "add", "Ada"]) == 0
assert main(["cast", "Mire", "--dice", "blue=4,black=3", "--as", "Ada", "--choose", "tilt"]) == 0
assert dicelens.resolve(dicelens.DoAnything(), [6]).name == "success"
assert not {"cv2", "onnxruntime", "sklearn", "numpy", "PIL"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


_WORDS = "Ada Bo red blue fiery blue=2 red=Ada Mire stranger Mind Injury Dawn Cut buy tilt carry 3"
_TEXT = st.sampled_from(_WORDS.split()) | st.text(max_size=12)
_VALUES = _TEXT | st.integers(-3, 12) | st.floats() | st.booleans() | st.lists(_TEXT, max_size=2)
_DICE = st.lists(
    st.sampled_from(["1", "4", "6", "9", "red=4", "blue=2", "black=5", "Bo=6"]) | _TEXT, max_size=4
)


@st.composite
def _forms(draw, forms):
    form = draw(st.sampled_from(list(forms.values())))
    names = [term.name for term in terms_of(form)] or ["none"]
    terms = draw(st.dictionaries(st.sampled_from(names), _VALUES, max_size=3))
    return form.key, {t.name: draw(_TEXT) for t in terms_of(form) if t.required} | terms


@pytest.fixture
def table():
    table = table_with("Ada", "Bo", **APPROACHES)
    table.edit("set-condition", {"character": "Ada", "name": "Cut", "level": "moderate"})
    table.edit("set-clock", {"name": "Dawn"})
    return table


@settings(max_examples=300)
@given(_forms(GAMES), _DICE, st.sampled_from([None, "Ada"]), st.lists(_TEXT, max_size=2), st.data())
def test_any_roll_gives_a_result_or_our_error(table, form, dice, actor, choices, data):
    reading = data.draw(st.sampled_from([None, seen(), seen("blue 4 value", "black 6 colour")]))
    fixes = data.draw(st.lists(st.tuples(st.integers(0, 2), _TEXT), max_size=1)) if reading else []
    answers = Answers(tuple(fixes), typed=tuple(dice), choices=tuple(choices))
    try:
        setup = table.prepare(*form, actor=actor)
        json.dumps(setup.to_json(), allow_nan=False)
        turn = table.play(setup, reading, answers)
    except DicelensError as error:
        assert str(error)
    else:
        assert bool(turn.questions) != bool(turn.outcome and turn.outcome.steps)
        json.dumps(turn.to_json(), allow_nan=False)


@settings(max_examples=200)
@given(_forms(EDITS))
def test_any_edit_gives_a_state_that_can_be_stored_or_our_error(table, form):
    state = table.state()
    with suppress(DicelensError):
        state = EDITS[form[0]].from_json(form[1]).apply(state)
    assert state.from_json(json.loads(json.dumps(state.to_json()))) == state


def test_forms_describe_every_term_with_the_campaigns_names(table):
    forms = json.loads(json.dumps(table.forms()))
    assert [form["name"] for form in forms["games"]] == list(GAMES)
    terms = {t["name"]: t for f in forms["games"] if f["name"] == "storyteller" for t in f["terms"]}
    assert terms["assist"]["suggestions"] == ["Ada", "Bo"]
    assert terms["position"]["options"] == ["controlled", "risky", "desperate"]
    turn = turn_of(Table(), "storyteller", "6,1", pool="2", clock="", lift_limited="no")
    assert turn.outcome.name == "full"
