"""Renders `sample_images/` and its truth: `python -m training.samples`."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from training.labelled_renders import truth_of, write_labels
from training.render.camera import aim
from training.render.grounds import cloth, clouds, wood
from training.render.numeral_dice import numeral_die
from training.render.records import LAMP, MARBLED, PLAIN, Array, Record, Rng
from training.render.scene import Stage, render
from training.render.staging import Layout, lamp
from training.render.things import block, pip_die

WIDTH, HEIGHT = 1280, 800
BODIES = {
    "red": "c81820",
    "orange": "f27612",
    "yellow": "f5d21e",
    "green": "14914a",
    "blue": "1c50c8",
    "purple": "702ea6",
    "black": "1c1c20",
    "white": "f2f0ea",
}
_LOOK = 3  # Seeds the dice's shape and the size of their pips.
_LETTERING = 1  # Seeds the numeral dice's shape and typeface.


@dataclass(frozen=True, slots=True)
class Sample:
    """`dice` reads like "red4 white:d8=7": pips, then numerals. `felt` None is bare wood."""

    name: str
    shows: str
    dice: str
    felt: str | None
    tilt_degrees: float = 22
    edge_px: float = 125


_CROWD = " ".join(f"{list(BODIES)[n % 8]}{(n * 5 + n // 8) % 6 + 1}" for n in range(48))
SAMPLES = (
    Sample("blast-of-flame", "Blast of flame, cast exactly", "red4 white4", None, edge_px=170),
    Sample("tilted-spell", "Blast of flame, three Magic away", "red6 white3", "27455e", 30, 160),
    Sample(
        "six-elements", "One die of each element", "red4 white3 blue2 green5 black1 purple6", None
    ),
    Sample("glasspunk-action", "A critical action roll", "black6 black2 black6", "b9b2a4", 12, 150),
    Sample(
        "do-anything", "Do Anything D6, with a helper", "blue6 blue3 blue2 green6 green1", None, 35
    ),
    Sample("storyteller", "D6 Storyteller, a partial success", "purple5 purple2 purple3", "c8c4bc"),
    Sample("ability-check", "The 2d6 Ability Check", "white5 white3", "1f5c3a", 42, 160),
    Sample("oracle", "A colour oracle", "red2 orange5 yellow1 green6 blue3 purple4", "3a3a40"),
    Sample(
        "set-to-teach",
        "A set to calibrate",
        "red1 orange2 yellow3 green4 blue5 purple6 black3 white2",
        "c9c9c9",
        10,
        105,
    ),
    Sample(
        "set-thrown-again",
        "The same set on another table",
        "red5 orange6 yellow2 green1 blue4 purple3 black6 white5",
        None,
        25,
        105,
    ),
    Sample("crowded-tray", "48 dice in a tray", _CROWD, "39404d", 15, 66),
    Sample(
        "mixed-shapes",
        "Pip dice among other dice",
        "red3 white6 blue:d20=17 green:d8=5 yellow:d6=2",
        None,
    ),
    Sample("empty-table", "No dice", "", None),
    Sample(
        "numeral-spell",
        "Prism, cast with numeral dice",
        "red:d6=1 white:d6=2 blue:d6=3 black:d6=4 green:d6=5 purple:d6=6",
        None,
    ),
    Sample("raised-check", "An Ability Check of d4+d8", "red:d4=3 blue:d8=7", "1f5c3a", 15, 160),
    Sample(
        "set-of-seven",
        "A full set of seven",
        "blue:d4=2 blue:d6=5 blue:d8=8 blue:d10=7 blue:d100=40 blue:d12=11 blue:d20=14",
        "c8c4bc",
        12,
        120,
    ),
)


def _linear(code: str) -> Array:
    return np.asarray((np.frombuffer(bytes.fromhex(code), np.uint8) / 255) ** 2.2)


def _parts(word: str) -> tuple[str, int, int]:
    """A die's colour, its sides if it has numerals, and its value."""
    colour, sides, value = re.findall(r"([a-z]+)(?::d(\d+)=)?(\d+)", word)[0]
    return colour, int(sides or 0), int(value)


