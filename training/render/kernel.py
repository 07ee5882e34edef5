"""The compiled shader: sunken pips, marbling, reflection and refraction, over a finished ground."""

import math

import numpy as np

from training.render.records import (
    BLENDED,
    ELSEWHERE,
    FIELD_EDGE,
    FIELD_STEPS,
    GRAINED,
    MARBLED,
    PLAIN,
    POLYHEDRON,
    SPECKLED,
    TOP,
    TOP_FACE,
    TOP_PIP,
    Array,
    Record,
)
from training.render.solids import (
    MISS,
    Vec,
    along,
    compiled,
    dot,
    face_at,
    inset,
    meet,
    mixed,
    normal_at,
    ramp,
    scaled,
    span,
    tinted,
    to_local,
    to_world,
    unit,
    vec,
)

LATTICE = np.random.default_rng(0).random((16, 16, 16))
REFRACTION = 1.5


@compiled
def noise(p: Vec) -> float:
    i, j, k = math.floor(p[0]), math.floor(p[1]), math.floor(p[2])
    u, v, w = ramp(p[0] - i, 0.0, 1.0), ramp(p[1] - j, 0.0, 1.0), ramp(p[2] - k, 0.0, 1.0)
    total = 0.0
    for a in range(2):
        for b in range(2):
            for c in range(2):
                weight = (u if a else 1 - u) * (v if b else 1 - v) * (w if c else 1 - w)
                total += weight * LATTICE[(i + a) & 15, (j + b) & 15, (k + c) & 15]
    return total


@compiled
def body_at(thing: Record, p: Vec) -> Vec:
    if thing.pattern == PLAIN:
        return vec(thing.body)
    q = along(vec(thing.phase), p, thing.grain)
    if thing.pattern == SPECKLED:
        share = ramp(noise(scaled(q, 7.0)), 0.55, 0.7)
    elif thing.pattern == GRAINED:
        share = noise((q[0] * 6 + q[2] * 3, q[1] * 0.5, q[2]))
    elif thing.pattern == MARBLED:
        swirl = 2.5 * noise(q)
        share = ramp(noise((q[0] * 1.7 + swirl, q[1] * 1.7 - swirl, q[2] + swirl)), 0.35, 0.85)
    elif thing.pattern == BLENDED:  # Two pearly plastics, poured together.
        swirl = 2.5 * noise(q)
        share = ramp(noise(scaled(q, 0.55)) + 0.08 * swirl, 0.52, 0.68)
        pearl = noise((q[0] * 2.3 + 2 * swirl, q[1] * 2.3 - 2 * swirl, q[2] * 2 + swirl))
        return scaled(mixed(vec(thing.body), vec(thing.vein), share), 0.4 + ramp(pearl, 0.2, 0.9))
    else:
        share = ramp(noise(scaled(q, 0.6)) + 0.15 * noise(scaled(q, 2.5)), 0.53, 0.68)
    return mixed(vec(thing.body), vec(thing.vein), share)


@compiled
def stamp_depth(stamp: Record, u: float, v: float, atlas: Array) -> tuple[float, float, float]:
    """How far inside a stamp's glyph a point of its face is, in half cells, and the way in."""
    du, dv, up_u, up_v = u - stamp.at[0], v - stamp.at[1], stamp.up[0], stamp.up[1]
    square, side = up_u * up_u + up_v * up_v, atlas.shape[1]
    x = (1 + (du * up_v - dv * up_u) / square / stamp.stretch) * side / 2 - 0.5
    y = (1 - (du * up_u + dv * up_v) / square) * side / 2 - 0.5
    if not (0 <= x < side - 1 and 0 <= y < side - 1):
        return -1.0, 0.0, 0.0
    field, column, row = atlas[stamp.glyph], int(x), int(y)
    x, y = x - column, y - row
    a, b = float(field[row, column]), float(field[row, column + 1])
    c, d = float(field[row + 1, column]), float(field[row + 1, column + 1])
    level = (a + (b - a) * x) * (1 - y) + (c + (d - c) * x) * y
    step = side / 4 / FIELD_STEPS / math.sqrt(square)
    right, upward = (b - a + d - c) * step, (a - c + b - d) * step
    depth = (level - FIELD_EDGE) / FIELD_STEPS + stamp.bold
    return depth, right * up_v + upward * up_u, upward * up_v - right * up_u


