"""The flat records that the compiled kernel reads, and the labels that a scene leaves."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # One row of a structured array.
Rng = np.random.Generator

BOX, POLYHEDRON, CYLINDER = range(3)
PLAIN, MARBLED, TWO_TONE, SPECKLED, GRAINED, BLENDED = range(6)
NOTHING, TOP, TOP_PIP, ELSEWHERE = range(4)  # The values of a scene's `parts` plane.

MOST_FACES = 30
MOST_STAMPS = 4  # On one face.
MOST_NUMERALS = 12  # That show on one die.
# A glyph's distance field has this level on its outline, and so many more for half a cell inwards.
FIELD_EDGE, FIELD_STEPS = 128, 384
MOST_PIPS = 18

# Face 2a looks along +axis a, and face 2a+1 along -axis a. Face 4 is the top.
TOP_FACE = 4


class Kind(IntEnum):
    """What a thing counts as."""

    CLUTTER = 0
    PIP_DIE = 1
    OTHER_DIE = 2
    DOMINO = 3  # No die. Its label marks one half, which is what could pass for one.


def are_dice(labels: Array) -> Array:
    """Which labels are dice of either kind, in front of the camera."""
    return np.asarray(
        np.isin(labels["kind"], (Kind.PIP_DIE, Kind.OTHER_DIE)) & (labels["size"] > 0)
    )


# A glyph on a face, in the face's own axes. `up` points to its top, and is half a cell long.
STAMP = np.dtype(
    [
        ("glyph", "i4"),  # Index into the atlas; 0 ends a face's list.
        ("ornament", "i4"),  # It keeps clear of the stamps before it.
        ("at", "f4", 2),
        ("up", "f4", 2),
        ("stretch", "f4"),  # Its width over the typeface's own.
        ("bold", "f4"),  # How far the outline is moved outwards, in half cells.
    ]
)

# A numeral as a whole, in the thing's coordinates. `across` and `up` are half its height long.
INSCRIPTION = np.dtype(
    [
        ("text", "i4"),  # Index into `detect.numerals.TEXTS`.
        ("counts", "i4"),  # Whether it is the one that a player reads.
        ("at", "f4", 3),
        ("across", "f4", 3),
        ("up", "f4", 3),
    ]
)

THING = np.dtype(
    [
        ("kind", "i8"),
        ("sides", "i8"),  # Of a numeral die that can be read; else 0.
        ("value", "i8"),  # -1 where such a die shows a logo.
        ("cocked", "i8"),
        ("shape", "i8"),
        ("place", "f8", 3),
        ("turn", "f8", (3, 3)),  # Local to world.
        ("scale", "f8"),  # World length of one local unit; a cube spans -1 to 1.
        ("edge", "f8"),  # A polyhedron's size to the finder, in local units.
        ("half", "f8", 3),
        ("rounding", "f8"),
        ("ball", "f8"),  # Radius of the sphere that trims the corners.
        ("dome", "f8"),  # How far the faces are from flat.
        ("sink", "f8"),  # How much the plastic sags around each pip, which bends reflections.
        ("faces", "i8"),
        ("normals", "f8", (MOST_FACES, 3)),
        ("tangents", "f8", (MOST_FACES, 3)),
        ("offsets", "f8", MOST_FACES),  # Each face's distance from the middle.
        ("stamps", STAMP, (MOST_FACES, MOST_STAMPS)),
        ("inscriptions", INSCRIPTION, MOST_FACES),
        ("groove", "f8"),  # How steeply stamps are engraved; below zero they stand proud.
        ("ink_metal", "f8"),
        ("frame", "f8", 2),  # From and to how far from a face's edge a frame runs.
        ("mitre", "f8"),  # How much of each corner a square frame cuts off.
        ("frame_colour", "f8", 3),
        ("frame_metal", "f8"),
        ("pip_counts", "i8", 6),
        ("pips", "f8", (6, MOST_PIPS, 3)),  # u, v, radius.
        ("pip_depth", "f8"),
        ("pip_gloss", "f8"),
        ("pip_hollow", "f8"),  # Pips drawn as rings have a bare middle of this share.
        ("worn", "f8"),  # How chipped the pips' paint is, and how ragged their rims.
        ("inks", "f8", (6, 3)),
        ("body", "f8", 3),
        ("vein", "f8", 3),
        ("pattern", "i8"),
        ("grain", "f8"),
        ("phase", "f8", 3),
        ("gloss", "f8"),
        ("rough", "f8"),
        ("metal", "f8"),
        ("clear", "f8"),
        ("window", "i8", 4),  # Left, top, right and bottom on the picture.
    ]
)

LAMP = np.dtype(
    [
        ("place", "f8", 3),
        ("power", "f8", 3),
        ("spread", "f8"),  # Angular radius.
        ("ring", "f8"),  # Share of that radius which is dark.
        ("shine", "f8"),
    ]
)

# A numeral on the picture. The columns of `axes` lead half its height to its right, and upwards.
NUMERAL = np.dtype(
    [
        ("text", "i1"),
        ("counts", "i1"),
        ("x", "f4"),
        ("y", "f4"),
        ("axes", "f4", (2, 2)),
        ("height", "f4"),  # As it would be if it faced the camera; 0 where the list ends.
        ("lean", "f4", 2),  # Its face's normal across the line of sight.
    ]
)

LABEL = np.dtype(
    [
        ("kind", "i1"),
        ("sides", "i1"),
        ("value", "i1"),
        ("cocked", "i1"),
        ("x", "f4"),
        ("y", "f4"),
        ("size", "f4"),
        ("visible", "f4"),  # Share of the top face that is in the picture and not hidden.
        ("lean", "f4", 2),  # The top face's normal across the line of sight, x right and y down.
        ("whole", "f4", 3),  # The circle round all of it: x, y and diameter.
        ("numerals", NUMERAL, MOST_NUMERALS),
        ("pips", "f4", (6, 2)),  # Top-face pips on the picture; NaN where there is none.
        ("body", "f4", 3),  # Linear RGB under neutral light, like `vein` and `ink`.
        ("vein", "f4", 3),
        ("ink", "f4", 3),
        ("pattern", "i1"),
        ("clear", "f4"),
    ]
)
