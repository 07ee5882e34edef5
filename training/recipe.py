"""The rounds that make the shipped nets, as jobs that skip whatever is already done."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from dicelens.models.config import SHIPPED
from training import losses, nets
from training.export import export, restore
from training.fitting import DEVICE, Course, Learner
from training.harvests import Harvests
from training.mining import load_mined, mine_photos
from training.mobilenet import load_pretrained
from training.photos import ground_photos, load_photos
from training.quantise import quantise
from training.render.scene import render
from training.render.staging import any_stage
from training.replay import Replay
from training.thresholds import nets_in, set_thresholds

Harvest = dict[str, losses.Batch]
Report = Callable[[int, int, str], None]  # Steps done, steps in all, and a note.
COURSES = {
    "finder": Course(nets.Finder, losses.finder_loss, "finder", 64, 2e-3),
    "finder-live": Course(nets.LiveFinder, losses.finder_loss, "finder", 96, 3e-3),
    "reader": Course(nets.Reader, losses.reader_loss, "reader", 512, 2e-3),
    "reader-live": Course(nets.LiveReader, losses.reader_loss, "reader", 512, 3e-3),
    "verifier": Course(nets.Verifier, losses.verifier_loss, "reader", 192, 5e-4, pretrained=True),
    "shapes": Course(nets.ShapeNet, losses.shape_loss, "shapes", 448, 2.5e-3),
    "numerals": Course(nets.NumeralNet, losses.numeral_loss, "numerals", 768, 2.5e-3),
}
ROUNDS = (1200, 2000)  # In harvests. Each round starts from the last one's nets.
_LEAST_STEPS = 6  # For each harvest. A GPU takes more while it waits for the next.
_HARVESTS_HELD = 200
_SAVE_EVERY = 50  # Harvests.
_HELD_OUT_SCENES = 500  # Of each kind.


@dataclass(frozen=True, slots=True)
class Run:
    """One training run, kept in the folder `work`. Rounds count from 1.

    With `from_shipped`, the last round starts from the shipped nets and the others are left out.
    `share` is that of the usual work. A round that would outlast `minutes` is brought to its end.
    """

    photos: Sequence[Path]
    work: Path
    seed: int = 0
    from_shipped: bool = False
    share: float = 1.0
    minutes: float = math.inf

    def nets_of(self, number: int) -> Path:
        """The folder of a round's exported nets."""
        skipped = self.from_shipped and number < len(ROUNDS)
        return SHIPPED if skipped else self.work / f"round-{number}"

    def mine(self, number: int, report: Report) -> None:
        out = self.work / f"mined-{number}.json"
        if number > 1 and not out.exists():
            photos, last = load_photos(self.photos), nets_in(self.nets_of(number - 1))
            mine_photos(photos, last, out, lambda done: report(done, len(photos), ""))

    def train(self, number: int, report: Report) -> None:
        """All nets learn side by side, while the other cores render and cut their samples."""
        total, started = math.ceil(ROUNDS[number - 1] * self.share**0.67), time.monotonic()
        checkpoint = self._checkpoint(number)
        fresh: tuple[int, dict[str, losses.Batch]] = (0, {})
        done, states = torch.load(checkpoint) if checkpoint.exists() else fresh
        torch.manual_seed(self.seed)
        torch.backends.cudnn.benchmark = True
        replays = {
            course.samples: Replay(self._scaled(_HARVESTS_HELD)) for course in COURSES.values()
        }
        learners = {}
        for name, course in COURSES.items():
            net = self._starting_net(name, number)
            net.load_state_dict(states.get(name, net.state_dict()))
            draw = partial(replays[course.samples].draw, self._scaled(course.batch))
            learners[name] = Learner(net, course, draw)
        cores, first = max(1, (os.cpu_count() or 1) - 1), done
        cv2.setNumThreads(1)  # A forked worker hangs if it has to end threads that it never got.
        harvests = DataLoader(
            self._harvests(number), None, sampler=range(done, total), num_workers=cores,
            worker_init_fn=_on_one_thread,
        )  # fmt: skip
        for done, (harvest, next_is_ready) in enumerate(_ahead(harvests), first + 1):
            _add(harvest, replays)
            hurried = first + (total - first) * (time.monotonic() - started) / 60 / self.minutes
            # The rate holds for a third of a round, and then falls to nothing.
            share = min(1, max(0, 1.5 * (1 - max(done, hurried) / (total + 1))))
            _take_steps(learners, share, _LEAST_STEPS)
            while not next_is_ready():
                _take_steps(learners, share, 2)
            report(done, total, _note(learners))
            if hurried >= total:
                break
            if done % _SAVE_EVERY == 0:
                _save(checkpoint, done, learners)
        _save(checkpoint, total, learners)

    def export(self, number: int, report: Report) -> None:
        folder, (_, states) = self.nets_of(number), torch.load(self._checkpoint(number))
        folder.mkdir(exist_ok=True)
        harvests = self._harvests(number)
        typical = [harvests[n] for n in range(math.ceil(3 * self.share))]
        for done, (name, course) in enumerate(COURSES.items(), 1):
            net, path = course.net(), folder / f"{name}.onnx"
            net.load_state_dict(states[name])
            export(net, path)
            if name.endswith("-live"):
                quantise(path, (harvest[course.samples] for harvest in typical))
            report(done, len(COURSES), "")

    def thresholds(self, number: int, report: Report) -> None:
        rng = np.random.default_rng((self.seed, 0))
        grounds = ground_photos(self.photos, holding_out=True)
        count = 2 * math.ceil(_HELD_OUT_SCENES * self.share**0.67)
        stages = (any_stage(rng, grounds, numerals=n % 2 > 0, held_out=True) for n in range(count))
        photos, folder = load_photos(self.photos, holding_out=True), self.nets_of(number)
        total = 3 * len(photos) + count
        set_thresholds(photos, map(render, stages), folder, lambda done: report(done, total, ""))

    def _starting_net(self, name: str, number: int) -> nn.Module:
        """The 8-bit live nets cannot be restored, so a run from the shipped ones trains new."""
        net = COURSES[name].net()
        if (last := self._checkpoint(number - 1)).exists():
            net.load_state_dict(torch.load(last)[1][name])
        elif self.from_shipped and not name.endswith("-live"):
            restore(net, SHIPPED / f"{name}.onnx")
        elif isinstance(net, nets.Verifier):
            load_pretrained(net.backbone)
        return net

    def _harvests(self, number: int) -> Harvests:
        files = [self.work / f"mined-{n}.json" for n in range(number + 1)]
        mined = load_mined(load_photos(self.photos), [file for file in files if file.exists()])
        last = self.nets_of(number - 1) if number > 1 else None
        if last:
            nets_in(last)
        seed = (self.seed, number)
        return Harvests(ground_photos(self.photos), mined, last, seed, self.share**0.33)

    def _scaled(self, count: int) -> int:
        """A smaller share takes fewer harvests, and by its cube root, smaller ones and batches."""
        return max(2, round(count * self.share**0.33))

    def _checkpoint(self, number: int) -> Path:
        return self.work / f"round-{number}.pt"


