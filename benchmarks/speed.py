"""What live reading costs, as ratios within one run.

python -m benchmarks.speed [--clip VIDEO] [--minutes 60]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.bars import report

SAMPLES = Path(__file__).parent.parent / "sample_images"
# Five, three, two and no dice.
QUARTERS = ("do-anything", "glasspunk-action", "blast-of-flame", "empty-table")
DECODE = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
MOST_OVER_BLOBS, MOST_OVER_IMPORTS, MOST_OVER_DECODING = 0.9, 1.75, 1.35
MOST_MEGABYTES = 300
MOST_GROWTH = 1.05  # Allocators wander by a few per cent with no leak.
FPS = 30
BYTES_PER_RSS = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True, slots=True)
class Cost:
    """Seconds of CPU on all threads, and seconds on the clock."""

    cpu_s: float
    wall_s: float


def main() -> int:
    """Print each figure beside its bar; the status is 1 if one is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help="a video of throws, to watch and to decode")
    parser.add_argument("--minutes", type=int, default=60, help="of frames for memory; 0 skips it")
    parser.add_argument("--rounds", type=int, default=5, help="of each pair; the best counts")
    options = parser.parse_args()
    python, dicelens = [sys.executable, "-c"], [sys.executable, "-m", "dicelens"]

    # A child's peak memory starts from its parent's, so pictures are handled only in workers.
    with tempfile.TemporaryDirectory() as scratch:
        # An installed package has its bytecode, which a checkout may lack.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(DICELENS_HOME=scratch, PYTHONPYCACHEPREFIX=scratch)
        frame = Path(scratch) / "ten-dice.jpg"
        with ProcessPoolExecutor(1) as worker:
            fast = worker.submit(_fast_and_blobs, frame, 6 * options.rounds).result()
        met = [
            _compare(f"a fast read of {case} over the blob baseline", *costs, bar)
            for case, costs, bar in fast
        ]
        ours = partial(_run, [*dicelens, "read", str(frame)])
        imports = partial(_run, [*python, "import cv2, onnxruntime, PIL.Image"])
        cold = _best_of(2 * options.rounds, ours, imports)
        met.append(_compare("a cold read over the imports", *cold, MOST_OVER_IMPORTS))
        if options.clip is None:
            print("Give --clip to measure watching and its memory.")
            return 0 if all(met) else 1
        ours = partial(_run, [*dicelens, "watch", str(options.clip), "--json"])
        decoding = partial(_run, [*python, DECODE, str(options.clip)])
        watching = _best_of(options.rounds, ours, decoding)
        met.append(_compare("watching over decoding", *watching, MOST_OVER_DECODING))
        if options.minutes:
            with ProcessPoolExecutor(1) as worker:
                throws, peaks = worker.submit(_long_watch, options.clip, options.minutes).result()
            early = peaks[len(peaks) // 10]
            title = f"{options.minutes} minutes, {throws} throws"
            met.append(report(f"{title}: peak memory, MB", peaks[-1], MOST_MEGABYTES))
            met.append(report("that peak over the first tenth's", peaks[-1] / early, MOST_GROWTH))
    return 0 if all(met) else 1


def _fast_and_blobs(frame: Path, rounds: int) -> list[tuple[str, tuple[Cost, Cost], float | None]]:
    """Write a 720p frame with ten dice, and time both readers on one thread. Each case's bar."""
    import cv2
    import numpy as np

    from benchmarks.baseline import read_blobs
    from dicelens import read
    from dicelens.vision.io.photo import encode_jpeg, open_photo
    from dicelens.vision.pixels import Pixels

    cv2.setNumThreads(1)
    tiles = [cv2.pyrDown(open_photo(SAMPLES / f"{name}.jpg"))[20:380] for name in QUARTERS]
    frame.write_bytes(encode_jpeg(np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])])))
    image_rgb = open_photo(frame)
    numerals = open_photo(SAMPLES / "set-of-seven.jpg")[40:760]
    pipped, others = len(read(image_rgb, fast=True).dice), len(read(numerals, fast=True).others)
    if (pipped, others) != (10, 7):
        raise SystemExit(f"The fast reads find {pipped} of ten dice and {others} of seven.")

    def costs(ours: Callable[[], object], blobs: Callable[[], object]) -> tuple[Cost, Cost]:
        return _best_of(rounds, partial(_call, ours), partial(_call, blobs))

    def on_pixels(pixels: Pixels) -> tuple[Cost, Cost]:
        return costs(lambda: read(pixels, fast=True), lambda: read_blobs(pixels))

    from_jpeg = costs(lambda: read(frame, fast=True), lambda: read_blobs(open_photo(frame)))
    return [
        ("ten pip dice", on_pixels(image_rgb), MOST_OVER_BLOBS),
        ("their JPEG", from_jpeg, MOST_OVER_BLOBS),
        ("seven numeral dice", on_pixels(numerals), None),
    ]


def _long_watch(clip: Path, minutes: int) -> tuple[int, list[float]]:
    """The throws seen, and the peak memory after each minute.

    Each minute is the clip, and then its last frame anew thirty times a second.
    """
    import resource
    from collections.abc import Generator
    from unittest.mock import patch

    from dicelens import watch
    from dicelens.table.camera import spare_cpu
    from dicelens.vision.sources.source import Frame
    from dicelens.vision.sources.video import VideoFile

    peaks: list[float] = []
    once = VideoFile.frames

    def again_and_again(video: VideoFile) -> Generator[Frame, None, None]:
        start_s = 0.0
        for minute in range(1, minutes + 1):
            for frame in once(video):
                yield (last := Frame(frame.image_bgr, start_s + frame.time_s))
            while (start_s := last.time_s + 1 / FPS) < 60 * minute:
                yield (last := Frame(last.image_bgr.copy(), start_s))
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_PER_RSS / 1e6)

    spare_cpu()
    with patch.object(VideoFile, "frames", again_and_again):
        return sum(1 for _ in watch(clip)), peaks


def _call(work: Callable[[], object]) -> Cost:
    cpu_s, wall_s = time.process_time(), time.perf_counter()
    work()
    return Cost(time.process_time() - cpu_s, time.perf_counter() - wall_s)


def _run(command: Sequence[str]) -> Cost:
    before, wall_s = os.times(), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return Cost(sum(after[2:4]) - sum(before[2:4]), time.perf_counter() - wall_s)


def _best_of(rounds: int, ours: Callable[[], Cost], other: Callable[[], Cost]) -> tuple[Cost, Cost]:
    """The least that each took. They take turns, so that a busy machine slows both alike."""
    runs = [(ours(), other()) for _ in range(rounds + 1)][1:]
    first, second = (
        Cost(min(cost.cpu_s for cost in costs), min(cost.wall_s for cost in costs))
        for costs in zip(*runs, strict=True)
    )
    return first, second


def _compare(title: str, ours: Cost, other: Cost, bar: float | None) -> bool:
    times = f"{1000 * ours.cpu_s:.0f} ms and {1000 * other.cpu_s:.0f} ms of CPU"
    clock = f"{ours.wall_s / other.wall_s:.2f} by the clock"
    return report(f"{title} ({times}; {clock})", ours.cpu_s / other.cpu_s, bar)


if __name__ == "__main__":
    sys.exit(main())
