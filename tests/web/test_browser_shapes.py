"""Numeral dice on the page and the overlay, in Chromium."""

import pytest

from dicelens.table.shot import Shot
from dicelens.web import room
from tests.games.playing import seen
from tests.web.test_browser import group, headline, press


@pytest.fixture
def show(table, monkeypatch, samples):
    """`show(reading)` uploads a photo in which the detector sees just that."""
    photo = samples / "empty-table.jpg"

    def upload(reading):
        monkeypatch.setattr(room, "see_photo", lambda *_: Shot(reading, photo.read_bytes()))
        assert table.upload(photo).status_code == 200

    return upload


def test_shapes_are_asked_about_corrected_and_tapped_in(visit, table, show):
    from playwright.sync_api import expect

    def faces(name):
        return group(page, name).get_by_role("button")

    table.act("set-up", game="plain")
    page = visit(table, phone=True)
    show(seen("red 4", "blue d10 7 or d8 1", others=1))
    press(page, "None belongs to this roll")
    expect(page.locator(".question")).to_contain_text("What shape is it?")
    press(group(page, "Shape of die 2"), "d8")
    expect(faces("Value of die 2")).to_have_count(8)
    expect(page.get_by_role("button", name="It is right")).to_be_hidden()
    press(group(page, "Value of die 2"), "1")
    expect(headline(page)).to_have_text("5 in all")

    press(page, "Die 3: not read")
    press(group(page, "Shape of die 3"), "d%")
    expect(faces("Value of die 3")).to_have_text([f"{tens}0" for tens in range(10)])
    press(group(page, "Value of die 3"), "30")
    expect(headline(page)).to_have_text("35 in all")
    press(page, "Die 1: red 4")
    press(page, "Another shape")
    press(group(page, "Shape of die 1"), "d4")
    press(group(page, "Value of die 1"), "4")
    overlay = visit(table, "/overlay")
    expect(overlay.locator(".dice li")).to_have_text(["4red d4 4", "1blue d8 1", "30d% 30"])

    table.act("set-up", game="dcc", terms={"raises": 4, "lowers": 2})
    show(seen("green d20 17"))
    expect(page.locator(".question")).to_contain_text("Type the d2")
    expect(faces("Add a missed die")).to_have_count(2)
    press(group(page, "Add a missed die"), "2")
    expect(headline(page)).to_have_text("Full success: 19")

    show(seen(others=1))
    expect(headline(page)).to_have_text("Not read: type it")
    press(page, "Tap in")
    for shape, face in (("d20", "20"), ("d2", "1"), ("d20", "3")):
        press(group(page, shape), face)
    press(page.get_by_role("dialog"), "Roll")
    expect(headline(page)).to_have_text("Failure: 4")
