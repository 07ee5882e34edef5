"""A die's features: its colours under a white light, and how they vary between throws."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from dicelens.calibration.colour.light import AXES, estimate_light, evidence
from dicelens.calibration.colour.space import LUMINANCE, Array, as_measures, pick, to_opponent

_TOP = ("body", "body_dark", "body_light")
_ENDS = ("reddest", "greenest", "yellowest", "bluest")
_PLASTIC = (*_TOP, "all_over", *_ENDS)
PARTS = (*_PLASTIC, "pips")
# A window mirrored in a top face, in a room lit by lamps.
_SKY = np.array([0.005, 0.01, 0.02])
# A numeral's thin strokes blur into the body, by about this share more on one face than another.
_INK_BLUR = 0.25

# Ways to vary, by name. Each is (dice, steps, features): independent steps of one unit.
Ways = dict[str, Array]


@dataclass(frozen=True, slots=True)
class Features:
    """Dice under a white light: linear `colours` (dice, parts, 3) and `table` (dice, 1, 3).

    `light_spread` is how unsure each die's light is, as in `Light`. `numerals` says which dice
    bear numerals or symbols, whose ink then stands for "pips".
    """

    colours: Array
    table: Array
    light_spread: Array
    numerals: Sequence[bool] = ()

    @property
    def points(self) -> Array:
        """Each die as one vector, (dice, features)."""
        return to_opponent(self.colours).reshape(len(self.colours), -1)

    def body_and_pips(self) -> tuple[Array, Array]:
        """The body colour and pip colour of the most typical die, for a swatch."""
        # One real die, since a name may cover unlike dice whose blend is like none of them.
        points = self.points
        middling = self.colours[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()]
        return middling[PARTS.index("body")], middling[PARTS.index("pips")]

    def ways_of_photo(self) -> Ways:
        """How this one picture may mislead: by its light, its glare and the table's reflection."""
        colours = self.colours
        gains = np.exp(self.light_spread.T[..., None] * AXES[:, None])[:, :, None]
        glare = (self._part("body_light") - self._part("body_dark")).min(axis=2, keepdims=True)
        changes = {
            "brightness": colours * gains[0],
            "warmth": colours * gains[1],
            "tint": colours * gains[2],
            "seen glare": colours + np.maximum(glare, 0) * _only(*_TOP, "pips") / 2,
        } | self._from_the_table()
        both = to_opponent(np.array([colours, *changes.values()]))
        steps = (both[1:] - both[0]).reshape(len(changes), len(colours), 1, -1)
        return dict(zip(changes, steps, strict=True))

    def ink_steps(self) -> Array:
        """One deviation of each numeral's ink towards its body: (dice, 0 or 1, features)."""
        if not any(self.numerals):
            return np.empty((len(self.colours), 0, self.colours[0].size))
        towards_body = to_opponent(self._part("body")) - to_opponent(self.colours)
        blur = _INK_BLUR * np.array(self.numerals)[:, None, None]
        return _steps([blur * towards_body * _only("pips")])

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
        own = {f"{name}, taught": steps for name, steps in self.ways_of_photo().items()}
        return {name: _steps(moves) for name, moves in ways.items()} | own

    def _from_the_table(self) -> dict[str, Array]:
        """A die's sides mirror the table and are lit by it, most at the end nearest its hue."""
        colours, table = self.colours, self.table
        dye = table - table.min(axis=2, keepdims=True)
        hue = to_opponent(table)[..., 1:]
        hue /= np.hypot(hue[..., :1], hue[..., 1:]) + 0.02
        red, yellow = hue[..., :1], hue[..., 1:]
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
        return self.colours[:, PARTS.index(name), None]


def features_of(appearances: Sequence[Sequence[float]], numerals: Sequence[bool] = ()) -> Features:
    """The features of one or more dice, from any pictures."""
    return features_in(as_measures(appearances), numerals)


def features_in(measures: Array, numerals: Sequence[bool] = ()) -> Features:
    """The features of (dice, measures, 3) in linear light."""
    light = estimate_light(evidence(measures))
    neutral = light.remove(measures)
    return Features(pick(neutral, PARTS), pick(neutral, ("table",)), light.spread, numerals)


def _steps(moves: list[Array]) -> Array:
    return np.stack(moves, axis=1).reshape(len(moves[0]), len(moves), -1)


@cache
def _only(*parts: str) -> Array:
    return np.array([[float(part in parts)] for part in PARTS])