def _die(rng: Rng, word: str) -> Record:
    colour, sides, value = _parts(word)
    if sides:
        die = numeral_die(np.random.default_rng(_LETTERING), sides, value, plain=True)
        die["ink_metal"], die["worn"], die["groove"] = 0, 0, 0.55
    else:
        die = pip_die(rng, _LOOK, value, emblems=False)
        die["rounding"], die["ball"], die["pip_depth"], die["pip_hollow"] = 0.2, 1.55, 0.55, 0
    die["body"] = _linear(BODIES[colour])
    die["vein"] = die["body"] * 0.6
    die["pattern"] = MARBLED if colour in ("green", "blue", "purple") else PLAIN
    die["inks"] = 0.012 if colour in ("white", "yellow") else 0.88
    die["gloss"], die["rough"], die["clear"], die["metal"], die["dome"] = 1, 0.06, 0, 0, 0.01
    return die


def _tray_walls(rng: Rng, layout: Layout, half_width: float, half_depth: float) -> None:
    for x, y, yaw, length in (
        (0, half_depth, 0, half_width + 0.3),
        (0, -half_depth, 0, half_width + 0.3),
        (half_width, 0, math.pi / 2, half_depth - 0.31),
        (-half_width, 0, math.pi / 2, half_depth - 0.31),
    ):
        wall = block(rng, (2 * length, 0.6, 0.9), 0.15)
        wall["body"], wall["pattern"] = _linear("7a4c2a"), PLAIN
        wall["clear"], wall["metal"], wall["gloss"], wall["dome"] = 0, 0, 0.4, 0
        layout.put(wall, np.array((x, y)), yaw)


def _stage(sample: Sample, rng: Rng) -> Stage:
    camera = aim(WIDTH, HEIGHT, sample.edge_px, 24, math.radians(sample.tilt_degrees))
    layout, words = Layout(rng), sample.dice.split()
    crowded = len(words) > 20
    if crowded:
        _tray_walls(rng, layout, 8.2, 5.2)
    for n, word in enumerate(words):
        while True:
            across = (n + rng.uniform(0.3, 0.7)) / len(words) if len(words) < 4 else rng.random()
            at = camera.table_at(WIDTH * (0.17 + 0.66 * across), HEIGHT * rng.uniform(0.24, 0.76))
            roomy = crowded or all(math.dist(at, t["place"][:2]) > 1.6 for t in layout.things)
            if roomy and layout.put(_die(rng, word), at, rng.uniform(0, math.tau)):
                break
    if sample.felt is None:
        ground = wood(rng, _linear("a67c52"))
    else:
        ground = cloth(rng, _linear(sample.felt), 0.05)
    lamps = [
        lamp(np.array((-0.8, 0.35, 0.9)), 40, 0.55, 0.2, 30),
        lamp(np.array((0.7, -0.8, 0.8)), 40, 0.15, 0.3, 30),
    ]
    x, y = np.meshgrid(np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT))
    gloom = (1.05 - 0.16 * (x * x + y * y))[..., None] + 0.02 * clouds(rng, 3, 3, (HEIGHT, WIDTH))
    span = 1.25 * WIDTH / sample.edge_px
    return Stage(camera, layout.array(), np.array(lamps, LAMP), 0.36, ground, span, 0.1, gloom)


def _write(sample: Sample, rng: Rng, folder: Path) -> dict[str, Any]:
    scene = render(_stage(sample, rng), samples=3)
    grain = rng.normal(0, 1.2, (HEIGHT, WIDTH, 1))
    image = np.clip(cv2.GaussianBlur(scene.image_rgb, (0, 0), 0.5) + grain, 0, 255)
    file = f"{sample.name}.jpg"
    Image.fromarray(image.astype(np.uint8)).save(folder / file, quality=86, comment="A render")
    colours = [_parts(word)[0] for word in sample.dice.split()]
    return {"file": file, "shows": sample.shows, **truth_of(scene, colours)}


def main(folder: Path = Path("sample_images")) -> None:
    photos = [_write(one, np.random.default_rng(n), folder) for n, one in enumerate(SAMPLES)]
    write_labels(folder, photos)


if __name__ == "__main__":
    main()
