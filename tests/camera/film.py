"""Short films of a table, composed from rendered dice, with the truth of every frame."""

import math
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dicelens.vision.sources.source import Frame

CELL, EDGE = 96, 64
ROWS = ("white", "red", "blue")
# The colour, sides and value of each die in `numerals.png`, which `training.sprites` draws.
NUMERALS = (
    ("red", 4, 3),
    ("red", 6, 4),
    ("white", 6, 2),
    ("blue", 8, 5),
    ("white", 10, 8),
    ("white", 100, 40),
    ("red", 12, 12),
    ("blue", 20, 14),
)
SKIN = (120, 150, 205)


@dataclass(frozen=True)
class Die:
    """`x` and `y` are in the pixels of a 640x360 film, and are scaled with a larger one.

    A die with `sides` bears numerals, and one with no `value` a symbol.
    """

    value: int
    x: float
    y: float
    colour: str = "white"
    turn: float = 20.0
    size: float = 36.0
    doubts: tuple = ()
    sides: int | None = None


@dataclass(frozen=True)
class Shot:
    """One frame's truth. `hand` is the palm's centre; `camera` is (right, down, degrees)."""

    time_s: float
    dice: tuple
    hand: tuple | None
    held: tuple
    camera: tuple
    light: tuple
    blur: float
    connection: int


@cache
def _sheet(name="dice.png"):
    return cv2.imread(str(Path(__file__).with_name(name)), cv2.IMREAD_UNCHANGED)


