"""The samples that the nets learn from, cut from freshly rendered scenes and from the photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from dicelens.models.runtime import Nets
from training.finder_data import FinderData
from training.mining import Mined, mine_scenes
from training.numeral_data import NumeralData
from training.reader_data import ReaderData
from training.render.records import Array
from training.render.scene import render
from training.render.staging import any_stage
from training.shape_data import ShapeData

_SCENES = {"pips": 12, "numerals": 14}
_SAMPLES = {"finder": 200, "reader": 1700, "shapes": 1600, "numerals": 2200}
_LEAST = 4


@dataclass(frozen=True)
class Harvests:
    """Numbered harvests, each made from its own seed. No scene is kept, or used in a second one.

    The nets in the folder `last_nets` list the scenes' false finds. `scale` shrinks a harvest.
    """

    grounds: Sequence[Path]
    photos: Mined
    last_nets: Path | None
    seed: tuple[int, ...]
    scale: float = 1.0

    @cached_property
    def _miners(self) -> Nets | None:
        return Nets(self.last_nets, live=True) if self.last_nets else None

    def __getitem__(self, number: int) -> dict[str, dict[str, Array]]:
        rng = np.random.default_rng((*self.seed, number))
        pips, numerals = (
            [
                render(any_stage(rng, self.grounds, numerals=kind == "numerals"))
                for _ in range(self._scaled(count))
            ]
            for kind, count in _SCENES.items()
        )
        mined = mine_scenes(pips, self._miners) if self._miners else Mined([])
        photos, false = self.photos.photos, [*self.photos.false, *mined.false]
        kinds: dict[str, FinderData | ReaderData | ShapeData | NumeralData] = {
            "finder": FinderData([*pips, *numerals[::3]], photos, false),
            "reader": ReaderData([*pips, *numerals], photos, false, self.photos.hard | mined.hard),
            "shapes": ShapeData([*pips, *numerals], photos, false),
            "numerals": NumeralData(numerals, photos),
        }
        drawn = {
            kind: data.batch(rng, self._scaled(_SAMPLES[kind])) for kind, data in kinds.items()
        }
        return {
            kind: {name: _narrowed(values) for name, values in samples.items()}
            for kind, samples in drawn.items()
        }

    def _scaled(self, count: int) -> int:
        return max(_LEAST, round(count * self.scale))


def _narrowed(values: Array) -> Array:
    """Planes of targets take most of the memory, and need no more than 16 bits."""
    return values.astype(np.float16) if values.dtype == np.float32 and values.ndim > 2 else values
