"""Rebuilds the shipped nets: `python -m training PHOTOS`. Run it again to resume."""

import math
import shutil
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress, TaskID, TextColumn

from dicelens.models.config import SHIPPED
from training.photos import ground_photos
from training.recipe import ROUNDS, Run


def main(
    photos: Annotated[list[Path], typer.Argument(help="Real photos: see docs/training.md.")],
    work: Annotated[Path, typer.Option(help="Where the checkpoints go.")] = Path("runs"),
    out: Annotated[Path, typer.Option(help="Where the finished nets go.")] = SHIPPED,
    seed: int = 0,
    from_shipped: Annotated[
        bool, typer.Option(help="One round, on from the shipped nets.")
    ] = False,
    share: Annotated[float, typer.Option(min=1e-6, help="Of the usual work.")] = 1.0,
    minutes: Annotated[float, typer.Option(min=1, help="The most for a round.")] = math.inf,
) -> None:
    """Mine, train, export and set thresholds. Finished steps are not repeated."""
    if not ground_photos(photos) or not any(any(f.glob("*/labels.json")) for f in photos):
        raise typer.BadParameter("The photos need a no-dice folder and a folder with labels.json.")
    run, last = Run(photos, work, seed, from_shipped, share, minutes), len(ROUNDS)
    work.mkdir(parents=True, exist_ok=True)
    columns = (
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[note]}"),
    )
    with Progress(*columns) as progress:

        def show(bar: TaskID, done: int, total: int, note: str) -> None:
            progress.update(bar, completed=done, total=total, note=note, visible=True)

        for number in range(last if from_shipped else 1, last + 1):
            for job in (run.mine, run.train, run.export, *[run.thresholds] * (number == last)):
                bar = progress.add_task(f"round {number}: {job.__name__}", note="", visible=False)
                job(number, partial(show, bar))
    shutil.copytree(run.nets_of(last), out, dirs_exist_ok=True)
    print(f"The nets and their thresholds are in {out}. Next: python -m training.colour")


if __name__ == "__main__":
    typer.run(main)
