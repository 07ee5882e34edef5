"""The store of rendered scenes: numbered shards, each made from its own seed."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from training.render.records import LABEL, Rng
from training.render.scene import Scene, Stage, render

SHARD_SCENES = 250
MOST_THINGS = 64
_PLANES = ("image_rgb", "owners", "parts")


def render_shard(
    folder: Path,
    seed: tuple[int, ...],
    number: int,
    stage: Callable[[Rng], Stage],
    size: int = SHARD_SCENES,
) -> None:
    """Render one shard, unless it is there. Its labels are written last, and mark it done."""
    done = folder / f"{number:03}-labels.npy"
    if done.exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng((*seed, number))
    scenes = [render(stage(rng)) for _ in range(size)]
    for plane in _PLANES:
        np.save(folder / f"{number:03}-{plane}.npy", [getattr(scene, plane) for scene in scenes])
    labels = np.zeros((size, MOST_THINGS), LABEL)
    for row, scene in zip(labels, scenes, strict=True):
        row[: len(scene.labels)] = scene.labels
    np.save(folder / f"{number:03}-partial.npy", labels)
    (folder / f"{number:03}-partial.npy").replace(done)


def load_scenes(folder: Path, shards: int | None = None) -> list[Scene]:
    """The scenes of the first so many finished shards. Pixels stay on disk until they are read."""
    scenes = []
    for path in sorted(folder.glob("*-labels.npy"))[:shards]:
        images, owners, parts = (
            np.asarray(np.load(path.with_name(path.name.replace("labels", plane)), mmap_mode="r"))
            for plane in _PLANES
        )
        for n, labels in enumerate(np.load(path)):
            scenes.append(Scene(images[n], owners[n], parts[n], labels[labels["size"] != 0]))
    return scenes
