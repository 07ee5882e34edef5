"""Random but plausible plastics, paints and metals, in linear RGB."""

import colorsys

import numpy as np

from training.render.records import (
    BLENDED,
    GRAINED,
    MARBLED,
    PLAIN,
    SPECKLED,
    TWO_TONE,
    Array,
    Record,
    Rng,
)

WHITE, BLACK, GOLD, RED = (0.85, 0.85, 0.82), (0.012,) * 3, (0.7, 0.48, 0.08), (0.55, 0.015, 0.015)
COMMON_HUES = (0.0, 0.0, 0.99, 0.07, 0.14, 0.36, 0.42, 0.57, 0.63, 0.77, 0.92)


def from_hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array([channel**2.2 for channel in colorsys.hsv_to_rgb(hue % 1, saturation, value)])


def any_colour(rng: Rng) -> Array:
    """A body colour, with white, black and the usual hues as common as they are in shops."""
    pick = rng.random()
    if pick < 0.2:
        return from_hsv(rng.uniform(0.09, 0.16), rng.uniform(0, 0.2), rng.uniform(0.85, 0.97))
    if pick < 0.3:
        return from_hsv(rng.random(), rng.uniform(0, 0.25), rng.uniform(0.07, 0.24))
    if pick < 0.35:
        return from_hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.3, 0.7))
    hue = rng.choice(COMMON_HUES) + rng.normal(0, 0.02) if pick < 0.85 else rng.random()
    return from_hsv(hue, 0.35 + 0.63 * rng.beta(3, 1.3), 0.2 + 0.77 * rng.beta(2, 1.2))


def any_ink(rng: Rng, body: Array) -> Array:
    """A pip colour that shows on the body, if sometimes only by its hue."""
    while True:
        choices = (WHITE, BLACK, GOLD, RED, any_colour(rng))
        ink = np.array(choices[rng.choice(5, p=(0.36, 0.3, 0.1, 0.1, 0.14))])
        ink *= rng.uniform(0.6, 1.08)
        if np.linalg.norm(ink ** (1 / 2.2) - body ** (1 / 2.2)) > 0.33:
            return ink


def dress(thing: Record, rng: Rng) -> None:
    """Give a thing a random material."""
    body = any_colour(rng)
    thing["body"], thing["inks"] = body, any_ink(rng, body)
    patterns = (PLAIN, MARBLED, TWO_TONE, SPECKLED, GRAINED)
    thing["pattern"] = pattern = rng.choice(patterns, p=(0.62, 0.2, 0.08, 0.05, 0.05))
    if pattern == TWO_TONE or (pattern == SPECKLED and rng.random() < 0.6):
        vein = any_colour(rng)
        while np.linalg.norm(vein ** (1 / 2.2) - thing["inks"][0] ** (1 / 2.2)) < 0.3:
            vein = any_colour(rng)
    elif rng.random() < 0.5:
        vein = body * rng.uniform(0.25, 0.7)
    else:
        vein = np.minimum(body * rng.uniform(1.2, 2.2) + rng.uniform(0, 0.12), 0.95)
    thing["vein"] = body if pattern == PLAIN else vein
    thing["grain"] = rng.uniform(0.7, 1.8)
    thing["gloss"] = rng.uniform(0.7, 1.4) if rng.random() < 0.8 else rng.uniform(0.1, 0.7)
    thing["rough"] = np.exp(rng.uniform(np.log(0.015), np.log(0.3)))
    thing["dome"] = rng.normal(0.0, 0.03) if rng.random() < 0.7 else rng.normal(0.0, 0.1)
    thing["sink"] = rng.uniform(0.03, 0.3) if rng.random() < 0.5 else 0
    thing["pip_gloss"] = rng.uniform(0.2, 1.5)
    if rng.random() < 0.24 and pattern in (PLAIN, MARBLED) and body.min() < 0.4:
        if rng.random() < 0.6:  # Most clear dice are bright jewel colours with white pips.
            jewel = from_hsv(
                rng.choice(COMMON_HUES), rng.uniform(0.8, 0.98), rng.uniform(0.6, 0.95)
            )
            thing["body"], thing["vein"], thing["pattern"] = jewel, jewel, PLAIN
            thing["inks"] = np.array(WHITE) * rng.uniform(0.6, 1.05)
        thing["clear"], thing["gloss"] = rng.uniform(0.4, 0.95), 1.2
        thing["rough"] = rng.uniform(0.015, 0.06)
    elif rng.random() < 0.04:
        thing["metal"] = rng.uniform(0.5, 1)


