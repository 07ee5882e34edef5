"""A running table, and one Chromium for all the tests that need it."""

import os
import shutil
from dataclasses import replace

import pytest

from dicelens.vision.types import DieDoubt
from dicelens.web import room
from tests.camera.film import Die, Film
from tests.web.serving import PATIENCE_S, serving

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# A test is quicker than a hand, so the page would take two of its clicks for a double tap.
EACH_CLICK_IS_MEANT = """
addEventListener("mousedown", ({ detail }) => detail < 2 && dispatchEvent(new Event("input")), true)
"""


@pytest.fixture(autouse=True)
def _no_real_webhook(monkeypatch):
    monkeypatch.delenv("DICELENS_DISCORD_WEBHOOK", raising=False)


@pytest.fixture
def table():
    with serving() as served:
        yield served


@pytest.fixture
def ada(table):
    """The table, with Ada about to roll."""
    table.act("edit", edit="add-character", terms={"name": "Ada"})
    table.act("set-up", actor="Ada")
    return table


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """A throw of a red 4 and a white 4, which then lie there for long enough to be seen."""
    throw = Film().wait().throw(Die(4, 200, 110, "red"), Die(4, 330, 200, "white")).wait(30)
    return str(throw.save(tmp_path_factory.mktemp("film") / "throw.avi"))


@pytest.fixture
def doubting(monkeypatch):
    """`doubting(red="value")`: from then on the reader doubts the dice of that colour."""
    see_photo = room.see_photo

    def doubt(**doubts):
        def see(*args):
            shot = see_photo(*args)
            dice = tuple(
                replace(die, doubts=tuple(map(DieDoubt, doubts.get(die.colour, "").split())))
                for die in shot.reading.dice
            )
            return replace(shot, reading=replace(shot.reading, dice=dice))

        monkeypatch.setattr(room, "see_photo", see)

    return doubt


@pytest.fixture(scope="session")
def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="session")
def chromium(chromium_path):
    def do_without(reason):
        if os.environ.get("DICELENS_REQUIRE_BROWSER") == "1":
            pytest.fail(f"DICELENS_REQUIRE_BROWSER is set, and {reason}")
        pytest.skip(reason)

    if chromium_path is None:
        do_without("there is no Chromium on the PATH")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        do_without("Playwright is not installed")
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def windows(chromium):
    """A desktop's and a phone's. Opening one is slow, so a blank tab keeps each open."""
    devices = DESKTOP, PHONE
    contexts = [chromium.new_context(**device, reduced_motion="reduce") for device in devices]
    for context in contexts:
        context.add_init_script(EACH_CLICK_IS_MEANT)
        context.new_page()
    return contexts


@pytest.fixture
def visit(windows):
    """`visit(table)` opens a page at that seat. A script's error, or a stray request, fails."""
    pages, faults = [], []

    def open_page(table, path="/", *, phone=False):
        desktop, handset = windows
        pages.append(page := (handset if phone else desktop).new_page())
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on(
            "request", lambda sent: sent.url.startswith(table.origin) or faults.append(sent.url)
        )
        page.context.add_cookies(
            [{"name": "dicelens-seat", "value": table.seat, "url": table.origin}]
        )
        page.goto(table.server.url(path))
        return page

    yield open_page
    for page in pages:
        page.close()
    for context in windows:
        context.clear_cookies()
    assert not faults


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    return expect
