"""An evening on the page, in Chromium."""

import io
import re

from PIL import Image

from tests.web.serving import serving


def press(scope, name, *, exact=True):
    scope.get_by_role("button", name=name, exact=exact).click()


def group(page, name):
    return page.get_by_role("group", name=name, exact=True)


def headline(page):
    return page.get_by_role("heading", level=1)


def choose_game(page, title):
    page.get_by_role("combobox", name="Game").select_option(label=title)


def type_dice(page, dice):
    # A result can arrive as news before the reply that closes the dialog.
    page.get_by_role("dialog").wait_for(state="hidden")
    page.get_by_role("textbox", name="Type dice").fill(dice)
    page.keyboard.press("Enter")


def sample(page, shows):
    press(page, "Samples")
    press(page.get_by_role("dialog"), shows, exact=False)


def test_a_spell_from_the_camera_is_cast_and_undone(visit, expect, film):
    with serving(source=film) as table:
        table.act("edit", edit="add-character", terms={"name": "Ada"})
        table.act("set-up", actor="Ada", terms={"spell": "Heat shimmer"})
        page = visit(table)
        expect(page.locator("canvas.live")).to_have_attribute("width", "640")
        expect(headline(page)).to_have_text("Heat shimmer: tilt for 3 Magic")
        expect(page.locator(".mark .caption span")).to_have_text(["red 4", "white 4"])
        expect(page.get_by_text("Frozen while you choose")).to_be_visible()
        expect(page.get_by_role("button", name="Cancel for 2 Magic")).to_be_visible()
        press(page, "Tilt to Heat shimmer", exact=False)
        expect(page.get_by_label("Ada's Magic")).to_have_text("3 of 6")
        expect(page.locator(".frame:has(canvas.live) .mark")).to_have_count(2)
        press(page, "Log")
        expect(page.locator(".entry")).to_contain_text("Seen")
        expect(page.locator(".entry img")).to_have_js_property("naturalWidth", 640)
        press(page, "Undo")
        expect(page.locator(".entry")).to_contain_text("Undone")
        press(page, "Sheets")
        expect(page.get_by_label("Ada's Magic")).to_have_text("6 of 6")
        assert table.history[1]["source"] == "camera"


def test_a_roll_of_each_other_game(visit, expect, table):
    page = visit(table)
    press(page, "New character")
    page.get_by_role("textbox", name="Name").fill("Ada")
    page.get_by_text("For other games").click()
    for approach, dice in {"Force": "1", "Finesse": "3", "Mind": "2", "Presence": "2"}.items():
        page.get_by_role("textbox", name=approach).fill(dice)
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport()
    press(page, "Save")
    sheet, plan = page.get_by_role("article", name="Ada"), page.get_by_label("Dice and odds")
    expect(sheet).to_contain_text("Rolling")

    choose_game(page, "Glasspunk action")
    type_dice(page, "6 2 6")
    expect(headline(page)).to_contain_text("critical")

    choose_game(page, "Do Anything D6")
    page.get_by_role("button", name="Helpers: one more").dblclick()
    expect(plan).to_contain_text("Pick up 5 dice")
    expect(plan).to_contain_text("4651/7776")
    sample(page, "Do Anything D6")
    expect(headline(page)).to_contain_text("Success")
    expect(group(page, "Ada's boons")).to_have_text("1")

    type_dice(page, "1,2,3,4,5")
    expect(group(page, "Ada's boons")).to_have_text("0")
    type_dice(page, "1,2,3,4,5")
    press(page, "Roll 1d6 for the bane")
    expect(plan).to_contain_text("Pick up 1 die")
    type_dice(page, "3")
    expect(page.locator(".verdict")).to_contain_text("The character is hurt")
    expect(page.get_by_role("region", name="Banes in play")).to_contain_text("Injury")

    choose_game(page, "D6 Storyteller")
    press(page, "Start a clock")
    page.get_by_role("textbox", name="Name").fill("Guards")
    press(page, "Save")
    press(group(page, "Clock"), "Guards")
    press(page, "Finesse")
    press(page, "Desperate")
    sample(page, "D6 Storyteller")
    expect(headline(page)).to_contain_text("Partial success")
    expect(page.get_by_role("region", name="Clocks")).to_contain_text("3 of 4 left")

    press(page, "Add a condition for Ada")
    page.get_by_role("textbox", name="Name").fill("Winded")
    press(page, "Save")
    expect(sheet).to_contain_text("Winded")
    choose_game(page, "D6 Storyteller recovery")
    type_dice(page, "6,1")
    expect(sheet).not_to_contain_text("Winded")

    choose_game(page, "DCC Ability Check")
    press(page, "Raises: one more")
    expect(plan).to_contain_text("a d6 and a d8")
    press(page, "Tap in")
    for shape, face in (("d8", "2"), ("d6", "3"), ("d8", "7")):
        press(group(page, shape), face)
    press(page.get_by_role("dialog"), "Roll")
    expect(headline(page)).to_have_text("Full success: 10")

    type_dice(page, "2")
    expect(headline(page)).to_have_text("More dice, please")
    press(page, "Add a die")
    for name in ("d8", "8"):
        press(page.locator(".editor"), name)
    expect(headline(page)).to_have_text("Full success: 10")
    expect(group(page, "The dice")).to_contain_text("8d8")

    sample(page, "A colour oracle")
    expect(page.locator(".oracle dd")).to_have_count(6)
    press(page, "Dice")
    expect(page.get_by_role("figure").filter(has_text="Purple d6")).to_contain_text("Too few")


