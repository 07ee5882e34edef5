"""Chromium as the camera, with a film for a lens, over HTTPS and with no WebSockets."""

import math
import time
from contextlib import ExitStack

import pytest

from benchmarks.browser_camera import DEVICES, camera_flags, write_camera_file
from dicelens.web import server
from tests.web.conftest import EACH_CLICK_IS_MEANT
from tests.web.filming import THROWS, two_throws
from tests.web.serving import PATIENCE_S, serving

FPS = 15
FILM = two_throws(fps=FPS)
USE_IT = "Use this device's camera"
# To the browser this name is another computer, to which it lends no camera without HTTPS.
LAPTOP = "laptop.test"
NO_SOCKETS = "delete window.WebSocket"
# Chromium's made-up camera has neither torch nor zoom.
TORCH_AND_ZOOM = """
Object.assign(MediaStreamTrack.prototype, {
  getCapabilities: () => ({ torch: true, zoom: { min: 1, max: 4, step: 1 } }),
  async applyConstraints({ advanced }) { this.applied = advanced; },
});
"""
# Nor has it a rear, or a screen to keep awake.
WISHES = """
const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
if (open) {
  navigator.mediaDevices.getUserMedia = (wishes) => open((window.wished = wishes));
  navigator.wakeLock.request = async () => (window.awake = true);
}
"""
TRACK = "document.querySelector('video').srcObject?.getTracks()[0]"


@pytest.fixture(scope="module")
def filming_chromium(chromium, chromium_path, tmp_path_factory):
    file = tmp_path_factory.mktemp("camera") / "film.y4m"
    write_camera_file(file, (frame.image_bgr for frame, _ in FILM.frames()), FPS)
    flags = [*camera_flags(file), f"--host-resolver-rules=MAP {LAPTOP} 127.0.0.1"]
    flags.append("--no-proxy-server")
    with chromium.browser_type.launch(executable_path=chromium_path, args=flags) as browser:
        yield browser


@pytest.fixture
def device(filming_chromium):
    """`device("phone", url)` opens a page in a browser of its own."""
    faults = []
    with ExitStack() as contexts:

        def open_page(size, url, script=""):
            options = DEVICES[size] | {"ignore_https_errors": True, "reduced_motion": "reduce"}
            page = contexts.enter_context(filming_chromium.new_context(**options)).new_page()
            page.set_default_timeout(1000 * PATIENCE_S)
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.add_init_script(f"{NO_SOCKETS}; {EACH_CLICK_IS_MEANT}; {script}")
            page.goto(url)
            return page

        yield open_page
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start_filming(page):
    button(page.get_by_role("dialog"), USE_IT).click()


def wait_until(page, check, seconds=PATIENCE_S):
    give_up = time.monotonic() + seconds
    while not check():
        assert time.monotonic() < give_up, "it never happened"
        page.wait_for_timeout(100)


@pytest.mark.parametrize("size", DEVICES)
def test_each_throw_of_a_film_is_logged_once_and_right(device, size):
    def logged():
        entries = table.server.room.table.campaign.entries()
        return [sorted((die.colour, die.value) for die in entry.dice) for entry in entries]

    wanted = [sorted((die.colour, die.value) for die in dice) for dice in THROWS]
    with serving(lan=True) as table:
        page = device(size, table.server.url(secure=True))
        if size == "phone":
            button(page, "Set up").click()
        page.get_by_role("combobox", name="Game").select_option(label="Glasspunk action")
        button(page, "No camera").click()
        began = time.monotonic()
        start_filming(page)
        # The film goes round until a busy machine, too, has seen each throw.
        wait_until(page, lambda: all(dice in logged() for dice in wanted), 4 * PATIENCE_S)
        button(page, "Stop using this device's camera").click()
        button(page, "No camera").wait_for(state="attached")
        rounds = math.ceil((time.monotonic() - began) / FILM.time_s)
        assert all(dice in wanted for dice in logged())
        assert max(map(logged().count, wanted)) <= rounds
        assert not page.evaluate(TRACK)


def test_a_phone_comes_from_the_plain_page_and_films_through_every_mishap(device, monkeypatch):
    def films_again():
        def connection():
            camera = table.server.cameras.of("")
            return camera and camera.newest and (camera, camera.newest.connection)

        def recovered():
            # A slow machine breaks the film too, so a new connection alone proves nothing.
            is_open = page.evaluate(f"{TRACK}?.readyState") == "live"
            return is_open and connection() not in (before, None)

        before = connection()
        return recovered

    def tray_is_marked():
        """Drags one out. The picture goes while frames are late, and with it a drag."""
        if box := page.locator(".tray-dragger").bounding_box():
            for share, press in [(0.9, page.mouse.down), (0.1, page.mouse.up)]:
                page.mouse.move(box["x"] + share * box["width"], box["y"] + share * box["height"])
                press()
        return button(page, "Clear").is_visible()

    monkeypatch.setattr(server, "lan_addresses", lambda: ["127.0.0.1"])
    monkeypatch.setattr(server, "own_names", lambda: [LAPTOP])
    with serving(lan=True) as table:
        page = device("phone", table.server.url(host=LAPTOP), TORCH_AND_ZOOM + WISHES)
        seat = page.evaluate("import('/static/js/api.js').then(api => api.seat)")
        button(page, USE_IT).click()
        page.get_by_text("Your browser will warn").wait_for()
        page.get_by_role("link", name="Go to the secure page").click()
        start_filming(page)
        page.get_by_text("This device is the table's camera").wait_for()
        assert page.url == f"https://{LAPTOP}:{table.server.secure_port}/"
        assert page.evaluate("import('/static/js/api.js').then(api => api.seat)") == seat

        page.get_by_label("Torch").check()
        page.get_by_label("Zoom").fill("3")
        wait_until(page, tray_is_marked)

        for mishap in (lambda: page.evaluate(f"{TRACK}.stop()"), page.reload):
            recovered = films_again()
            mishap()
            wait_until(page, recovered)
        assert page.evaluate(f"{TRACK}.applied") == [{"torch": True}, {"zoom": 3}]
        assert page.evaluate("[wished.video.facingMode, awake]") == ["environment", True]

        page.context.set_offline(True)
        button(page, "Camera lost").wait_for()
        page.context.set_offline(False)
        button(page, "Camera live").wait_for()

    with serving(lan=True, port=table.server.port) as table:
        laptop = device("laptop", table.server.url())
        laptop.locator(".viewport .tray-outline").wait_for()
        assert table.server.cameras.view("")["tray"] == [10, 10, 90, 90]
        button(laptop, "Camera live").click()
        start_filming(laptop)
        page.get_by_text("Another device has become the camera").wait_for()
        assert not page.evaluate(TRACK)


def test_the_camera_dialog_says_why_a_secret_hides_its_picture(visit, expect, film):
    with serving(source=film) as table:
        page = visit(table.seated("other"))
        button(page, "Camera live").click()
        table.act("set-secret", secret=True)
        expect(page.get_by_role("dialog")).to_contain_text("in secret, so its picture is hidden")