@compiled
def frame_at(thing: Record, face: int, p: Vec) -> tuple[float, Vec]:
    """How much of a face's frame covers a point, and how its inner wall tips the normal."""
    if thing.frame[1] == 0:
        return 0.0, (0.0, 0.0, 0.0)
    gap, way = inset(thing, face, p)
    inner = ramp(gap / thing.frame[1], 0.85, 1.15)
    cover = (1 - inner) * ramp(gap - thing.frame[0], -0.02, 0.0)
    return cover, scaled(way, -3 * inner * (1 - inner) * thing.frame_metal)


@compiled
def mark_at(thing: Record, p: Vec, atlas: Array) -> tuple[int, float, Vec]:
    """The face at a point, how much ink covers it, and how a pip or a groove tips the normal."""
    face, across, up = face_at(thing, p)
    u, v = dot(p, across), dot(p, up)
    sag = (0.0, 0.0, 0.0)
    if thing.shape != POLYHEDRON:
        for n in range(thing.pip_counts[face]):
            radius = thing.pips[face, n, 2]
            du, dv = (u - thing.pips[face, n, 0]) / radius, (v - thing.pips[face, n, 1]) / radius
            out = math.sqrt(du * du + dv * dv)
            if out < 1.12:
                ink = 1 - ramp(out, 0.92, 1.04)
                if thing.worn > 0:
                    chip = noise(along(vec(thing.phase), p, 9.0))
                    ink = 1 - ramp(out + 0.45 * thing.worn * chip, 0.98, 1.1)
                    ink *= 1 - thing.worn * ramp(chip, 0.55, 0.8)
                if thing.pip_hollow > 0:
                    ink *= ramp(out, thing.pip_hollow - 0.1, thing.pip_hollow + 0.1)
                slope = -thing.pip_depth * (1 - ramp(out, 0.95, 1.12))
                return face, ink, along(scaled(across, slope * du), up, slope * dv)
            if out < 2.6:
                slope = -thing.sink * (1 - ramp(out, 0.8, 2.6)) / out
                sag = along(along(sag, across, slope * du), up, slope * dv)
    nearest = -1.0
    for stamp in thing.stamps[face]:
        if stamp.glyph == 0 or (stamp.ornament and nearest > -0.11):
            break
        depth, in_u, in_v = stamp_depth(stamp, u, v, atlas)
        nearest = max(nearest, depth)
        if depth > -0.035:
            # Paint lies in the groove, and chips off where it is worn.
            chip = thing.worn * noise(along(vec(thing.phase), p, 9.0)) if thing.worn > 0 else 0.0
            ink = ramp(depth - 0.05 * chip, -0.02, 0.012) * (1 - ramp(chip, 0.3, 0.7))
            slope = thing.groove * ramp(depth, -0.035, -0.01) * (1 - ramp(depth, 0.03, 0.12))
            return face, ink, along(scaled(across, slope * in_u), up, slope * in_v)
    return face, 0.0, sag


@compiled
def surroundings(p: Vec, ray: Vec, rough: float, lamps: Array, ambient: float, floor: Vec) -> Vec:
    """The light that arrives along a mirrored ray: lamps, a patchy room, or the table."""
    if ray[2] < 0:
        return floor
    room = ambient * (0.3 + 2.4 * ramp(noise(along(vec(lamps[0].place), ray, 2.5)), 0.45, 0.9))
    total = (room, room, room)
    for lamp in lamps:
        aside = math.sqrt(max(0.0, 2 - 2 * dot(ray, unit(along(vec(lamp.place), p, -1.0)))))
        lit = 1 - ramp(aside, lamp.spread - rough, lamp.spread + rough)
        if lamp.ring > 0:
            lit *= ramp(aside, lamp.spread * lamp.ring - rough, lamp.spread * lamp.ring + rough)
        total = along(total, vec(lamp.power), lit * lamp.shine / (1 + (rough / lamp.spread) ** 2))
    return total


