"""A set that learns faces: what it learns, when it asks, and what it then reads."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.faces.learning import (
    Claim,
    ContradictionError,
    corrected_face,
    faces_to_learn,
)
from dicelens.calibration.faces.recognition import read_face
from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSetError
from dicelens.calibration.teaching import Teaching
from dicelens.table.sets import claims_of, for_each_die
from dicelens.vision.types import DieDoubt, Marks
from tests.colours.logos import UNSURE, seen, throw, unread
from tests.colours.painted import LAMPS, TABLES, answers, taught

D20 = {"sides": 20, "marks": Marks.NUMERALS}
FIXTURE = Path(__file__).parent.parent / "fixtures" / "dice-set-2.json"


def learnt(die, value, sides=None, known=(), insist=False):
    return tuple(faces_to_learn([die], {1: Claim(value, sides)}, known, lambda _: insist))


def objections(die, value, known=()):
    heard = []
    faces_to_learn([die], {1: Claim(value)}, known, heard.append)
    return heard


def shown(die, faces):
    die = read_face(die, faces)
    return die.value, die.doubts


@pytest.fixture(scope="module")
def logos():
    return learnt(seen("anchor"), 1) + learnt(seen("bolt", read_as=3), 6)


@settings(max_examples=25)
@given(
    st.sampled_from([("anchor", 1), ("bolt", 6)]),
    st.floats(0, 360),
    st.floats(0, 45),
    st.sampled_from(["blue", "red", "white", "black"]),
    st.sampled_from(list(LAMPS)),
    st.sampled_from(list(TABLES)),
)
def test_a_logo_is_read_at_any_turn_slant_colour_and_lamp(
    logos, logo, turn, slant, colour, lamp, table
):
    die = seen(logo[0], 4, turn=turn, slant=slant, colour=colour, lamp=lamp, table=table)
    assert shown(die, logos) == (logo[1], ())


@pytest.mark.parametrize("shows", [1, 2, 3, 4, 5, 6, "bolt", "blank", "4"])
def test_nothing_else_is_taken_for_a_logo(logos, shows):
    assert shown(seen(shows, 2, turn=20), logos[:1]) == (2, UNSURE)


def test_a_taught_face_settles_the_value_and_no_other_doubt(logos):
    assert shown(seen("anchor", doubts=(*UNSURE, DieDoubt.COCKED)), logos) == (1, ("cocked",))


def test_an_unread_die_is_read_and_named_and_keeps_its_number():
    dice_set = lessons.teach("mine", [seen(1)], [None], faces=learnt(unread("anchor"), 6))
    pips, d20 = seen(3, 3, (), colour="red"), seen("7", 7, (), **D20)
    named = name_dice(throw(pips, unread("anchor", turn=70), d20, unread("anchor")), dice_set)
    assert [die.value for die in named.dice] == [3, 6]
    assert [(die.sides, die.value) for die in named.others] == [(20, 7), (6, 6)]
    assert answers(named) == ["red", "blue", "blue", "blue"]


def test_a_d20s_logo_is_read_on_a_d20_and_not_on_another_shape():
    faces = learnt(seen("anchor", None, (), **D20), 20)
    assert shown(seen("anchor", 13, turn=130, slant=25, **D20), faces) == (20, ())
    assert shown(seen("8", 13, **D20), faces) == (13, UNSURE)
    d12 = seen("anchor", 12, **D20 | {"sides": 12})
    assert shown(d12, faces) == (12, UNSURE)
    either = replace(d12, doubts=(*UNSURE, DieDoubt.SIDES), other_shapes=(replace(d12, sides=20),))
    assert shown(either, faces) == (20, ("sides",))


def test_a_value_against_a_sure_reading_is_taught_only_if_insisted_on():
    three = seen(3, 3, ())
    assert objections(three, 5) == ["Die 1 is read beyond doubt as 3, not 5."]
    assert learnt(three, 5) == ()
    faces = learnt(three, 5, insist=True)
    assert shown(seen(3, 3, (), turn=30), faces) == (5, ())
    assert [shown(seen(n, n), faces)[0] for n in (1, 2, 4, 5, 6)] == [1, 2, 4, 5, 6]


def test_a_slip_on_doubted_plain_pips_is_caught_too():
    assert objections(seen(5, 4), 6) == ["Die 1 looks like a plain 5, not 6."]
    assert corrected_face(seen(5, 4), 6, 6) is None


@pytest.mark.parametrize(
    ("die", "value"),
    [
        (lambda: seen(5, 4), 5),
        (lambda: seen("anchor", 6, ()), 6),
        (lambda: seen("blank"), 6),
        (lambda: seen("bolt", 9, **D20), 6),
        (lambda: seen("1", 7, **D20), 1),
        (lambda: replace(seen("anchor"), crop=b""), 6),
    ],
)
def test_what_is_plain_blank_or_already_read_is_not_learnt(die, value):
    assert (learnt(die(), value), objections(die(), value)) == ((), [])


def test_a_sure_reading_is_queried_by_a_face_and_the_answer_settles_it_for_good(logos):
    sure = seen("anchor", 6, (), turn=50)
    assert corrected_face(sure, 1, 6) is None
    queried = read_face(sure, logos)
    assert (queried.value, queried.doubts) == (6, ("value",))
    for answer in (1, 6):
        assert shown(sure, (*logos, corrected_face(queried, answer, 6))) == (answer, ())


def test_a_wrongly_taught_face_is_mended_by_correcting_it_and_answering_once(logos):
    die = seen("anchor", turn=200)
    assert objections(die, 6, logos) == ["Die 1 is read beyond doubt as 1, not 6."]
    assert shown(die, logos + learnt(die, 6, known=logos, insist=True)) == (6, ())
    faces = (*logos, corrected_face(read_face(die, logos), 6, 6))
    assert DieDoubt.VALUE in (queried := read_face(die, faces)).doubts
    assert shown(die, (*faces, corrected_face(queried, 6, 6))) == (6, ())


def test_a_guided_teaching_stores_faces_with_the_names_and_undo_takes_both_back():
    before = taught("red")
    teaching = Teaching("mine")
    teaching.show(throw(seen(3, 3, ()), seen("anchor"), seen("7", 7, (), colour="green", **D20)))
    with pytest.raises(ContradictionError, match="Die 1 is read beyond doubt"):
        teaching.teach_face(1, Claim(6))
    with pytest.raises(DiceSetError, match="no face to learn"):
        teaching.teach_face(1, Claim(3))
    teaching.teach_face(2, Claim(1))
    assert [die.value for die in teaching.reading.all_dice] == [3, 1, 7]
    stored = teaching.accept()
    assert (stored.colours, [face.value for face in stored.faces]) == (
        ("red", "blue", "green"),
        [1],
    )
    assert stored == store.load_set("mine")
    teaching.undo()
    assert store.load_set("mine") == before


def test_a_set_of_faces_alone_goes_by_the_default_names_whatever_is_corrected(logos):
    dice_set = lessons.teach("mine", [seen(1)], [None], {"RED": "fiery"}, logos)
    assert lessons.correct("mine", seen(1), "purple") is None
    assert (dice_set.bindings, store.load_set("mine")) == ({"red": "fiery"}, dice_set)


def test_names_and_values_may_stop_after_the_pip_dice():
    mixed = throw(seen(1), seen(2), unread("bolt"))
    assert for_each_die(["a", " - "], mixed, "name") == ["a", None, None]
    assert for_each_die(["a", "b", "c"], mixed, "name") == ["a", "b", "c"]
    assert for_each_die("a", mixed, "name") == ["a", "a", None]
    assert for_each_die("a", throw(*mixed.others * 2), "name") == ["a", "a"]
    assert claims_of([1, None, "D% = 00"], mixed) == {1: Claim(1), 3: Claim(0, 100)}
    with pytest.raises(DiceSetError, match="3, of which 2 have pips"):
        for_each_die(list("abcd"), mixed, "name")


def test_a_set_of_the_second_format_still_opens_and_reads():
    """Never teach this fixture again: it stands for the sets that players have stored."""
    dice_set = store.import_set(FIXTURE)
    assert (dice_set.colours, dice_set.bindings) == (("ember", "sea"), {"ember": "fiery"})
    dice = seen("anchor", turn=100, colour="red"), seen("bolt", 3, turn=250, **D20)
    named = name_dice(throw(*dice), dice_set)
    assert [die.value for die in named.all_dice] == [1, 20]
    assert answers(named) == ["ember", "sea"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"png": "AAAA"}, "picture of face 1 of lesson 2 cannot be read"),
        ({"png": "é"}, "picture of face 1"),
        ({"value": 7}, "no die has"),
        ({"sides": 20}, "no die has"),
        ({"read_as": "6"}, "whole number"),
    ],
)
def test_a_damaged_face_is_refused(damage, cause):
    whole = json.loads(FIXTURE.read_bytes())
    whole["lessons"][1]["faces"][0] |= damage
    with pytest.raises(DiceSetError, match=cause):
        store.import_bytes(json.dumps(whole).encode())
