"""How the crops that the reader and the shape net learn from are placed, turned and worn."""

import math

import cv2
import numpy as np

from dicelens.vision.detect.crops import CROP_EDGES, CROP_SIDE, crop_to_picture
from dicelens.vision.types import Spot
from training.render.records import TOP, TOP_PIP, Array, Record, Rng
from training.render.scene import Scene
from training.wear import wear

# Under this lean a picture may lie any way round. Past it, its "up" is a clue to the top face.
OVERHEAD_LEAN = math.sin(math.radians(26))


def nudged(spot: Spot, rng: Rng, edges: float) -> Spot:
    dx, dy, grow = rng.standard_normal(3).tolist()
    size = spot.size * math.exp(grow * min(0.22, 0.08 + 0.5 * edges))
    return Spot(spot.x + dx * edges * spot.size, spot.y + dy * edges * spot.size, size)


def any_view(spot: Spot, rng: Rng, *, free: bool) -> Array:
    turn = rng.uniform(0, math.tau) if free else rng.normal(0, 0.15)
    return crop_to_picture(spot, turn, mirror=rng.random() < 0.5)


def worn(crop: Array, rng: Rng, blur: float = 1.0) -> Array:
    return wear(crop, rng, 1.9 * blur) if rng.random() < 0.35 else wear(crop, rng, 0.9 * blur, 0.6)


def tightly_framed(crop: Array, rng: Rng, reach: float) -> Array:
    """Now and then, the crop as if the picture ended about `reach` pixels from its middle."""
    if rng.random() > 0.06:
        return crop
    left, top, right, bottom = (reach * rng.uniform(0.9, 1.5, 4)).astype(int)
    middle, framed = len(crop) // 2, np.zeros_like(crop)
    kept = np.s_[max(0, middle - top) : middle + bottom, max(0, middle - left) : middle + right]
    framed[kept] = crop[kept]
    return framed


def set_place(sample: Record, to_crop: Array, true: Spot, spot: Spot) -> None:
    centre = to_crop @ (true.x, true.y, 1) - (CROP_SIDE - 1) / 2
    sample["pose"][:3] = (*(centre * CROP_EDGES / CROP_SIDE), math.log(true.size / spot.size))
    sample["pose_known"][:3] = 1


def turned(lean: Array, to_crop: Array) -> Array:
    """Leans, (..., 2), in the crop's axes."""
    return np.asarray(lean @ to_crop[:, :2].T / math.hypot(*to_crop[0, :2]))


def set_masks(sample: Record, to_crop: Array, scene: Scene, index: int) -> None:
    """The first three maps: the top's bare body, its marks, and the whole die."""
    owners, parts = (
        cv2.warpAffine(plane, to_crop, (CROP_SIDE, CROP_SIDE), flags=cv2.INTER_NEAREST)
        for plane in (scene.owners, scene.parts)
    )
    own = owners == index + 1
    for n, mask in enumerate((own & (parts == TOP), own & (parts == TOP_PIP), own)):
        sample["maps"][n] = cv2.resize(mask.astype(np.float32), (32, 32))
    sample["maps_known"] = 1


def as_batch(samples: Array) -> dict[str, Array]:
    return {name: np.ascontiguousarray(samples[name]) for name in samples.dtype.names or ()}