@compiled
def daylight(things: Array, own: int, p: Vec, normal: Vec, lamps: Array, ambient: float) -> Vec:
    """Diffuse light at a point. Neighbours cast the soft shadows of balls."""
    low = 0.55 + 0.45 * ramp(p[2] + 0.5 * normal[2], 0.0, 0.8)
    sky = ambient * (0.68 + 0.32 * normal[2]) * low
    total = (sky, sky, sky)
    for lamp in lamps:
        towards = unit(along(vec(lamp.place), p, -1.0))
        lit = max(0.0, dot(normal, towards) + 0.08) / (0.5 + 0.5 * towards[2])
        if lit > 0 and normal[2] < 0.9:
            for index in range(len(things)):
                gap = along(vec(things[index].place), p, -1.0)
                ahead = dot(gap, towards)
                if index != own and 0 < ahead < 3:
                    aside = math.sqrt(max(0.0, dot(gap, gap) - ahead * ahead))
                    lit *= ramp(aside / things[index].place[2], 0.9, 1.4)
        total = along(total, vec(lamp.power), lit)
    return total


@compiled
def through(thing: Record, p: Vec, ray: Vec, normal: Vec, atlas: Array, floor: Vec) -> Vec:
    """What shows through a translucent body: its far pips, and the table, mirrored inside it."""
    slant = -dot(ray, normal)
    bend = math.sqrt(max(0.0, 1 - (1 - slant * slant) / REFRACTION**2))
    ray = along(scaled(ray, 1 / REFRACTION), normal, slant / REFRACTION - bend)
    body, travelled, seen = vec(thing.body), 0.0, scaled(floor, 0.3)
    for _ in range(3):
        step = span(thing, p, ray)[1]
        p, travelled = along(p, ray, step), travelled + step
        face, ink, _ = mark_at(thing, p, atlas)
        wall = vec(thing.normals[face])
        if thing.shape != POLYHEDRON and dot(p, p) > thing.ball**2:
            wall = unit(p)
        if ink > 0.5:
            seen = scaled(vec(thing.inks[face % 6]), 0.35 * thing.grain)
            break
        if dot(ray, wall) > 0.745:
            # The die's own shadow and the light that it gathers lie side by side under it.
            patch = ramp(noise(along(vec(thing.phase), p, 0.9)), 0.3, 0.75)
            seen = scaled(along(floor, (1.0, 1.0, 1.0), 0.1), 0.15 + 1.3 * thing.grain * patch)
            break
        ray = along(ray, wall, -2 * dot(ray, wall))
    depth = 0.45 + 0.14 * travelled
    return tinted(seen, (body[0] ** depth, body[1] ** depth, body[2] ** depth))


