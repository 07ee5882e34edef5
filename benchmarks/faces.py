"""How well a set reads the faces that it was taught, and whether it takes others for them."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy import print_table
from benchmarks.scoring import judge
from dicelens.calibration.faces.learning import Claim, faces_to_learn
from dicelens.calibration.faces.recognition import READ_BY_FACE, read_faces
from dicelens.calibration.sets.model import TaughtFace
from dicelens.table.photos import look
from dicelens.vision.types import DieDoubt
from training.labels import labelled_photos


def main(args: Sequence[str] | None = None) -> int:
    """Print the figures for each subfolder, and return 1 if a taught face gave a wrong value."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled photos, in it or below it")
    parser.add_argument("teach", type=Path, nargs="+", help="those among them to teach from")
    options = parser.parse_args(args)
    truths = {truth.path.resolve(): truth for truth in labelled_photos(options.folder)}
    faces: tuple[TaughtFace, ...] = ()
    for path in options.teach:
        if (truth := truths.pop(path.resolve(), None)) is None:
            parser.error(f"no labels.json in {options.folder} lists {path}")
        pairs = judge(truth, look(path).reading).pairs
        claims = {n: Claim(true.value) for n, (_, true) in enumerate(pairs, start=1) if true.value}
        faces += tuple(faces_to_learn([die for die, _ in pairs], claims, faces, lambda _: False))
    rows: dict[str, Counter[str]] = {}
    for truth in truths.values():
        reading = read_faces(look(truth.path).reading, faces)
        verdict = judge(truth, reading)
        right = [die for die, true in verdict.pairs if die.value == true.value]
        by_face = [die for die in reading.all_dice if READ_BY_FACE in die.overruled_by]
        rows.setdefault(truth.path.parent.name, Counter()).update(
            {
                "dice": len(reading.all_dice),
                "value doubted": sum(DieDoubt.VALUE in die.doubts for die in reading.all_dice),
                "read by a face": len(by_face),
                "wrongly": sum(die not in right for die in by_face),
            }
        )
    figures = {name: {key: str(n) for key, n in row.items()} for name, row in rows.items()}
    print_table(f"{len(faces)} faces taught", figures)
    return int(any(row["wrongly"] for row in rows.values()))


if __name__ == "__main__":
    raise SystemExit(main())
