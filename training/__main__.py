"""Rebuilds the shipped nets: `python -m training PHOTOS`. Run it again to resume."""

import shutil
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from dicelens.models.config import SHIPPED
from training.jobs import side_by_side
from training.photos import ground_photos
from training.recipe import NETS, ROUNDS, STORES, Run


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
            side_by_side(run, [("render", store, number) for store in STORES], progress)
            side_by_side(run, [("mine", number)], progress)
            for pair in (names[n : n + 2] for n in range(0, len(names), 2)):
                side_by_side(run, [("train", name, number) for name in pair], progress)
        side_by_side(run, [("thresholds", last), ("live_copies", last)], progress)
    shutil.copytree(run.nets_of(last), out, dirs_exist_ok=True)
    print(f"The nets and their thresholds are in {out}. Next: python -m training.colour")


if __name__ == "__main__":
    typer.run(main)