@cache
def _sprite(colour, value, sides):
    """BGRA. A die that was not rendered is a flat plate, for a passed-in detector."""
    if (colour, sides, value) in NUMERALS:
        cells = np.hsplit(_sheet("numerals.png"), len(NUMERALS))
        return cells[NUMERALS.index((colour, sides, value))]
    row = ROWS.index(colour) * CELL
    if value is not None and sides is None:
        return _sheet()[row : row + CELL, (value - 1) * CELL : value * CELL]
    one = _sheet()[row : row + CELL, :CELL]
    body, ink = (one[CELL // 2 + off, CELL // 2].tolist() for off in (EDGE // 4, 0))
    sprite = np.zeros_like(one)
    corners = cv2.ellipse2Poly((CELL // 2,) * 2, (42, 42), 0, 0, 360, 60)
    cv2.fillConvexPoly(sprite, corners, body)
    text = "+" if value is None else str(value)
    cv2.putText(sprite, text, (48 - 13 * len(text), 62), cv2.FONT_HERSHEY_SIMPLEX, 1.3, ink, 4)
    return sprite


@cache
def _ground(kind, size):
    rng = np.random.default_rng(len(kind))

    def clouds(across, down):
        coarse = rng.standard_normal((down, across, 1), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)[..., None]

    colour, texture = {
        "felt": ((60, 125, 50), 0.03 * clouds(200, 120) + 0.03 * clouds(5, 3)),
        "bare": ((150, 150, 150), 0 * clouds(2, 2)),
        "wood": ((70, 115, 160), 0.08 * clouds(12, 90) + 0.05 * clouds(60, 40)),
        "patterned": ((120, 90, 90), 0.35 * np.sign(clouds(24, 14))),
    }[kind]
    return np.clip(colour * (1 + texture), 0, 255).astype(np.uint8)


def _off_stage(die):
    return replace(die, x=-40, y=(180 + die.y) / 2)


class Film:
    """Direct it with the verbs below; `frames` then draws it. `landings` holds each rest's time."""

    def __init__(self, *lying, ground="felt", fps=20, noise=0.0, shake=0.0, zoom=1.0, seed=0):
        self.dice, self.held, self.hand = list(lying), (), None
        self.camera, self.light, self.connection = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), 0
        self.ground, self.fps, self.noise, self.shake, self.zoom = ground, fps, noise, shake, zoom
        self.size = (round(640 * zoom), round(360 * zoom))
        self.rng = np.random.default_rng(seed)
        self.shots, self.landings, self.time_s, self.blur = [], [], 0.0, 0.0

    def shoot(self, flying=()):
        t, (right, down, degrees) = self.time_s, self.camera
        right += self.shake * (math.sin(5.1 * t) + 0.3 * math.sin(17 * t))
        down += self.shake * (math.sin(3.7 * t + 1) + 0.3 * math.sin(13 * t))
        camera = (right, down, degrees + 0.15 * self.shake * math.sin(2.9 * t))
        dice = (*self.dice, *flying)
        self.shots.append(
            Shot(t, dice, self.hand, self.held, camera, self.light, self.blur, self.connection)
        )
        self.time_s += 1 / self.fps

    def steps(self, seconds):
        count = max(round(seconds * self.fps), 1)
        return [(step + 1) / count for step in range(count)]

    def wait(self, seconds=0.7):
        for _ in self.steps(seconds):
            self.shoot()
        return self

    def throw(self, *dice, seconds=0.5):
        """The dice tumble in from the left."""
        return self.roll(*((_off_stage(die), die) for die in dice), seconds=seconds)

    def roll(self, *ways, seconds=0.5, tumbling=True):
        """Each die goes from the first of its pair, which may lie on the table, to the second."""
        self.dice = [die for die in self.dice if all(die != start for start, _ in ways)]
        for done in self.steps(seconds)[:-1]:
            left = (1 - done) ** 1.5
            self.shoot(
                replace(
                    die,
                    value=int(self.rng.integers(1, 7)) if tumbling else die.value,
                    x=die.x + left * (start.x - die.x),
                    y=die.y + left * (start.y - die.y),
                    turn=die.turn + 400 * left * tumbling,
                )
                for start, die in ways
            )
        self.dice += [die for _, die in ways]
        self.landings.append(self.time_s)
        self.shoot()
        return self

    def knock(self, lying, knocked, thrown):
        """A die flies in, hits one that is `lying`, and both come to rest."""
        touching = replace(thrown, x=lying.x - lying.size, y=lying.y)
        self.roll((_off_stage(thrown), touching), seconds=0.2)
        return self.roll((touching, thrown), (lying, knocked), seconds=0.3)

    def reach(self, x, y, seconds=0.3):
        """A hand comes up from below, or moves on, until its palm is here."""
        from_x, from_y = self.hand or (x, 480)
        for done in self.steps(seconds):
            self.hand = (from_x + done * (x - from_x), from_y + done * (y - from_y))
            self.shoot()
        return self

    def withdraw(self):
        self.reach(self.hand[0], 480)
        self.hand, self.held = None, ()
        return self

    def pick_up(self, *dice):
        for die in dice:
            self.reach(die.x, die.y)
            self.dice.remove(die)
        return self.withdraw()

    def handle(self, die, **changes):
        """A hand covers a die, and leaves it changed."""
        self.reach(die.x, die.y)
        self.dice[self.dice.index(die)] = replace(die, **changes)
        return self.withdraw()

    def slide(self, die, x, y, *, showing=False):
        """The hand takes a die elsewhere, under its palm or `showing` at its fingertips."""
        down = 95 * showing
        self.reach(die.x, die.y + down)
        self.dice.remove(die)
        self.held = (replace(die, x=0, y=-down),) * showing
        self.reach(x, y + down)
        self.dice.append(replace(die, x=x, y=y, turn=die.turn + 15 * (not showing)))
        return self.set(held=())

    def set_down(self, *dice):
        """A hand, or a cup, leaves dice behind that were not seen to move."""
        for die in dice:
            self.reach(die.x, die.y)
            self.dice.append(die)
        return self.withdraw()

    def set(self, **state):
        """Change anything between two frames."""
        vars(self).update(state)
        return self

    def frames(self):
        """Each frame, with the dice that show in it."""
        rng = np.random.default_rng(1)
        shape = (self.size[1] + 32, self.size[0] + 32, 3)
        grain = (self.noise * rng.standard_normal(shape, np.float32)).astype(np.int16)
        last = None
        for shot in self.shots:
            if last is None or replace(shot, time_s=0) != replace(last, time_s=0):
                clean, shown = self._draw(last := shot)
            image = clean
            if self.noise:
                x, y = rng.integers(32, size=2)
                speckle = grain[y : y + self.size[1], x : x + self.size[0]]
                image = cv2.add(clean, speckle, dtype=cv2.CV_8U)
            yield Frame(image, shot.time_s, shot.connection), shown

    def save(self, path):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), self.fps, self.size)
        for frame, _ in self.frames():
            writer.write(frame.image_bgr)
        writer.release()
        return path

    def _draw(self, shot):
        view = cv2.getRotationMatrix2D((320, 180), shot.camera[2], 1)
        view[:, 2] += shot.camera[:2]
        table_view = view * (1, 1, self.zoom)
        view *= self.zoom
        ground = _ground(self.ground, self.size)
        image = cv2.warpAffine(ground, table_view, self.size, borderMode=cv2.BORDER_REFLECT)
        shown = [self._draw_die(image, die, view, shot.camera[2]) for die in shot.dice]
        if shot.hand is not None:
            hand = self._draw_hand(image, *(view @ (*shot.hand, 1)))
            shown = [die for die in shown if die and not hand[int(die.y), int(die.x)]]
            for die in shot.held:
                at = replace(die, x=die.x + shot.hand[0], y=die.y + shot.hand[1])
                shown.append(self._draw_die(image, at, view, shot.camera[2]))
        if shot.blur:
            image = cv2.GaussianBlur(image, (0, 0), shot.blur)
        return cv2.transform(image, np.diag(shot.light)), [die for die in shown if die]

    def _draw_die(self, image, die, view, degrees):
        (x, y), size = view @ (die.x, die.y, 1), die.size * self.zoom
        side = round(CELL * size / EDGE)
        sprite = _sprite(die.colour, die.value, die.sides)
        sprite = cv2.resize(sprite, (side, side), interpolation=cv2.INTER_AREA)
        left, top = max(int(x - 1.2 * size), 0), max(int(y - 1.2 * size), 0)
        patch = image[top : max(int(y + 1.2 * size), 0), left : max(int(x + 1.2 * size), 0)]
        if not patch.size:
            return None
        middle = (side - 1) / 2
        place = cv2.getRotationMatrix2D((middle, middle), die.turn + degrees, 1)
        place[:, 2] += (x - left - middle, y - top - middle)
        drawn = cv2.warpAffine(sprite, place, patch.shape[1::-1]).astype(np.float32)
        alpha = drawn[..., 3] / 255
        shadow = cv2.GaussianBlur(np.roll(alpha, round(0.12 * size), (0, 1)), (0, 0), 0.08 * size)
        patch[:] = patch * ((1 - 0.5 * shadow) * (1 - alpha))[..., None] + drawn[..., :3]
        inside = 0 <= x < self.size[0] and 0 <= y < self.size[1]
        return replace(die, x=x, y=y, size=size) if inside else None

    def _draw_hand(self, image, x, y):
        def at(right, down):
            return round(x + right * self.zoom), round(y + down * self.zoom)

        hand = np.zeros(image.shape[:2], np.uint8)
        cv2.line(hand, at(0, 0), at(40, 500), 255, round(75 * self.zoom))
        cv2.circle(hand, at(0, 0), round(58 * self.zoom), 255, -1)
        for finger in (-42, -14, 14, 42):
            cv2.line(hand, at(finger, 0), at(1.2 * finger, -85), 255, round(24 * self.zoom))
        shadow = cv2.blur(np.roll(hand, 15, axis=1), (31, 31))
        image[:] = cv2.multiply(image, cv2.merge([255 - shadow // 3] * 3), scale=1 / 255)
        image[hand > 0] = SKIN
        return hand
