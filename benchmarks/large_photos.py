"""What large photos and long batches cost `dicelens read`, as ratios within one run.

python -m benchmarks.large_photos
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.bars import report
from benchmarks.commands import run

SAMPLE = Path(__file__).parent.parent / "sample_images" / "blast-of-flame.jpg"
SMALL_DICE = "12mp-p3-turned-small-dice.jpg"
MOST_MEGABYTES = 500
MOST_GROWTH = 1.05  # allocators wander by a few per cent with no leak
MOST_SECONDS = 0.5


def main() -> int:
    """Print each figure beside its bar; the status is 1 if one is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photo", type=Path, default=SAMPLE, help="the photo to enlarge and copy")
    parser.add_argument("--batch", type=int, default=1000, help="compared with a tenth as many")
    options = parser.parse_args()

    # A child's peak memory starts from its parent's, so pictures are handled only in a worker.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as worker:
        folder = Path(scratch)
        worker.submit(_make_photos, options.photo, folder, options.batch).result()
        met = []
        for name in ("50mp.jpg", "50mp-progressive.jpg"):
            peak = _peak_megabytes(folder / name, "--draw", folder / "drawn")
            met.append(report(f"{name}: peak memory, MB", peak, MOST_MEGABYTES))
        few, many = (_peak_megabytes(folder / name) for name in ("few", "many"))
        title = f"{options.batch} photos ({many:.0f} MB) over {options.batch // 10} ({few:.0f} MB)"
        met.append(report(title, many / few, MOST_GROWTH))
        for name in ("12mp.jpg", "12mp-p3-turned.jpg", SMALL_DICE):
            decoding, reading = worker.submit(_seconds, folder / name).result()
            title = f"{name}: a read takes {reading / decoding:.1f} bare decodes; seconds of CPU"
            if name == SMALL_DICE:  # read twice, which is not held to the bar
                print(f"{title}: {reading:.3g}")
            else:
                met.append(report(title, reading, MOST_SECONDS))
    return 0 if all(met) else 1


def _make_photos(source: Path, folder: Path, batch: int) -> None:
    from PIL import ExifTags, Image

    from benchmarks.display_p3 import display_p3_profile
    from dicelens.vision.io.photo import open_photo

    image = Image.fromarray(open_photo(source))

    def enlarged(megapixels: int) -> Image.Image:
        scale = (megapixels * 1e6 / (image.width * image.height)) ** 0.5
        return image.resize((round(image.width * scale), round(image.height * scale)))

    huge, usual = enlarged(50), enlarged(12)
    huge.save(folder / "50mp.jpg", quality=92)
    huge.save(folder / "50mp-progressive.jpg", quality=92, progressive=True)
    usual.save(folder / "12mp.jpg", quality=92)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    far = Image.new("RGB", usual.size, image.getpixel((0, 0)))
    far.paste(image.reduce(3))
    for name, picture in (("12mp-p3-turned.jpg", usual), (SMALL_DICE, far)):
        picture.transpose(Image.Transpose.ROTATE_90).save(
            folder / name, quality=92, exif=exif, icc_profile=display_p3_profile()
        )
    # Ten sizes in turn, since a runtime may keep buffers for each shape that it meets.
    for step in range(10):
        image.crop((0, 0, image.width - 16 * step, image.height)).save(folder / f"{step}.jpg")
    for name, count in (("few", batch // 10), ("many", batch)):
        (folder / name).mkdir()
        for index in range(count):
            (folder / name / f"{index}.jpg").hardlink_to(folder / f"{index % 10}.jpg")


def _peak_megabytes(*arguments: object) -> float:
    return run("read", "--json", *arguments).megabytes


def _seconds(photo: Path) -> tuple[float, float]:
    """The best of five, in CPU time: OpenCV's decoding alone, and the whole read."""
    import cv2

    from dicelens import read

    def best(work: Callable[[], object]) -> float:
        times = []
        for _ in range(5):
            started = time.process_time()
            work()
            times.append(time.process_time() - started)
        return min(times)

    decode = partial(cv2.imread, str(photo), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    return best(decode), best(partial(read, photo))


if __name__ == "__main__":
    sys.exit(main())
