"""Hand edits of sheets and bindings."""

import pytest

from dicelens import DicelensError
from tests.games.playing import APPROACHES, table_with


@pytest.fixture
def table():
    return table_with("Ada", "Bo", level=2, ability="luck=1,agility=2", **APPROACHES)


def ada(table):
    return table.state().characters["Ada"]


@pytest.mark.parametrize("which", [{"slot": 2}, {"element": "fiery"}])
def test_of_two_items_of_one_name_just_the_chosen_one_goes(table, which):
    canteen = {"character": "Ada", "item": "canteen"}
    for element in ("blue", "red"):
        table.edit("add-item", canteen | {"element": element})
    assert table.edit("remove-item", canteen | which).summary == "Ada gives up canteen (fiery)"
    assert [item.element for item in ada(table).inventory] == ["blue"]
    with pytest.raises(DicelensError, match=r"there is one in slot 1 \(blue\)"):
        table.edit("remove-item", canteen | which)


def test_what_was_set_can_be_cleared(table):
    table.edit("set-character", {"name": "Ada", "clear": "Level, luck, approaches"})
    sheet = ada(table)
    assert (sheet.level, sheet.abilities, sheet.approaches) == (None, {"agility": 2}, {})
    for approach in ("mind", "all"):
        table.edit("set-condition", {"character": "Ada", "name": "Cut", "approach": approach})
    assert ada(table).conditions["Cut"].approach is None


def test_a_renamed_character_keeps_their_sheet_and_colours(table):
    table.edit("bind", {"bindings": "red=Ada"})
    before = table.state()
    with pytest.raises(DicelensError, match="already a character Bo"):
        table.edit("rename-character", {"name": "Ada", "new_name": "bo"})
    entry = table.edit("rename-character", {"name": "ada", "new_name": "Ida"})
    assert entry.summary == "Ada is now called Ida"
    assert table.state().characters["Ida"] == before.characters["Ada"]
    assert table.state().pools == {"red": "Ida"}
    table.undo()
    assert table.state() == before


def test_lowering_the_pool_lowers_the_magic_in_hand(table):
    table.edit("set-character", {"name": "Ada", "magic": 6, "max_magic": 4})
    assert (ada(table).magic, ada(table).max_magic) == (4, 4)
    with pytest.raises(DicelensError, match="Raise the Magic after a rest"):
        table.edit("set-character", {"name": "Ada", "magic": 5})


@pytest.mark.parametrize(("typed", "meant"), [("firey", "fiery"), ("Aquous", "aqueous")])
def test_a_misspelt_element_is_no_pool_unless_that_is_said(table, typed, meant):
    with pytest.raises(DicelensError, match=f'Did you mean "{meant}"'):
        table.edit("bind", {"bindings": f"orange={typed}"})
    table.edit("bind", {"bindings": f"orange={typed}", "pool": True})
    table.edit("bind", {"bindings": "red=Fred,pink=helpers,blue=level,grey=hazard"})
    assert table.state().pools["orange"] == typed
