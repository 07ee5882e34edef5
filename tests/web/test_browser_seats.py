"""Several players' browsers at one table, in Chromium."""

import pytest

from tests.web.serving import serving
from tests.web.test_browser import group, headline, press, type_dice


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    return expect


def test_three_browsers_interleave_their_rolls(chromium, table):
    from benchmarks.three_browsers import play

    wrong, did = play(chromium, table.server, rolls=8, seed=1)
    assert wrong == 0
    assert all(did[step] for step in ("photos", "typed", "questions", "undos", "standing"))


def test_the_referee_answers_and_a_double_tap_acts_once(visit, expect, ada):
    def tap_twice(button):
        """The second tap comes as soon as the first has had its answer."""
        box = button.bounding_box()
        with phone.expect_response("**/page/actions*"):
            phone.touchscreen.tap(box["x"] + 20, box["y"] + 10)
        phone.evaluate(SECOND_TAP)

    ada.roll("dcc", "1,1")
    ada.roll("dcc", "3,4")
    phone, laptop = visit(ada, phone=True), visit(ada.seated("referee"))
    phone.evaluate("addEventListener('click', (event) => (window.first ??= event), true)")
    undo = phone.get_by_role("button", name="Undo", exact=True)
    expect(undo).to_contain_text("Ada: Success with a complication: 7")
    tap_twice(undo)
    expect(phone.locator(".undone-bar")).to_contain_text("Took back Ada: Success with a")
    phone.get_by_role("button", name="Redo").tap()
    expect(phone.locator(".undone-bar")).to_have_count(0)
    assert [each["undone"] for each in ada.history[::-1]] == [False, False, True, False, False]

    ada.roll("cast", "red=6,white=3")
    press(laptop, "Referee's seat")
    press(group(laptop, "The other players"), "Answer", exact=False)
    press(laptop, "Tilt to Blast of flame", exact=False)
    expect(headline(phone)).to_have_text("Blast of flame is cast")
    press(laptop, "Secret")
    type_dice(laptop, "red 1, white 1")
    expect(headline(laptop)).to_contain_text("tilt")
    context = laptop.context
    laptop.close()
    with context.new_page() as reopened:
        reopened.goto(ada.server.url())
        expect(reopened.locator(".verdict")).to_contain_text("Secret")


def test_the_second_half_of_any_double_tap_is_ignored_but_on_steppers_and_dice(visit, expect, ada):
    def tap_twice(scope, name):
        page.evaluate("addEventListener('click', (event) => (window.first = event), {once: true})")
        scope.get_by_role("button", name=name, exact=True).tap()
        page.evaluate(SECOND_TAP)
        page.evaluate("new Promise(requestAnimationFrame)")

    ada.act("set-up", game="dad6")
    page = visit(ada, phone=True)
    dialog, typed = page.get_by_role("dialog"), page.get_by_role("textbox", name="Type dice")
    for opener in ("Samples", "Share", "Tap in"):
        page.keyboard.press("Escape")
        expect(dialog).to_be_hidden()
        tap_twice(page, opener)
        assert dialog.is_visible(), opener
    expect(typed).to_have_value("")
    for face in "53":
        tap_twice(dialog, face)
    expect(typed).to_have_value("5, 5, 3, 3")
    tap_twice(dialog, "Take back the last die")
    expect(typed).to_have_value("5, 5")
    press(dialog, "Close")

    press(page, "Sheets")
    tap_twice(page, "Show every game's trackers")
    expect(page.get_by_role("region", name="Clocks")).to_be_visible()
    tap_twice(page, "Ada's boons: one more")
    expect(group(page, "Ada's boons")).to_have_text("2")
    assert ada.view["roll"] is None


def test_anothers_big_handful_leaves_room_for_their_name(visit, expect, ada):
    ada.roll("dice", ",".join("3" * 12), notation="12d6")
    for other in "bc":
        ada.seated(other).roll("dcc", "3,4")
    card = visit(ada.seated("phone"), phone=True).locator(".other-seat", has_text="Ada")
    name, more = (card.get_by_text(text).bounding_box() for text in ("Ada", "+6"))
    whole = card.bounding_box()
    assert name["width"] > 40
    assert more["height"] == name["height"]
    assert more["x"] + more["width"] < whole["x"] + whole["width"]


def test_a_picture_that_lost_wifi_cut_off_comes_with_the_table(visit, expect):
    with serving() as table:
        page = visit(table)
        page.route("**/page/pictures/*", lambda route: route.abort())
        table.act("use-sample", name="tilted-spell.jpg")
        picture = page.get_by_alt_text("The dice as they were read")
        expect(picture).to_have_js_property("complete", True)
        expect(picture).to_have_js_property("naturalWidth", 0)
        page.unroute("**/page/pictures/*")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    with serving(port=table.server.port):
        expect(picture).to_have_js_property("naturalWidth", 1280)


# Its time is given, since a busy machine may take longer than a finger does.
SECOND_TAP = """async () => {
  await new Promise(requestAnimationFrame);
  const { clientX, clientY, timeStamp } = window.first;
  for (const kind of ["mousedown", "click"]) {
    const event = new MouseEvent(kind, { clientX, clientY, detail: 2, bubbles: true });
    Object.defineProperty(event, "timeStamp", { value: timeStamp + 300 });
    document.elementFromPoint(clientX, clientY).dispatchEvent(event);
  }
}"""
