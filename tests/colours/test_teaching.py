from dataclasses import replace

import pytest

from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSetError
from dicelens.calibration.teaching import Teaching
from dicelens.vision.types import DieDoubt, Reading
from tests.colours.painted import answers, in_grey, reading, taught


def shown(*dice):
    teaching = Teaching("mine")
    teaching.show(reading(*dice))
    return teaching


def groups(teaching):
    return {group.name: group.numbers for group in teaching.groups}


def test_a_throw_is_grouped_and_near_twins_get_names_of_their_own():
    teaching = shown("red", "purple", "red", "red, gold pips", "dark purple", "black", "purple")
    assert groups(teaching) == {
        "red": (1, 3),
        "purple": (2, 7),
        "red with gold pips": (4,),
        "dark purple": (5,),
        "black": (6,),
    }
    assert store.set_names() == []


def test_the_plainest_die_gets_the_plain_name_wherever_it_lies():
    teaching = shown("red, gold pips", "dark purple", "red", "purple")
    assert list(groups(teaching)) == ["red with gold pips", "dark purple", "red", "purple"]


def test_a_later_throw_is_proposed_the_sets_own_names():
    taught("red", "blue", names=["ruby", "green"])
    assert groups(shown("blue", "green", "red")) == {"green": (1,), "green 2": (2,), "ruby": (3,)}


def test_changes_end_up_in_the_stored_set():
    teaching = shown("red", "blue", "red", "green", "white", "black")
    teaching.bind("RED", "fiery")
    teaching.rename("red", "  Rubí  rojo ")
    teaching.merge("green", "blue")
    teaching.rename_die(5, "BLUE")
    teaching.skip(6)
    assert groups(teaching) == {"Rubí rojo": (1, 3), "blue": (2, 4, 5)}
    assert teaching.to_json()["skipped"] == [6]
    assert answers(teaching.reading) == ["Rubí rojo", "blue", "Rubí rojo", "blue", "blue", "-"]
    stored = teaching.accept()
    assert stored == store.load_set("mine")
    assert (stored.colours, stored.bindings) == (("Rubí rojo", "blue"), {"Rubí rojo": "fiery"})
    assert teaching.groups == ()


def test_splitting_parts_the_least_alike_or_the_dice_given():
    teaching = shown("red", "blue", "red")
    teaching.merge("blue", "red")
    teaching.split("red")
    assert groups(teaching) == {"red": (1, 3), "blue": (2,)}
    teaching.split("red", [3])
    assert groups(teaching) == {"red": (1,), "blue": (2,), "red 2": (3,)}


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("rename", ("rde", "x"), 'Did you mean "red"'),
        ("rename", ("red", "  "), "has no name"),
        ("rename", ("red", "x" * 61), "too long"),
        ("rename_die", (1, "a\x1b[2J"), "control character"),
        ("rename_die", (0, "x"), "no die 0"),
        ("skip", (4,), "no die 4"),
        ("split", ("blue",), "no dice"),
        ("split", ("red", [1, 3]), "no dice"),
        ("split", ("red", [2]), "Die 2 is not in"),
        ("merge", ("red", "green"), "no group"),
        ("show", (Reading(9, 9),), "No dice"),
        ("undo", (), "nothing to take back"),
    ],
)
def test_a_mistake_changes_nothing(method, arguments, message):
    teaching = shown("red", "blue", "red")
    with pytest.raises(DiceSetError, match=message):
        getattr(teaching, method)(*arguments)
    assert groups(teaching) == {"red": (1, 3), "blue": (2,)}


def test_what_may_not_be_a_die_starts_out_skipped():
    seen = reading("red", "white")
    ghost = replace(seen.dice[1], doubts=(DieDoubt.MAYBE_NOT_A_DIE,))
    teaching = Teaching("mine")
    teaching.show(replace(seen, dice=(seen.dice[0], ghost)))
    assert (groups(teaching), teaching.skipped) == ({"red": (1,)}, (2,))


def test_undo_restores_examples_and_bindings_and_at_last_removes_the_set():
    first = taught("red", bindings={"red": "fiery"})
    store.make_default("mine")
    taught("blue", bindings={"red": "helper"})
    teaching = Teaching("MINE")
    assert [example.name for example in teaching.undo().examples] == ["blue"]
    assert store.load_set("mine") == first
    with pytest.raises(lessons.LastLessonError, match="removes the set"):
        teaching.undo()
    assert store.load_set("mine") == first
    teaching.undo(even_the_last=True)
    assert (store.set_names(), store.default_set_name()) == ([], None)
    (kept,) = store.removed_folder().iterdir()
    assert store.import_set(kept) == first


def test_a_correction_is_learnt_and_can_be_taken_back_out_of_turn():
    before = taught("red", "blue")
    (stranger,) = reading("purple", dice_set=before).dice
    assert DieDoubt.COLOUR in stranger.doubts
    lesson = lessons.correct("mine", stranger, "BLUE")
    assert answers(reading("purple", dice_set=taught("green"), seed=1)) == ["blue"]
    assert lessons.take_back("mine", lesson).kind == "correction"
    *_, purple = answers(reading("green", "purple", dice_set=store.load_set("mine")))
    assert purple.endswith("?")
    assert store.load_set("mine").colours == ("red", "blue", "green")
    with pytest.raises(DiceSetError, match="has no lesson"):
        lessons.take_back("mine", lesson)


def test_greyscale_and_typed_dice_teach_nothing():
    before = taught("red")
    (grey,) = name_dice(in_grey("red")).dice
    for die, cause in ((grey, "greyscale"), (replace(grey, appearance=()), "not measured")):
        assert lessons.correct("mine", die, "red") is None
        with pytest.raises(DiceSetError, match=cause):
            lessons.teach("mine", [die], ["red"])
    assert store.load_set("mine") == before


def test_years_of_corrections_keep_the_first_and_the_latest_examples():
    taught("red")
    taught(*["blue"] * 40, names=["red"] * 40)
    dice_set = taught("green", names=["red"])
    assert answers(reading("red", "blue", "green", dice_set=dice_set)) == ["red"] * 3
