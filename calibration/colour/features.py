"""A die's look: its colours under a white light, and the ways in which they vary between throws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicelens.calibration.colour.light import AXES, Light, estimate_light
from dicelens.calibration.colour.space import LUMINANCE, Array, as_measures, pick, to_opponent

_TOP = ("body", "body_dark", "body_light")
_ENDS = ("reddest", "greenest", "yellowest", "bluest")
_PLASTIC = (*_TOP, "all_over", *_ENDS)
PARTS = (*_PLASTIC, "pips")
# A window mirrored in a top face, in a room lit by lamps.
_SKY = np.array([0.005, 0.01, 0.02])

# Ways to vary, by name. Each is (dice, steps, features): independent steps of one unit.
Ways = dict[str, Array]


@dataclass(frozen=True, slots=True)
class Features:
    """Dice under a white light: linear `colours` (dice, parts, 3) and `table` (dice, 1, 3).

    `light_spread` is how unsure each die's light is, as in `Light`.
    """

    colours: Array
    table: Array
    light_spread: Array

    @property
    def points(self) -> Array:
        """Each look as one vector, (dice, features)."""
        return to_opponent(self.colours).reshape(len(self.colours), -1)

    def body_and_pips(self) -> tuple[Array, Array]:
        """The body colour and pip colour of the most typical die, for a swatch."""
        # One real die, since a name may cover unlike dice whose blend is like none of them.
        points = self.points
        middling = self.colours[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()]
        return middling[PARTS.index("body")], middling[PARTS.index("pips")]

    def ways_of_sighting(self) -> Ways:
        """How this sighting may mislead: by its light, its glare and the table's reflection."""
        colours = self.colours
        gains = np.exp(self.light_spread.T[..., None] * AXES[:, None])[:, :, None]
        glare = (self._part("body_light") - self._part("body_dark")).min(axis=2, keepdims=True)
        changes = {
            "brightness": colours * gains[0],
            "warmth": colours * gains[1],
            "tint": colours * gains[2],
            "seen glare": colours + np.maximum(glare, 0) * _only(*_TOP, "pips") / 2,
        } | self._from_the_table()
        seen = to_opponent(colours)
        return {name: _steps([to_opponent(changed) - seen]) for name, changed in changes.items()}

    def ways_of_die(self) -> Ways:
        """How the same die may look in another throw, with another face up."""
        colours, seen = self.colours, to_opponent(self.colours)
        body = to_opponent(self._part("body"))
        glare, shade = to_opponent(colours + 0.01) - seen, to_opponent(colours * 1.15) - seen
        paler = to_opponent(colours + 0.05 * ((colours @ LUMINANCE)[..., None] - colours)) - seen
        hue = 0.05 * seen[..., [0, 2, 1]] * (0, 1, -1)
        lighter, redder, yellower = (np.broadcast_to(0.01 * axis, seen.shape) for axis in np.eye(3))
        kinds = {
            "glare": [glare],
            "shade": [shade],
            "saturation": [paler],
            "hue": [hue],
            "cast": [to_opponent(colours * np.exp(0.1 * axis)) - seen for axis in AXES[1:]],
            "lightness": [lighter],
            "noise": [redder, yellower],
        }
        # Each kind of change may come over whole groups of parts, and over each part by itself.
        groups = {
            "plastic": [_only(*_PLASTIC)],
            "top": [_only(*_TOP)],
            "pips": [_only("pips")],
            "each end": [_only(end) for end in _ENDS],
            **{part: [_only(part)] for part in (*_TOP, "all_over")},
        }
        ways = {
            f"{kind}, {group}": [move * mask for move in moves for mask in masks]
            for kind, moves in kinds.items()
            for group, masks in groups.items()
        }
        ways["contrast"] = [to_opponent(colours**1.1) - seen]
        ways["sky"] = [(to_opponent(colours + _SKY) - seen) * _only(*_TOP)]
        ways["blur"] = [0.1 * (body - seen) * _only("pips")]
        ways["rims"] = [
            0.05 * (to_opponent(self._part("pips")) - seen) * _only(p) for p in _PLASTIC
        ]
        # Each face of a marbled or two-tone die shows its own share of the pattern.
        for name, pairs in (("marbling", [_TOP[1:]]), ("tones", [_ENDS[:2], _ENDS[2:]])):
            spans = [to_opponent(self._part(a)) - to_opponent(self._part(b)) for a, b in pairs]
            for group in ("plastic", "top", "each end", *_TOP, "all_over"):
                ways[f"{name}, {group}"] = [0.2 * s * mask for s in spans for mask in groups[group]]
        own = {f"{name}, taught": steps for name, steps in self.ways_of_sighting().items()}
        return {name: _steps(moves) for name, moves in ways.items()} | own

    def _from_the_table(self) -> dict[str, Array]:
        """A die's sides mirror the table and are lit by it, most at the end nearest its hue."""
        colours, table = self.colours, self.table
        dye = table - table.min(axis=2, keepdims=True)
        hue = to_opponent(table)[..., 1:]
        red, yellow = np.split(hue / (np.linalg.norm(hue, axis=2, keepdims=True) + 0.02), 2, axis=2)
        red_green = np.maximum(red * (_only("reddest") - _only("greenest")), 0)
        yellow_blue = np.maximum(yellow * (_only("yellowest") - _only("bluest")), 0)
        stained = colours * (table + 0.01) / (table.max(axis=2, keepdims=True) + 0.01) - colours
        return {
            "reflection": colours + 0.05 * dye * _only("all_over", *_ENDS),
            "reflection, red or green": colours + 0.1 * dye * red_green,
            "reflection, yellow or blue": colours + 0.1 * dye * yellow_blue,
            "bounce": colours + 0.3 * stained * (red_green + yellow_blue + _only("all_over") / 2),
        }

    def _part(self, name: str) -> Array:
        return self.colours[:, [PARTS.index(name)]]


def features_of(appearances: Sequence[Sequence[float]]) -> Features:
    """The looks of one or more dice, from any pictures."""
    measures = as_measures(appearances)
    return looks_under(measures, estimate_light(measures))


def looks_under(measures: Array, light: Light) -> Features:
    """The looks of (dice, measures, 3) whose light is already estimated."""
    neutral = light.remove(measures)
    return Features(pick(neutral, PARTS), pick(neutral, ["table"]), light.spread)


def _steps(moves: list[Array]) -> Array:
    return np.stack(moves, axis=1).reshape(len(moves[0]), len(moves), -1)


def _only(*parts: str) -> Array:
    return np.array([[float(part in parts)] for part in PARTS])