def test_a_doubt_holds_the_roll_and_dice_are_corrected_by_tapping(visit, expect, table, doubting):
    doubting(red="value")
    page = visit(table)
    sample(page, "three Magic away")
    expect(page.locator(".mark.asked")).to_contain_text("red 6?")
    expect(page.locator(".question .close-up img")).to_have_js_property("naturalWidth", 1280)
    expect(group(page, "Choices")).to_have_count(0)
    press(page.locator(".question"), "5")
    expect(headline(page)).to_have_text("Blast of flame: tilt for 2 Magic")

    page.locator(".mark", has_text="white 3").click()
    press(page.locator(".editor"), "blue")
    expect(page.locator(".question")).to_contain_text("A white die is needed")
    press(page, "blue 3", exact=False)
    press(page, "Remove this die")
    expect(page.locator(".mark.dropped")).to_be_visible()
    press(group(page, "Add a white die"), "4")
    press(page, "Tilt to Blast of flame", exact=False)
    expect(headline(page)).to_have_text("Blast of flame is cast")
    expect(page.locator(".verdict")).to_contain_text("Corrected")
    assert [(d["colour"], d["value"]) for d in table.history[0]["dice"]] == [
        ("red", 5),
        ("white", 4),
    ]

    doubting(red="value cut-off")
    sample(page, "cast exactly")
    press(page, "It is right")
    expect(page.locator(".verdict .badge")).to_have_text(["Seen", "Your choice"])


def test_a_set_is_calibrated_and_then_casts_a_spell(visit, expect, table):
    page = visit(table)
    press(page, "Dice")
    page.get_by_label("A new set's name").fill("Marbled")
    press(page, "Calibrate")
    expect(headline(page)).to_have_text("Throw the whole set")
    press(page, "A set to calibrate")
    expect(page.locator(".group-card")).to_have_count(8)
    page.get_by_label("Name of group red").fill("ember")
    page.keyboard.press("Tab")
    page.get_by_label("Bind ember to").fill("fiery")
    press(page, "Learn these")
    expect(page.get_by_role("region", name="Dice set")).to_contain_text("ember is fiery")
    expect(group(page, "Learnt so far")).to_contain_text("ember")
    press(page, "Done")
    sample(page, "The same set on another table")
    expect(headline(page)).to_have_text("Blast of flame: tilt for 2 Magic")
    expect(page.get_by_role("button", name=": ember 5")).to_be_visible()


