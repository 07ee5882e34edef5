"""Fits the models in calibration/colour/fitted/ again, in place. It takes about three minutes."""

import argparse
from pathlib import Path

import numpy as np
from rich.progress import track

from training.colour import measured
from training.colour.fitting import fit_perceptrons
from training.colour.simulated import joined, simulate
from training.colour.variation import fit_spreads

_SIMULATED, _BATCH = 300_000, 2000
_RENDERED_SETS = 8


def main() -> None:
    """Measure, simulate, fit and store."""
    parser = argparse.ArgumentParser(prog="python -m training.colour", description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="folders of labelled training photos")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)

    print("Measuring the photos")
    real = [source for folder in options.photos for source in measured.photographed(folder)]
    pipped = [source for source in real if any(source.kinds)]
    if not pipped:
        parser.error("no labels.json in those folders gives the colours of pip dice")
    parts = [measured.balanced(rng, source.samples) for source in real]
    parts += [simulate(rng, _BATCH) for _ in track(range(0, _SIMULATED, _BATCH), "Simulating")]
    print("Fitting the light and the default names")
    fit_perceptrons(joined(parts), options.seed)

    renders = [measured.rendered(rng) for _ in track(range(_RENDERED_SETS), "Rendering sets")]
    # The largest source has the near twins, and the others have the changes of room and lamp.
    largest, *others = sorted(pipped, key=lambda source: -len(source.kinds))
    fit_spreads(rng, [[largest], [largest], others or [largest], renders])


if __name__ == "__main__":
    main()