def _on_one_thread(_worker: int) -> None:
    cv2.setNumThreads(1)


def _ahead(harvests: Iterable[Harvest]) -> Iterator[tuple[Harvest, Callable[[], bool]]]:
    """Each harvest, and a way to ask whether the next has come."""
    fetch = partial(next, iter(harvests), None)
    with ThreadPoolExecutor(1) as fetcher:
        upcoming = fetcher.submit(fetch)
        while harvest := upcoming.result():
            upcoming = fetcher.submit(fetch)
            yield harvest, upcoming.done


def _take_steps(learners: dict[str, Learner], share: float, count: int) -> None:
    for learner in [*learners.values()] * count:
        learner.step(share)
    _wait_for_steps()


def _wait_for_steps() -> None:
    if DEVICE == "cuda":
        torch.cuda.synchronize()


def _add(harvest: Harvest, replays: dict[str, Replay]) -> None:
    """Between steps, so that no net draws half of an old sample and half of a new one."""
    for kind, samples in harvest.items():
        replays[kind].add(samples)
    _wait_for_steps()


def _note(learners: dict[str, Learner]) -> str:
    return " ".join(f"{sum(one.losses.values()):.2f}" for one in learners.values())


def _save(checkpoint: Path, done: int, learners: dict[str, Learner]) -> None:
    states = {
        name: {key: value.cpu() for key, value in learner.net.state_dict().items()}
        for name, learner in learners.items()
    }
    torch.save((done, states), checkpoint.with_suffix(".partial"))
    checkpoint.with_suffix(".partial").replace(checkpoint)