def test_a_phones_photo_shows_on_the_other_pages(visit, expect, samples):
    with serving(lan=True) as table:
        laptop, overlay = visit(table), visit(table, "/overlay")
        phone = visit(table.seated("phone"), phone=True)
        assert "token" not in phone.url
        phone.reload()
        phone.get_by_label("Photograph").set_input_files(samples / "tilted-spell.jpg")
        expect(headline(overlay)).to_have_text("Blast of flame: tilt for 3 Magic")
        expect(group(laptop, "The other players")).to_contain_text("Choosing: Blast of flame")
        expect(group(phone, "The dice")).to_be_in_viewport(ratio=0.9)
        phone.get_by_role("button", name="Tilt to Blast of flame").tap()
        for page in (laptop, overlay):
            expect(headline(page)).to_have_text("Blast of flame is cast")
        for pane in ("Set up", "Sheets", "Spells", "Log", "Dice", "Play"):
            phone.get_by_role("navigation").get_by_role("button", name=pane, exact=True).tap()
            too_wide = "all => all.filter(each => each.scrollWidth > 360).length"
            assert phone.locator("html, .scroller, .top").evaluate_all(too_wide) == 0, pane

        picture = Image.open(io.BytesIO(overlay.screenshot(omit_background=True)))
        assert picture.getchannel("A").getpixel((5, 5)) == 0
        assert overlay.locator("button, input, a").count() == 0

        press(laptop, "Secret")
        type_dice(laptop, "red 1, white 1")
        press(laptop, "Cancel for free")
        expect(headline(laptop)).to_have_text("Blast of flame is cancelled")
        expect(group(phone, "The other players")).to_contain_text("No roll yet")
        for page in (phone, overlay):
            expect(headline(page)).to_have_text("Blast of flame is cast")


def test_ten_pages_stay_in_step_through_a_reload_and_a_restart(visit, expect):
    with serving() as table:
        table.roll("dcc", "3,4")
        pages = [*(visit(table, phone=True) for _ in range(9)), visit(table, "/overlay")]
        expect(headline(pages[1])).to_contain_text("complication")
        table.roll("cast", "red=6,white=3")
        expect(headline(pages[1])).to_contain_text("tilt for 3 Magic")
        pages[1].reload()
        for page in pages:
            expect(headline(page)).to_have_text("Blast of flame: tilt for 3 Magic")
    expect(pages[2].get_by_role("alert")).to_contain_text("cannot be reached")
    with serving(port=table.server.port):
        press(pages[2], "Tilt to Blast of flame", exact=False)
        for page in pages:
            expect(headline(page)).to_have_text("Blast of flame is cast")
        expect(pages[2].get_by_role("alert")).to_be_empty()


def test_a_page_that_is_shut_out_says_how_to_come_back(visit, expect):
    with serving(lan=True) as table:
        page = visit(table, phone=True)
        expect(headline(page)).to_contain_text("Pick up")
    with serving(lan=True, new_token=True, port=table.server.port):
        expect(page.get_by_role("alert")).to_contain_text("Scan the QR code")
        expect(page.get_by_role("alert").locator("code")).to_have_text("dicelens serve --lan")


def test_it_is_played_by_keyboard_and_heard_by_a_screen_reader(visit, expect, table):
    page = visit(table)
    announcer = page.locator("#announcer")
    expect(headline(page)).to_contain_text("Pick up")
    page.keyboard.press("t")
    page.keyboard.type("red 6, white 3\n")
    expect(announcer).to_contain_text("tilt for 3 Magic. Dice: red 6, white 3. Choice 1: Tilt to")
    expect(group(page, "What next")).to_be_focused()
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    for key in ["Tab"] * page.locator(".editor .shapes button").count() + ["Tab", "Enter"]:
        page.keyboard.press(key)
    expect(announcer).to_contain_text("Dice: red 6, white 1.")
    page.keyboard.press("1")
    expect(announcer).to_have_text("Blast of flame is cast. Dice: red 6, white 1.")
    for pane in ("Spells", "Log", "Dice", "Sheets"):
        press(page, pane)
        unnamed = re.findall(
            r"- (?:button|textbox|combobox|checkbox)(?! \").*", page.locator("body").aria_snapshot()
        )
        assert unnamed == []


def test_names_and_notes_stay_text(visit, expect, table):
    markup = "<i id=made>x</i>"
    table.act("edit", edit="add-character", terms={"name": markup})
    table.act("edit", edit="add-item", terms={"character": markup, "item": markup})
    table.act("set-up", actor=markup, note=markup)
    table.roll("dcc", "3,4")
    page, overlay = visit(table), visit(table, "/overlay")
    press(page, "Log")
    page.locator(".entry").click()
    expect(page.get_by_role("dialog")).to_contain_text(markup)
    for each in (page, overlay):
        expect(each.locator(".eyebrow")).to_contain_text(f"{markup} · DCC Ability Check · {markup}")
        assert each.locator("#made").count() == 0
