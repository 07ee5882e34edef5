"""The config beside the nets: what their classes are called, and every threshold on their word."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

SHIPPED = Path(__file__).parent
FILE = "config.json"


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Chances run from 0 to 1, distances are in a die's edges, and leans are sines of angles."""

    # Fitted by `training.thresholds`, on pictures that no net trained on.
    pip_belief: Sequence[float]  # The intercept and weights of `belief.pip_evidence`, in log odds.
    other_belief: Sequence[float]  # Those of `belief.other_evidence`,
    company_belief: Sequence[float]  # and of `belief.in_company`, which give the final chance.
    pip_temperature: float  # Under 1, the chances of the values are sharpened.
    numeral_temperature: float
    sure_value: float  # Under this chance a pip die gets the doubt `value`,
    sure_numeral: float  # a numeral die gets `value`,
    sure_shape: float  # or `sides`;
    sure_die: float  # a pip die gets `maybe-not-a-die`,
    sure_other_die: float  # and so does any other.
    cocked: float  # A die that leans this far from the picture's "up" gets `cocked`.

    # Finding, and merging duplicates.
    faintest_find: float  # The least score of the finder's that the reader hears of.
    faintest_live_find: float
    strong_find: float  # From this score up, a find outlives the reader's first "no".
    same_find: float  # Two finds this close are one,
    same_candidate: float  # and so are two candidates, once centred,
    same_size: float  # if neither is this many times the other's size.
    inside_outline: float  # A candidate this surely inside a die's outline is a part of it.

    # Looking again.
    hopeless: float  # At this chance of no die, a weak find is dropped,
    unlikely: float  # and at this one, no find is centred afresh.
    settled: float  # A class this likely needs no further views,
    settled_live: float  # or this likely to the live reader, which is never as sure.
    off_centre: float  # A crop this far from its die is cut again: in a photo,
    off_centre_live: float  # in a live frame,
    off_centre_settled: float  # and in a live frame if the die is read all the same.
    plain_find: float  # A settled pip die that the finder scores so high needs no verifier,
    certain: float  # nor in a live frame does one with this chance of being a die,
    worth_verifying: float  # nor a thing with less than this.
    maybe_other: float  # From this chance of another kind of die, the shape net looks too.

    # Deciding.
    confirmed: float  # A value that the verifier finds this likely outweighs the count of pips,
    seconded: float  # if the reader gives it this chance too.
    plain_pips: float  # A near miss whose counted value is this clear is listed, with a doubt.
    maybe_die: float  # From this chance up, a thing that is left out raises `maybe-missed`.
    sure_find: float  # A pip die with a lower score is doubted: it is often a side face.
    cut_off: float  # A die this near the picture's edge gets `cut-off`.
    smallest_px: float  # A smaller die is doubted, and others like it may have been missed.
    maybe_top: float  # A numeral this likely to be the top one is read.
    maybe_shape: float  # A shape this likely is not ruled out.
    look_alike: float  # A 6 or 9, or a 1 or 7, is doubted if the other is this likely.
    illegible: float  # What may be no die gets no value under this confidence.
    lean_error: float  # How far the nets' leans usually are from the truth.
    lowest_camera: float  # Past this lean a picture gets `low-camera`,
    low_camera: float  # and past this one, if the reading suffered as well.
    same_colour: float  # The distance in RGB within which a logo's die is of a pip die's set,
    least_bare: float  # over the share of a face that even a large logo leaves bare.

    # The picture's quality. The second of each pair holds only if the reading suffered.
    dark: float  # Of 255, for the brightest parts of the dice.
    dim: float
    blurred: float  # The steepest steps between pixels, as a share of a die's contrast.
    soft: float


@cache
def _config(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / FILE).read_text(encoding="utf-8")))


def labels(net: str) -> tuple[str, ...]:
    """The names of a net's classes, in the order of its logits."""
    return tuple(_config(SHIPPED)["labels"][net])


def thresholds(folder: Path = SHIPPED) -> Thresholds:
    """Those that lie beside the nets in a folder."""
    return Thresholds(**_config(folder)["thresholds"])
