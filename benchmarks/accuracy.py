"""Accuracy on any folder of labelled photos, beside the blob baseline.

python -m benchmarks.accuracy sample_images --failures failures
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import cast

import cv2
from rich import box
from rich.progress import track
from rich.table import Table

from benchmarks.scoring import (
    Verdict,
    colour_figures,
    figures,
    judge,
    numeral_figures,
    numeral_pairs,
)
from dicelens.cli.output import console
from dicelens.files import write_atomically
from dicelens.table.photos import look
from dicelens.vision.draw.annotate import Mark, draw_dice
from dicelens.vision.io.photo import encode_jpeg, open_photo
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, Reading, Spot
from training.labels import Truth, labelled_photos

DEGRADED_SIDE = 1024
DEGRADED_QUALITY = 70


def main(args: Sequence[str] | None = None) -> None:
    """Score the folder and print the failures, the figures and the colours."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds labels.json files, at any depth")
    parser.add_argument("--fast", action="store_true", help="read as `dicelens read --fast` does")
    parser.add_argument(
        "--degraded",
        action="store_true",
        help=f"read mirrored copies of {DEGRADED_SIDE} pixels at JPEG quality {DEGRADED_QUALITY}",
    )
    parser.add_argument("--failures", type=Path, help="draw every faulty reading into this folder")
    parser.add_argument("--tier", help="score only this tier, such as ordinary or hard")
    parser.add_argument("--only", choices=("dicelens", "baseline"), help="run only one reader")
    options = parser.parse_args(args)

    truths = [t for t in labelled_photos(options.folder) if options.tier in (None, t.tier)]
    if not truths:
        parser.error(f"no labels.json under {options.folder} lists such a photo")
    readers = _readers(options.only, options.fast)
    verdicts: dict[str, list[Verdict]] = {name: [] for name in readers}
    watched = console(stderr=True)
    for truth in track(truths, "Reading", console=watched, disable=not watched.is_terminal):
        image_rgb = open_photo(truth.path)
        if options.degraded:
            image_rgb, truth = degrade(image_rgb, truth)
        for name, reader in readers.items():
            verdicts[name].append(judge(truth, reader(image_rgb)))
        if options.failures and "dicelens" in readers:
            _draw_failure(image_rgb, verdicts["dicelens"][-1], options.folder, options.failures)
    _report(verdicts, options.folder)


def degrade(image_rgb: Pixels, truth: Truth) -> tuple[Pixels, Truth]:
    """The photo as a chat program passes on a selfie camera's picture, with its labels."""
    scale = min(1, DEGRADED_SIDE / max(image_rgb.shape))
    small = cv2.resize(cv2.flip(image_rgb, 1), None, None, scale, scale, cv2.INTER_AREA)
    copy = open_photo(encode_jpeg(cast(Pixels, small), DEGRADED_QUALITY))
    return copy, truth.as_seen(copy.shape[1], copy.shape[0], mirrored=True)


def _readers(only: str | None, fast: bool) -> dict[str, Callable[[Pixels], Reading]]:
    readers: dict[str, Callable[[Pixels], Reading]] = {}
    if only != "baseline":
        readers["dicelens"] = lambda image_rgb: look(image_rgb, fast=fast).reading
    if only != "dicelens":
        from benchmarks.baseline import read_blobs

        readers["baseline"] = read_blobs
    return readers


def _kind_of_fault(verdict: Verdict) -> str | None:
    if not verdict.exact:
        return "silent" if verdict.silent else "inexact"
    return "colour" if verdict.miscoloured else None


def _draw_failure(image_rgb: Pixels, verdict: Verdict, source: Path, folder: Path) -> None:
    """Only the faults are marked, under a name that sorts by tier and by kind."""
    if (kind := _kind_of_fault(verdict)) is None:
        return

    def mark(die: Die, fault: str) -> Mark:
        label = f"{fault} {' '.join(die.doubts)}"
        return Mark(Spot(die.x, die.y, die.size), str(die.value), label, doubted=True)

    marks = [
        *(mark(die, f"is {true.value}") for die, true in verdict.misread),
        *(mark(die, "ghost") for die in verdict.ghosts),
        *(mark(die, f"not {die.colour}: {true.colour}") for die, true in verdict.miscoloured),
        *(Mark(true.spot, str(true.value), "missed", doubted=True) for true in verdict.missed),
        *(Mark(other, "?", "other") for other in verdict.reading.others),
    ]
    name = "-".join((verdict.truth.tier, kind, *verdict.truth.path.relative_to(source).parts))
    write_atomically((folder / name).with_suffix(".jpg"), encode_jpeg(draw_dice(image_rgb, marks)))


def _report(verdicts: Mapping[str, Sequence[Verdict]], source: Path) -> None:
    ours = verdicts.get("dicelens", ())
    for verdict in ours:
        if not verdict.exact:
            print(
                f"{_kind_of_fault(verdict):7} {verdict.truth.tier:8}",
                f"{verdict.truth.path.relative_to(source)}: {len(verdict.misread)} misread,",
                f"{len(verdict.missed)} missed, {len(verdict.ghosts)} ghosts",
            )
    for reader, judged in verdicts.items():
        groups: dict[tuple[bool, str], list[Verdict]] = defaultdict(list)
        for verdict in judged:
            groups[False, f"{verdict.truth.tier} {verdict.truth.path.parent.name}"].append(verdict)
            groups[True, f"{verdict.truth.tier}, all"].append(verdict)
        print_table(reader, {name: figures(groups[total, name]) for total, name in sorted(groups)})

    shapes = defaultdict(list)
    for verdict in ours:
        for pair in numeral_pairs(verdict):
            for shape in (f"d{pair[1].sides}", "in all"):
                shapes[f"{verdict.truth.tier} {shape}"].append(pair)
    if shapes:
        print_table("numeral dice", {row: numeral_figures(shapes[row]) for row in sorted(shapes)})

    ordinary = [verdict for verdict in ours if verdict.truth.tier == "ordinary"]
    colours = defaultdict(list)
    for verdict in ordinary:
        for die, true in verdict.pairs:
            if true.colour is not None:
                for group in (
                    (0, true.colour),
                    (1, f"in {verdict.truth.path.parent.name}"),
                    (2, "all"),
                ):
                    colours[group].append((die, true))
    if colours:
        rows = {group[1]: colour_figures(colours[group]) for group in sorted(colours)}
        print_table("ordinary colours", rows)


def print_table(title: str, rows: Mapping[str, Mapping[str, str]]) -> None:
    """Print named rows of figures as a Markdown table."""
    table = Table(title, box=box.MARKDOWN)
    for heading in next(iter(rows.values())):
        table.add_column(heading, justify="right")
    for name, row in rows.items():
        table.add_row(name, *row.values())
    out = console()
    out.width = 120  # a narrow terminal must not cut figures short
    out.print(table)


if __name__ == "__main__":
    main()
