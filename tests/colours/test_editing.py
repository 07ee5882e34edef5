"""Mending a set's colours."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens.calibration.sets import editing, lessons, store
from dicelens.calibration.sets.model import DiceSetError
from tests.colours.painted import answers, reading, taught


@pytest.fixture
def mine():
    names = ["ruby", "sea", "moss", "ruby"]
    return taught("red", "blue", "green", "blue", names=names, bindings={"ruby": "fiery"})


def test_a_renamed_colour_keeps_its_dice_its_place_and_its_binding(mine):
    renamed = editing.rename("MINE", "RUBY", " Ember  glow")
    assert (renamed.colours, renamed.bindings) == (
        ("Ember glow", "sea", "moss"),
        {"Ember glow": "fiery"},
    )
    assert answers(reading("red", dice_set=renamed)) == ["Ember glow"]
    assert taught("white", names=["ruby"]).bindings == {"Ember glow": "fiery"}


def test_a_renaming_may_change_only_the_spelling(mine):
    editing.rename("mine", "ruby", "Ruby")
    stored = store.load_set("mine")
    assert (stored.colours[0], stored.bindings) == ("Ruby", {"Ruby": "fiery"})


def test_a_merged_colour_hands_on_its_binding_only_to_one_that_has_none(mine):
    assert editing.merge("mine", "ruby", "Sea").bindings == {"sea": "fiery"}
    lessons.bind("mine", {"moss": "Ada"})
    merged = editing.merge("mine", "sea", "moss")
    assert (merged.colours, merged.bindings) == (("moss",), {"moss": "Ada"})
    assert len(merged.examples) == 4


def test_a_removed_colour_is_a_stranger_again(mine):
    left = editing.remove("mine", "ruby")
    assert (left.colours, left.bindings) == (("sea", "moss"), {})
    assert answers(reading("red", dice_set=left))[0].endswith("?")


def test_a_wrongly_named_example_is_pointed_out_and_moved(cli, mine):
    assert answers(reading("blue", dice_set=mine))[0].endswith("?")
    *_, wrong = listed = cli("sets", "examples", "mine", "--json").records
    assert [each["more_like"] for each in listed] == [None, "ruby", None, "sea"]
    assert f"{wrong['id']}   ruby  (looks like sea)" in cli("sets", "examples", "mine").out
    moved = cli("sets", "move", "mine", wrong["id"], "SEA")
    assert moved.out.startswith("Stored the move of one example of ruby to sea.")
    mended = store.load_set("mine")
    assert answers(reading("blue", "red", dice_set=mended)) == ["sea", "ruby"]
    assert mended.bindings == {"ruby": "fiery"}


def test_the_commands_say_what_they_did_and_undo_takes_each_back(cli, mine):
    assert "ember is now bound to fiery" in cli("sets", "rename", "mine", "ruby", "ember").out
    assert cli("sets", "merge", "mine", "moss", "sea", "--json").json["colours"] == ["ember", "sea"]
    assert cli("sets", "remove", "mine", "sea", "--json").json["colours"] == ["ember"]
    assert "Remove the whole set instead" in cli("sets", "remove", "mine", "ember").err
    for words in ("removal of sea", "merging of moss into sea", "renaming of ruby to ember"):
        assert f"Took back the {words}." in cli("sets", "undo", "mine").out
    assert store.load_set("mine") == mine


@pytest.mark.parametrize(("answer", "sets"), [("n", ["mine"]), ("", ["mine"]), ("y", [])])
def test_the_last_undo_asks_before_it_removes_the_set(cli, mine, answer, sets):
    assert "removes the set. Go on?" in cli("sets", "undo", "mine", answers=[answer]).err
    assert store.set_names() == sets


def test_the_last_undo_with_nobody_to_ask_keeps_the_file(cli, mine):
    assert str(store.removed_folder()) in cli("sets", "undo", "mine").out
    assert store.import_set(store.removed_folder() / "mine-1.json") == mine


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (editing.rename, ("rubi", "x"), 'Did you mean "ruby"'),
        (editing.rename, ("ruby", "SEA"), 'already a colour "sea"'),
        (editing.rename, ("ruby", " "), "has no name"),
        (editing.merge, ("ruby", "Ruby"), '"ruby" already'),
        (editing.merge, ("ruby", "new"), 'no colour "new"'),
        (editing.move, ("4", "sea"), "has no example 4"),
    ],
)
def test_a_mistake_changes_nothing(mine, edit, arguments, message):
    with pytest.raises(DiceSetError, match=message):
        edit("mine", *arguments)
    assert store.load_set("mine") == mine


_NAMES = st.sampled_from(["ruby", "Ruby", "sea", "moss", "ash"])


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 3), _NAMES, _NAMES), max_size=5))
def test_any_edits_survive_saving_and_are_undone_exactly(mine, edits):
    history, example = [mine], next(iter(mine.examples_by_id))
    for kind, first, second in edits:
        edit, *arguments = (
            (editing.rename, first, second),
            (editing.merge, first, second),
            (editing.remove, first),
            (editing.move, example, second),
        )[kind]
        try:
            edited = edit("mine", *arguments)
        except DiceSetError:
            continue
        history.append(stored := store.load_set("mine"))
        assert list(map(str.lower, stored.colours)) == list(map(str.lower, edited.colours))
    while history.pop() != mine:
        lessons.take_back("mine")
        assert store.load_set("mine") == history[-1]
