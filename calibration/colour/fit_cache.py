"""Keeps each set's fitted classifier, so that reading with a set need not import scikit-learn.

The cache is disposable. It is keyed by the examples and by this package's code and models, so after
an upgrade the set is fitted again from its examples, once.
"""

import hashlib
import io
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from dicelens.calibration.colour.classifier import Classifier, fit
from dicelens.calibration.sets.model import DiceSet, DiceSetError
from dicelens.files import WriteError, write_atomically
from dicelens.home import data_home


@lru_cache(maxsize=8)
def classifier_for(dice_set: DiceSet) -> Classifier:
    """The set's classifier, from the cache or else freshly fitted."""
    if not dice_set.examples:
        raise DiceSetError(f'The dice set "{dice_set.name}" has no examples. Teach it some first.')
    examples = repr([(example.name, example.appearance) for example in dice_set.examples])
    key = hashlib.sha256(_release() + examples.encode()).hexdigest()
    path = (
        data_home() / "cache" / f"set-{hashlib.sha256(dice_set.name.encode()).hexdigest()[:16]}.npz"
    )
    # Whatever is wrong with a cached file, fitting again mends it.
    with suppress(Exception), np.load(io.BytesIO(path.read_bytes())) as kept:
        if kept["key"] == key:
            return Classifier(kept["labels"], kept["means"], kept["whiteners"])
    fitted = fit(dice_set.examples)
    file = io.BytesIO()
    np.savez(file, key=key, labels=fitted.labels, means=fitted.means, whiteners=fitted.whiteners)
    with suppress(WriteError):
        write_atomically(path, file.getvalue())
    return fitted


@cache
def _release() -> bytes:
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.glob("fitted/*")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
