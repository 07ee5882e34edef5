"""The rounds that make the shipped nets, as jobs that skip whatever is already done."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from dicelens.models.config import SHIPPED
from training import losses
from training.export import export, restore
from training.finder_data import FinderData
from training.fitting import Schedule, fit
from training.mining import Mined, load_mined, mine
from training.nets import Finder, NumeralNet, Reader, ShapeNet
from training.numeral_data import NumeralData
from training.photos import ground_photos, load_photos
from training.quantise import quantise
from training.reader_data import ReaderData
from training.render.records import Array, Rng
from training.render.scene import Scene
from training.render.staging import any_stage
from training.scenes import SHARD_SCENES, load_scenes, render_shard
from training.shape_data import ShapeData
from training.thresholds import nets_in, set_thresholds

Report = Callable[[int, int, str], None]  # Steps done, steps in all, and a note.
NETS: dict[str, tuple[Callable[[], nn.Module], losses.Loss]] = {
    "finder": (Finder, losses.finder_loss),
    "reader": (Reader, losses.reader_loss),
    "shapes": (ShapeNet, losses.shape_loss),
    "numerals": (NumeralNet, losses.numeral_loss),
}
_LIVE_COPIES = {"finder": 4, "reader": 16}  # The nets that get one, with the size of a batch.
STORES = ("pips", "numerals")  # The kinds of scene.
_HELD_OUT_SHARDS = 2  # Of each kind.


@dataclass(frozen=True, slots=True)
class Round:
    """Each round after the first starts from the last one's nets, and from what they mined.

    It trains on so many `shards` of each kind of scene.
    """

    shards: int
    schedules: Mapping[str, Schedule]


def _round(shards: int, rate: float, *steps: int) -> Round:
    each = zip(NETS, steps, (16, 96, 64, 128), strict=True)
    return Round(shards, {name: Schedule(count, batch, rate) for name, count, batch in each})


ROUNDS = (
    _round(12, 4e-3, 2500, 3000, 4000, 3600),
    _round(16, 3e-3, 7000, 8000, 8000, 8000),
    _round(32, 2e-3, 12000, 12000, 12000, 12000),
)


@dataclass(frozen=True, slots=True)
class Run:
    """One training run, kept in the folder `work`. Rounds count from 1.

    With `from_shipped`, the last round starts from the shipped nets and the others are left out.
    `share` shortens every schedule and every shard of scenes.
    """

    photos: Sequence[Path]
    work: Path
    seed: int = 0
    from_shipped: bool = False
    share: float = 1.0

    def nets_of(self, number: int) -> Path:
        """The folder of a round's exported nets."""
        skipped = self.from_shipped and number < len(ROUNDS)
        return SHIPPED if skipped else self.work / f"round-{number}"

    def render(self, store: str, number: int, report: Report) -> None:
        self._render(store, ROUNDS[number - 1].shards, report, held_out=False)

    def mine(self, number: int, report: Report) -> None:
        out = self.work / f"mined-{number}.json"
        if number > 1 and not out.exists():
            photos, scenes = load_photos(self.photos), self._scenes("pips", number)
            total, nets = len(photos) + len(scenes), nets_in(self.nets_of(number - 1))
            mine(photos, scenes, nets, out, lambda done: report(done, total, ""))

    def train(self, name: str, number: int, report: Report) -> None:
        out = self.nets_of(number) / f"{name}.onnx"
        if out.exists():
            return
        torch.manual_seed(self.seed)
        (make, loss), schedule = NETS[name], ROUNDS[number - 1].schedules[name]
        net, schedule = make(), replace(schedule, steps=math.ceil(schedule.steps * self.share))
        if number > 1:
            restore(net, self.nets_of(number - 1) / out.name)
        fit(
            net,
            self._batches(name, number),
            loss,
            schedule,
            (self.seed, number - 1),
            self.work / f"{name}-{number}.pt",
            lambda step, note: report(step, schedule.steps, note),
        )
        out.parent.mkdir(exist_ok=True)
        export(net, out)

    def live_copies(self, number: int, report: Report) -> None:
        rng, nets = np.random.default_rng(self.seed), self.nets_of(number)
        for done, (name, size) in enumerate(_LIVE_COPIES.items(), 1):
            draw = self._batches(name, number)
            typical = (draw(rng, size) for _ in range(max(2, round(40 * self.share))))
            quantise(nets / f"{name}.onnx", nets / f"{name}-live.onnx", typical)
            report(done, len(_LIVE_COPIES), "")

    def thresholds(self, number: int, report: Report) -> None:
        scenes = []
        for store in STORES:
            self._render(store, _HELD_OUT_SHARDS, report, held_out=True)
            scenes += load_scenes(self.work / "scenes" / f"held-{store}")
        photos = load_photos(self.photos, holding_out=True)
        total = 3 * len(photos) + len(scenes)
        set_thresholds(photos, scenes, self.nets_of(number), lambda done: report(done, total, ""))

    def _render(self, store: str, shards: int, report: Report, *, held_out: bool) -> None:
        folder = self.work / "scenes" / (f"held-{store}" if held_out else store)
        grounds, numerals = ground_photos(self.photos, holding_out=held_out), store == "numerals"
        stage = partial(any_stage, photos=grounds, numerals=numerals, held_out=held_out)
        size = math.ceil(SHARD_SCENES * self.share)
        for shard in range(shards):
            render_shard(folder, (self.seed, numerals, held_out), shard, stage, size)
            report(shard + 1, shards, "")

    def _scenes(self, store: str, number: int) -> list[Scene]:
        return load_scenes(self.work / "scenes" / store, ROUNDS[number - 1].shards)

    def _batches(self, name: str, number: int) -> Callable[[Rng, int], dict[str, Array]]:
        pips, numerals = (self._scenes(store, number) for store in STORES)
        files = [self.work / f"mined-{n}.json" for n in range(number + 1)]
        mined = load_mined(load_photos(self.photos), pips, [f for f in files if f.exists()])
        return batches(name, pips, numerals, mined)


def batches(
    name: str, pips: Sequence[Scene], numerals: Sequence[Scene], mined: Mined
) -> Callable[[Rng, int], dict[str, Array]]:
    """What draws one net's batches, from the two kinds of scene and the mined photos."""
    if name == "finder":
        return FinderData([*pips, *numerals[: len(pips) // 4]], mined.photos, mined.false).batch
    if name == "reader":
        return ReaderData([*pips, *numerals], mined.photos, mined.false, mined.hard).batch
    if name == "shapes":
        return ShapeData([*pips, *numerals], mined.photos, mined.false).batch
    return NumeralData(numerals, mined.photos).batch
