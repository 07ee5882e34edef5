"""Three browsers interleave rolls at random, and the log is compared with what each player did.

python -m benchmarks.three_browsers [--rolls 100] [--seed 0]
"""

import argparse
import io
import os
import random
import re
import shutil
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, FilePayload, Locator, Page, sync_playwright

from benchmarks.browser_camera import DEVICES
from dicelens.web.server import Options, Server

_SAMPLES = Path(__file__).parents[1] / "sample_images"
_PATIENCE_MS = 120_000
_BETWEEN_TAPS_MS = 520  # Sooner in the same place, a tap is the second half of a double one.
_PROBE = """async () => {
    addEventListener("click", () => (window.tappedAt = performance.now()), true);
    window.store = (await import("/static/js/store.js")).store;
}"""
# Only a seat's own roll has a stamp.
_SHOWN = """() => {
    const { stamp, status } = store.view.roll ?? {};
    return stamp ? { stamp, status } : null;
}"""
Faces = tuple[int, ...]
Shown = dict[str, str]


@dataclass(frozen=True, slots=True)
class Part:
    """A character, their game, and photos of its dice with their faces."""

    actor: str
    device: str
    game: str
    colours: tuple[str, ...]
    photos: Mapping[str, Faces]


_PAIRS = {"blast-of-flame.jpg": (4, 4), "tilted-spell.jpg": (6, 3)}
PARTS = (
    Part("Ada", "laptop", "cast", ("red", "white"), _PAIRS),
    Part("Bo", "phone", "dcc", ("", ""), {"ability-check.jpg": (5, 3)}),
    Part("Cy", "phone", "glasspunk", ("",) * 3, {"storyteller.jpg": (5, 2, 3)}),
)


@dataclass(slots=True)
class Player:
    """One browser. `rolls` are the faces that should stand in the log, and `did` counts steps."""

    part: Part
    page: Page
    rng: random.Random
    did: Counter[str]
    rolls: list[Faces] = field(default_factory=list)

    def sit_down(self) -> None:
        """Choose the character and the game."""
        narrow = self.part.device == "phone"
        if narrow:
            self._tap(self._button("Set up"))
        self._tap(self._button(self.part.actor))
        self.page.get_by_role("combobox", name="Game").select_option(self.part.game)
        if narrow:
            self._tap(self._button("Play"))

    def roll(self) -> Iterator[None]:
        """Make one roll, and give way to the others between any two steps."""
        before = self.page.evaluate(_SHOWN)
        faces = yield from (self._photo() if self.rng.random() < 0.4 else self._typed())
        while (shown := self._next_after(before)) and shown["status"] != "kept":
            yield
            self._answer(shown["status"])
            before = shown
        self.rolls.append(faces)
        if self.rng.random() < 0.25:
            yield
            self._tap(self._button("Undo"), "undos")
            before = self._next_after(shown)
            yield
            if self.rng.random() < 0.5:
                self._tap(self._button("Redo"), "redos")
                self._next_after(before)
            else:
                self.rolls.pop()

    def _photo(self) -> Generator[None, None, Faces]:
        name, faces = self.rng.choice(list(self.part.photos.items()))
        # At a quality used before it is the same photo, which the page asks about.
        with Image.open(_SAMPLES / name) as image:
            image.save(jpeg := io.BytesIO(), "JPEG", quality=self.rng.randrange(92, 96))
        file: FilePayload = {"name": name, "mimeType": "image/jpeg", "buffer": jpeg.getvalue()}
        self.page.get_by_label("Upload").set_input_files(file)
        self.did["photos"] += 1
        yield
        return faces

    def _typed(self) -> Generator[None, None, Faces]:
        faces = tuple(self.rng.randint(1, 6) for _ in self.part.colours)
        dice = [f"{colour} {face}" for colour, face in zip(self.part.colours, faces, strict=True)]
        in_two = len(dice) == 2 and self.rng.random() < 0.5
        self.did["typed"] += 1
        self.did["questions"] += in_two
        for handful in dice if in_two else [",".join(dice)]:
            self._type(handful)
            yield
        return faces

    def _type(self, dice: str) -> None:
        self._tap(self._button("Tap in"))
        dialog = self.page.get_by_role("dialog")
        dialog.get_by_role("textbox").fill(dice)
        self.page.keyboard.press("Enter")
        dialog.wait_for(state="hidden")

    def _answer(self, status: str) -> None:
        if status == "asking":
            self._tap(self.page.locator(".question .primary").first, "questions")
        else:
            free = self.page.locator(".choice").filter(has_text=re.compile("Free"))
            self._tap(free.first, "choices")

    def _tap(self, button: Locator, counted: str = "") -> None:
        self.page.wait_for_function(
            f"() => !(performance.now() - window.tappedAt < {_BETWEEN_TAPS_MS})", polling=50
        )
        button.click()
        self.did.update([counted] * bool(counted))

    def _button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def _next_after(self, before: Shown | None) -> Shown:
        """Wait for this player's own roll to change."""
        changed = f"""(before) => {{
            const now = ({_SHOWN})();
            return now && JSON.stringify(now) !== JSON.stringify(before) && now;
        }}"""
        shown: Shown = self.page.wait_for_function(changed, arg=before, polling=50).json_value()
        return shown


def play(browser: Browser, server: Server, rolls: int, seed: int) -> tuple[int, Counter[str]]:
    """How many rolls of the log are not as their player made them, and the steps taken."""
    rng, did, table = random.Random(seed), Counter[str](), server.room.table
    with ExitStack() as contexts:
        players = []
        for part in PARTS:
            table.edit("add-character", {"name": part.actor})
            context = browser.new_context(**DEVICES[part.device], reduced_motion="reduce")
            page = contexts.enter_context(context).new_page()
            page.set_default_timeout(_PATIENCE_MS)
            page.goto(server.url())
            page.evaluate(_PROBE)
            players.append(Player(part, page, rng, did))
            players[-1].sit_down()
        under_way: dict[int, Iterator[None]] = {}
        while did["rolls"] < rolls or under_way:
            at = rng.randrange(len(players))
            if at not in under_way and did["rolls"] < rolls:
                under_way[at] = players[at].roll()
                did["rolls"] += 1
            if at in under_way and next(under_way[at], "done") == "done":
                del under_way[at]
    logged = Counter[object](
        (entry.actor, entry.game, *sorted(die.value for die in entry.dice))
        for entry in table.campaign.entries()
        if entry.kind == "roll" and entry.stands
    )
    made = Counter[object](
        (p.part.actor, p.part.game, *sorted(r)) for p in players for r in p.rolls
    )
    did["standing"] = logged.total()
    return (logged - made).total() + (made - logged).total(), did


def main() -> int:
    """Print the counts; the status is 1 if any roll is wrong."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rolls", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ["DICELENS_HOME"] = scratch
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        with Server(Options()) as server, browser:
            thread = threading.Thread(target=server.run)
            thread.start()
            try:
                wrong, did = play(browser, server, given.rolls, given.seed)
            finally:
                server.stop()
                thread.join()
    print(", ".join(f"{count} {what}" for what, count in did.items()))
    print(f"{wrong} rolls are missing from the log, or in it with the wrong character or dice")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