def fade_ink(thing: Record, rng: Rng) -> None:
    """Give a die marks that barely show: gold on brown or orange, red on smoke."""
    pick = rng.random()
    if pick < 0.55:
        body = from_hsv(rng.uniform(0.02, 0.11), rng.uniform(0.5, 0.95), rng.uniform(0.35, 0.9))
        ink = from_hsv(rng.uniform(0.1, 0.14), rng.uniform(0.3, 0.7), rng.uniform(0.65, 0.95))
    elif pick < 0.75:
        body, ink = from_hsv(rng.random(), 0.1, rng.uniform(0.15, 0.5)), np.array(RED)
    else:
        body = thing["body"].copy()
        ink = (body**0.45 + rng.uniform(0.4, 0.7) * (thing["inks"][0] ** 0.45 - body**0.45)) ** 2.2
    if np.linalg.norm(ink**0.45 - body**0.45) > 0.17:
        thing["body"], thing["vein"], thing["inks"] = body, body * rng.uniform(0.5, 1), ink


def dress_as_numeral_die(thing: Record, rng: Rng) -> None:
    """Turn a pip die's material into one of those that role-players' sets come in."""
    pick = rng.random()
    if pick < 0.2:
        thing["pattern"], thing["vein"] = BLENDED, any_colour(rng)
        thing["clear"] *= rng.random() < 0.2
        if rng.random() < 0.5:
            thing["inks"] = np.array(GOLD) * rng.uniform(0.7, 1.2)
    elif pick < 0.28:
        tone = np.array((GOLD, (0.55, 0.55, 0.57), (0.1, 0.1, 0.1))[rng.integers(3)])
        thing["body"] = thing["vein"] = tone * rng.uniform(0.5, 1.1)
        thing["metal"], thing["clear"], thing["inks"] = 1, 0, any_ink(rng, tone * 0.6)
    elif pick < 0.33:
        thing["body"] = thing["vein"] = from_hsv(0.12, rng.uniform(0, 0.4), 0.9)
        thing["inks"], thing["clear"] = BLACK, 0
    elif pick < 0.38:
        thing["body"] = thing["vein"] = np.array(BLACK) * rng.uniform(0.5, 3)
        thing["inks"], thing["clear"] = any_ink(rng, thing["body"]), 0
    elif pick < 0.45:
        fade_ink(thing, rng)
    elif pick < 0.5:
        thing["pattern"] = SPECKLED
        thing["vein"] = np.minimum(thing["body"] * rng.choice((0.25, 2.5)) + 0.04, 0.9)
    if thing["pattern"] == SPECKLED:  # Flecks as large as strokes would hide the numerals.
        thing["grain"], thing["vein"] = rng.uniform(1.5, 3), (thing["vein"] + thing["body"]) / 2
    red, _, blue = thing["inks"][0]
    thing["ink_metal"] = (
        rng.uniform(0.3, 1) if rng.random() < (0.6 if red > 3 * blue else 0.1) else 0
    )
    thing["groove"] = rng.uniform(0.2, 1.2) if rng.random() < 0.88 else 0
    thing["pip_depth"] = thing["groove"]
    thing["worn"] = rng.uniform(0.1, 0.6) if rng.random() < 0.15 else 0