@compiled
def shade(
    things: Array,
    own: int,
    p: Vec,
    ray: Vec,
    lamps: Array,
    ambient: float,
    floor: Vec,
    atlas: Array,
) -> tuple[Vec, int]:
    """The colour at local point `p` of one thing, seen along a world ray, and which part it is."""
    thing = things[own]
    smooth = normal_at(thing, p)
    face, ink, bowl = mark_at(thing, p, atlas)
    framed, wall = frame_at(thing, face, p)
    ink *= 1 - framed
    local = unit(along(along(along(smooth, bowl, 1.0), wall, 1.0), p, thing.dome))
    normal = to_world(thing.turn, local)
    place = along(vec(thing.place), to_world(thing.turn, p), thing.scale)
    light = daylight(things, own, place, normal, lamps, ambient)
    light = along(light, floor, 0.25 * (1 - normal[2]))
    body = mixed(body_at(thing, p), vec(thing.frame_colour), framed)
    metal = thing.metal + (thing.frame_metal - thing.metal) * framed
    colour = scaled(tinted(body, light), 1 - 0.6 * metal)
    if thing.clear > 0 and ink < 1:
        inside = through(thing, p, to_local(thing.turn, ray), smooth, atlas, floor)
        colour = mixed(colour, inside, thing.clear * (1 - framed))
    paint = vec(thing.inks[face % 6])
    matt = (1 - 0.15 * thing.pip_depth) * (1 - 0.4 * thing.ink_metal)
    colour = mixed(colour, scaled(tinted(paint, light), matt), ink)
    slant = max(0.0, -dot(ray, normal))
    mirrored = surroundings(
        place, along(ray, normal, 2 * slant), thing.rough, lamps, ambient, floor
    )
    gloss = thing.gloss * (1 - ink + ink * thing.pip_gloss)
    colour = along(colour, mirrored, gloss * (0.045 + 0.7 * (1 - slant) ** 5))
    colour = along(colour, tinted(mirrored, body), 0.25 * metal * (1 - ink))
    colour = along(colour, tinted(mirrored, paint), 0.25 * thing.ink_metal * ink)
    # One face of a polyhedron is too small to judge its colour by, so all that face up count.
    on_top = smooth[2] > 0.3 if thing.shape == POLYHEDRON else face == TOP_FACE and smooth[2] > 0.93
    if on_top and framed < 0.5:
        return colour, TOP_PIP if ink > 0.5 else TOP
    return colour, ELSEWHERE


@compiled
def paint_things(
    picture: Array,
    owners: Array,
    parts: Array,
    things: Array,
    eye: Array,
    rays: Array,
    lamps: Array,
    ambient: float,
    floor: Array,
    atlas: Array,
    samples: int,
) -> None:
    """Paint things over the linear `picture`, with `samples` squared rays a pixel.

    `rays` maps (column, row, 1) to a direction. `owners` gets each thing's index plus one.
    """
    nearby = np.empty(len(things), np.int64)
    for row in range(picture.shape[0]):
        for column in range(picture.shape[1]):
            count = 0
            for index in range(len(things)):
                box = things[index].window
                if box[1] <= row <= box[3] and box[0] <= column <= box[2]:
                    nearby[count] = index
                    count += 1
            if count == 0:
                continue
            ground = (
                float(picture[row, column, 0]),
                float(picture[row, column, 1]),
                float(picture[row, column, 2]),
            )
            total = (0.0, 0.0, 0.0)
            for sample in range(samples * samples):
                x = column + (sample % samples + 0.5) / samples - 0.5
                y = row + (sample // samples + 0.5) / samples - 0.5
                ray = unit(to_world(rays, (x, y, 1.0)))
                own, nearest, point = -1, MISS / 1e3, (0.0, 0.0, 0.0)
                for n in range(count):
                    thing = things[nearby[n]]
                    origin = to_local(thing.turn, along(vec(eye), vec(thing.place), -1.0))
                    origin, local = scaled(origin, 1 / thing.scale), to_local(thing.turn, ray)
                    t = meet(thing, origin, local)
                    if t * thing.scale < nearest:
                        own, nearest, point = nearby[n], t * thing.scale, along(origin, local, t)
                colour = ground
                if own >= 0:
                    colour, part = shade(things, own, point, ray, lamps, ambient, vec(floor), atlas)
                    owners[row, column], parts[row, column] = own + 1, part
                # A sensor clips each ray's glint, which keeps one from flooding its pixel.
                clipped = min(colour[0], 2.5), min(colour[1], 2.5), min(colour[2], 2.5)
                total = along(total, clipped, 1 / samples**2)
            for channel in range(3):
                picture[row, column, channel] = total[channel]
