"""Sheets, sets and refusals on the page, on a phone."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import dicelens.web
from dicelens.calibration.sets.store import load_set, set_names
from dicelens.web import room, views
from tests.colours.logos import seen, throw
from tests.web.test_browser import group, headline, press, sample

STATIC = Path(dicelens.web.__file__).parent / "static"


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def is_uncovered(element):
    """Whether a finger at any of its corners would reach it, with no scrolling."""
    return element.evaluate("""node => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        return [left + 6, right - 6].every(x => [top + 6, bottom - 6].every(
            y => node.contains(document.elementFromPoint(x, y))));
    }""")


def test_a_sheet_saves_only_what_changed_and_a_refusal_covers_nothing(visit, expect, ada):
    def sheet(name="Ada"):
        return ada.view["state"]["characters"][name]

    figures = {"name": "Ada", "level": 2, "ability": ["agility=1", "luck=2"]}
    ada.act("edit", edit="set-character", terms=figures)
    for element in ("blue", "red"):
        item = {"character": "Ada", "item": "canteen", "element": element}
        ada.act("edit", edit="add-item", terms=item)
    hurt = {"character": "Ada", "name": "Winded", "approach": "force"}
    ada.act("edit", edit="set-condition", terms=hurt)
    ada.act("edit", edit="set-clock", terms={"name": "Guards", "left": 1})
    page = visit(ada, phone=True)
    dialog = page.get_by_role("dialog")
    press(page, "Sheets")
    press(page, "Edit Ada")
    page.get_by_text("For other games").click()
    ada.roll("cast", "red=6,white=3")
    ada.answer("choose", option="tilt")
    box(page, "Level").fill("")
    box(page, "Ability").fill("luck=2")
    box(page, "Boons").fill("many")
    press(page, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("many")
    assert is_uncovered(page.get_by_role("button", name="Save"))
    press(page, "Dismiss")
    expect(dialog.get_by_role("alert")).to_have_count(0)
    box(page, "Boons").fill("0")
    page.get_by_role("button", name="Save").dblclick()
    expect(dialog).to_be_hidden()
    assert [sheet()[part] for part in ("magic", "level", "abilities")] == [3, None, {"luck": 2}]

    page.get_by_role("button", name="Remove canteen").last.click()
    press(page, "minor, Force", exact=False)
    press(page, "Force")
    press(page, "Save")
    press(page, "Show every game's trackers")
    page.get_by_role("button", name="Ada's boons: one more").click(click_count=3)
    expect(group(page, "Ada's boons")).to_have_text("3")
    press(page, "Edit Ada")
    box(page, "Name").fill("Adeline")
    box(page, "Magic after a rest").fill("2")
    press(page, "Save")
    expect(page.get_by_label("Adeline's Magic")).to_have_text("2 of 2")
    assert sheet("Adeline")["inventory"] == [{"name": "canteen", "element": "blue"}]
    assert sheet("Adeline")["conditions"]["Winded"]["approach"] is None

    press(page, "Start a clock")
    box(page, "Name").fill("guards")
    expect(dialog).to_contain_text('There is already a clock "Guards", with 1 of 4 left.')
    press(page, "Start it again")
    expect(page.get_by_role("region", name="Clocks")).to_contain_text("4 of 4 left")


def test_colours_are_taught_recoloured_and_mended(visit, expect, table):
    page = visit(table, phone=True)
    table.act("calibrate", name="mine")
    press(page, "A set to calibrate")
    expect(page.locator(".group-card .close-up")).to_have_count(8)
    assert box(page, "Name of group red").bounding_box()["width"] > 120
    box(page, "Name of group red").fill("embr")
    page.keyboard.press("Tab")
    box(page, "Name of group embr").wait_for()
    page.get_by_label("Bind embr to").fill("firey")
    press(page, "Learn these")
    expect(page.get_by_role("alert")).to_contain_text('Did you mean "fiery"?')
    assert is_uncovered(page.locator("header.top"))
    assert set_names() == []
    page.get_by_label("Bind embr to").fill("fiery")
    press(page, "Learn these")
    press(page, "Undo the last lesson")
    press(page, "Keep it")
    press(page, "Done")

    press(page, "Dice")
    press(page, "Mend embr")
    box(page, "Name").fill("ember")
    press(page, "Save")
    press(page, "Mend white")
    press(group(page, "Examples"), "1")
    box(page, "A new colour's name").fill("bone")
    page.keyboard.press("Enter")
    press(page, "Close")
    press(page, "Undo the last move")
    expect(page.get_by_role("button", name="Mend white")).to_be_visible()

    press(page, "Play")
    sample(page, "The same set on another table")
    expect(group(page, "The dice")).not_to_contain_text("red")
    press(group(page, "The dice"), "white 5", exact=False)
    press(page.locator(".editor"), "ember")
    expect(page.locator(".question")).to_contain_text("2 dice look ember, and none white.")
    expect(page.locator(".question .close-up")).to_have_count(2)
    page.get_by_role("button", name=re.compile(r"Die \d is white")).first.click()
    expect(headline(page)).to_have_text("Blast of flame: tilt for 2 Magic")


def test_a_logo_is_taught_and_a_slip_asks_first(visit, expect, table, monkeypatch):
    see_photo = room.see_photo
    dice = throw(seen("anchor", 5), replace(seen(3, 3, ()), x=40))
    monkeypatch.setattr(room, "see_photo", lambda *args: replace(see_photo(*args), reading=dice))
    table.act("calibrate", name="mine")
    table.act("use-sample", name="empty-table.jpg")
    page = visit(table, phone=True)
    press(page, "The face of die 1")
    press(group(page, "The logo on die 1"), "6")
    expect(group(page, "Logos")).to_contain_text("is 6")
    press(page, "die 2")
    press(page, "It shows a logo")
    press(group(page, "The logo on die 2"), "4")
    expect(page.locator(".editor")).to_contain_text("Die 2 is read beyond doubt as 3, not 4.")
    press(page, "No, leave it")
    press(page, "Learn these")
    expect(group(page, "Learnt so far")).to_contain_text("the logo for the 6 of a d6")
    assert [(face.value, face.sides) for face in load_set("mine").faces] == [(6, 6)]


def test_a_taught_dies_pips_keep_their_colour_unless_they_would_vanish(visit, table):
    ink = """async (look) => {
        const { dieFace } = await import("/static/js/die.js");
        return dieFace({ value: 3 }, look).children.at(-1).props.fill;
    }"""
    page = visit(table)
    for body, pips, drawn in (
        ("#413633", "#c23c41", "#c23c41"),
        ("#1878b6", "#c4373b", "#fbf8f1"),
        ("#f9cb1e", "#ffffff", "#1a1a1e"),
    ):
        assert page.evaluate(ink, {"body": body, "pips": pips}) == drawn


@pytest.mark.parametrize("readable", [False, True])
def test_heic_is_offered_only_where_it_can_be_read(visit, expect, table, monkeypatch, readable):
    monkeypatch.setattr(views, "READS_HEIC", readable)
    accepted = "image/*,.heic,.heif" if readable else "image/*"
    expect(visit(table).get_by_label("Upload")).to_have_attribute("accept", accepted)


def test_nothing_shuts_out_obs_28_or_ios_before_16_4():
    styles = "".join(path.read_text("utf-8") for path in STATIC.glob("css/*.css"))
    scripts = "".join(path.read_text("utf-8") for path in STATIC.glob("js/*.js"))
    assert "color-mix" not in styles
    assert styles.count(" user-select") == styles.count("-webkit-user-select") > 0
    assert re.findall(r"\(\?<[=!]|\.toSorted\(|\.toReversed\(|Object\.groupBy", scripts) == []
