"""Runs a recipe's jobs in processes of their own, which cannot import from a `__main__`."""

import multiprocessing
from collections.abc import Sequence
from multiprocessing.queues import Queue
from queue import Empty

import cv2
import torch
from rich.progress import Progress, TaskID

from training.recipe import Run

Job = tuple[str | int, ...]  # A method of Run and its arguments, of which the last is the round.


def _work(run: Run, job: Job, news: "Queue[tuple[Job, int, int, str]]") -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    getattr(run, str(job[0]))(
        *job[1:], lambda done, total, note: news.put((job, done, total, note))
    )


def side_by_side(run: Run, jobs: Sequence[Job], progress: Progress) -> None:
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
