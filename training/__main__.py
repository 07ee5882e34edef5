"""Rebuilds the shipped nets: `python -m training PHOTOS`. Run it again to resume."""

import multiprocessing
import shutil
from collections.abc import Sequence
from multiprocessing.queues import Queue
from pathlib import Path
from queue import Empty
from typing import Annotated

import cv2
import torch
import typer
from rich.progress import MofNCompleteColumn, Progress, TaskID, TextColumn

from dicelens.models.config import SHIPPED
from training.photos import ground_photos
from training.recipe import NETS, ROUNDS, STORES, Run

Job = tuple[str | int, ...]  # A method of Run and its arguments, of which the last is the round.


def _work(run: Run, job: Job, news: "Queue[tuple[Job, int, int, str]]") -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    getattr(run, str(job[0]))(
        *job[1:], lambda done, total, note: news.put((job, done, total, note))
    )


def _side_by_side(run: Run, jobs: Sequence[Job], progress: Progress) -> None:
    """A process and a core for each job: two small nets train faster apart than on two threads."""
    context = multiprocessing.get_context("spawn")
    news: Queue[tuple[Job, int, int, str]] = context.Queue()
    workers = [context.Process(target=_work, args=(run, job, news), daemon=True) for job in jobs]
    bars: dict[Job, TaskID] = {}
    for worker in workers:
        worker.start()
    while any(worker.is_alive() for worker in workers) or not news.empty():
        try:
            job, done, total, note = news.get(timeout=0.5)
        except Empty:
            continue
        if job not in bars:
            bars[job] = progress.add_task(
                f"round {job[-1]}: {' '.join(map(str, job[:-1]))}", note=""
            )
        progress.update(bars[job], completed=done, total=total, note=note)
    if any(worker.exitcode for worker in workers):
        raise SystemExit("A job failed, as shown above. Mend that and run again to resume.")


def main(
    photos: Annotated[list[Path], typer.Argument(help="Real photos: see docs/training.md.")],
    work: Annotated[Path, typer.Option(help="Where scenes and checkpoints go.")] = Path("runs"),
    out: Annotated[Path, typer.Option(help="Where the finished nets go.")] = SHIPPED,
    seed: int = 0,
    from_shipped: Annotated[
        bool, typer.Option(help="One round, on from the shipped nets.")
    ] = False,
    share: Annotated[float, typer.Option(min=1e-4, help="Of the usual steps and scenes.")] = 1.0,
) -> None:
    """Render, mine, train, export and set thresholds. Finished steps are not repeated."""
    if not ground_photos(photos) or not any(any(f.glob("*/labels.json")) for f in photos):
        raise typer.BadParameter("The photos need a no-dice folder and a folder with labels.json.")
    run, last, names = Run(photos, work, seed, from_shipped, share), len(ROUNDS), list(NETS)
    columns = (
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[note]}"),
    )
    with Progress(*columns) as progress:
        for number in range(last if from_shipped else 1, last + 1):
            _side_by_side(run, [("render", store, number) for store in STORES], progress)
            _side_by_side(run, [("mine", number)], progress)
            for pair in (names[n : n + 2] for n in range(0, len(names), 2)):
                _side_by_side(run, [("train", name, number) for name in pair], progress)
        _side_by_side(run, [("thresholds", last), ("live_copies", last)], progress)
    shutil.copytree(run.nets_of(last), out, dirs_exist_ok=True)
    print(f"The nets and their thresholds are in {out}. Next: python -m training.colour")


if __name__ == "__main__":
    typer.run(main)
