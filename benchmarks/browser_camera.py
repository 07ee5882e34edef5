"""A video played as Chromium's camera, over HTTPS, against `watch` on the same video.

python -m benchmarks.browser_camera VIDEO [VIDEO ...]
"""

import argparse
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

import cv2
import numpy as np

from benchmarks.bars import report
from dicelens.table.camera import watch
from dicelens.table.throw import Throw
from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.video import VideoFile
from dicelens.web.room import Room
from dicelens.web.server import Options, Server

MOST_LATER_S = 0.15
DEVICES: dict[str, dict[str, Any]] = {
    "laptop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
}
FPS = 30
LEAD_S, TAIL_S, STILL_S = 4, 8, 4
TAIL_FRAMES = 5
# Chromium's camera slips under load, so each frame carries its number, too faintly to be motion.
BITS, BIT_PX, BIT_LEVELS = 12, 8, (125, 131)
PROBE = f"""
window.sent = []; window.shown = [];
const send = fetch, pen = new OffscreenCanvas({BITS * BIT_PX}, 1).getContext("2d");
window.fetch = (url, options) => {{
  if (options?.body instanceof Uint8Array) sent.push([Date.now() / 1000, options.body.length]);
  return send(url, options);
}};
setInterval(() => {{
  const video = document.querySelector("video");
  if (!video?.videoWidth) return;
  video.requestVideoFrameCallback((_, {{ captureTime }}) => {{
    pen.drawImage(video, 0, -{BIT_PX // 2});
    const row = pen.getImageData(0, 0, {BITS * BIT_PX}, 1).data;
    let number = 0;
    for (let bit = 0; bit < {BITS}; bit++)
      number |= (row[4 * {BIT_PX} * (bit + 0.5) + 1] > 128) << bit;
    shown.push([(performance.timeOrigin + captureTime) / 1000, number]);
  }});
}}, 250);
"""


@dataclass(frozen=True, slots=True)
class Run:
    """Each throw, at the video's time when the table had it, and the frames' bytes a second."""

    throws: list[tuple[float, Throw]]
    still: float
    moving: float


def main() -> int:
    """Print each figure; the status is 1 if a throw differs or the bar is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+", help="of throws, two minutes at most")
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DICELENS_HOME"] = scratch
        for video in parser.parse_args().videos:
            watched = list(watch(video))
            file = Path(scratch) / "camera.y4m"
            count = write_camera_file(file, _numbered(_padded(video)), FPS)
            for name, device in DEVICES.items():
                print(f"{video.name}, {name} size:")
                met.append(_compare(_play(file, count, device), watched))
    return 0 if all(met) else 1


def write_camera_file(path: Path, images_bgr: Iterable[Pixels], fps: int) -> int:
    """Write a `.y4m` file for Chromium to play as its camera, and return how many frames it has."""
    count = 0
    with path.open("wb") as file:
        for count, image in enumerate(images_bgr, start=1):
            if count == 1:
                height, width = image.shape[:2]
                file.write(f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\n".encode())
            file.write(b"FRAME\n" + cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420).tobytes())
    return count


def camera_flags(file: Path) -> list[str]:
    """Chromium's arguments for playing that file round and round, with no question asked."""
    return [
        "--disable-gpu",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={file}",
    ]


def _padded(video: Path) -> Iterator[Pixels]:
    """The video at `FPS`, after its first frame held, and before its last few on a loop."""
    images: list[Pixels] = []
    count = -LEAD_S * FPS
    for frame in VideoFile(video, lambda _: None).frames():
        images = [*images[1 - TAIL_FRAMES :], frame.image_bgr]
        while count <= round(frame.time_s * FPS):
            yield frame.image_bgr
            count += 1
    # A loop keeps the sensor's noise, which must not be taken for motion.
    loop = images[::-1] + images
    yield from (loop[at % len(loop)] for at in range(TAIL_S * FPS))


def _numbered(images: Iterable[Pixels]) -> Iterator[Pixels]:
    for number, image in enumerate(images):
        marked = image.copy()
        for bit in range(BITS):
            marked[:BIT_PX, bit * BIT_PX : (bit + 1) * BIT_PX] = BIT_LEVELS[number >> bit & 1]
        yield marked


def _play(file: Path, count: int, device: dict[str, Any]) -> Run:
    from playwright.sync_api import sync_playwright

    taken, take_throw = [], Room.take_throw

    def timed(room: Room, throw: Throw) -> None:
        taken.append((time.time(), throw))
        take_throw(room, throw)

    with (
        mock.patch.object(Room, "take_throw", timed),
        Server(Options(lan=True, campaign=f"run-{time.time_ns()}")) as server,
        sync_playwright() as playwright,
    ):
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            chromium = shutil.which("chromium") or shutil.which("google-chrome")
            browser = playwright.chromium.launch(executable_path=chromium, args=camera_flags(file))
            page = browser.new_page(**device, ignore_https_errors=True)
            page.add_init_script("delete window.WebSocket;" + PROBE)
            page.goto(server.url(secure=True) + "#camera")
            page.get_by_role("dialog").get_by_role("button", name="Use this device's").click()
            page.keyboard.press("Escape")
            while page.evaluate("shown.at(-1)?.[1] ?? 0") < count - 2 * FPS:
                page.wait_for_timeout(500)
            sent, shown = (np.array(each) for each in page.evaluate("[sent, shown]"))
            browser.close()
        finally:
            server.stop()
            thread.join()

    def bytes_a_second(until_s: float, seconds: float) -> float:
        within = (until_s - seconds < sent[:, 0]) & (sent[:, 0] <= until_s)
        return float(sent[within, 1].sum() / seconds)

    throws = [(float(np.interp(at, *shown.T)) / FPS - LEAD_S, throw) for at, throw in taken]
    moving = [bytes_a_second(at, 1) for at, _ in taken]
    return Run(throws, bytes_a_second(shown[-1, 0], STILL_S), median(moving or [0]))


def _compare(run: Run, watched: list[Throw]) -> bool:
    print(f"sent {run.still / 1000:.0f} kB/s while still, {run.moving / 1000:.0f} while moving")
    ours, theirs = [_thrown(throw) for _, throw in run.throws], [_thrown(it) for it in watched]
    if ours != theirs or not ours:
        print(f"the throws were {ours}, and for `watch` {theirs}: MISSED")
        return False
    later = [at - throw.time_s for (at, _), throw in zip(run.throws, watched, strict=True)]
    print(f"the same {len(ours)} throws, later by {' '.join(f'{each:.2f}' for each in later)} s")
    return report("the latest", max(later), MOST_LATER_S)


def _thrown(throw: Throw) -> list[int]:
    return sorted(die.value or 0 for die in throw.reading.all_dice if die.moved)


if __name__ == "__main__":
    sys.exit(main())
