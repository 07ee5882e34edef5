"""The whole training command, on a few renders and for a few steps. It needs the `train` extra."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from dicelens.models.config import SHIPPED
from dicelens.models.runtime import Nets
from dicelens.vision.detect.detector import see
from dicelens.vision.io.photo import open_photo

pytest.importorskip("torch")
pytest.importorskip("onnx")

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "sample_images"


def test_a_tiny_run_goes_on_from_the_shipped_nets_to_new_ones_that_read(tmp_path):
    photos, out = tmp_path / "photos", tmp_path / "nets"
    shutil.copytree(SAMPLES, photos / "mine", ignore=shutil.ignore_patterns("[!lm]*.jpg"))
    (photos / "no-dice").mkdir()
    shutil.copy(SAMPLES / "empty-table.jpg", photos / "no-dice")
    options = ["--from-shipped", "--share", "0.0002", "--work", tmp_path / "work", "--out", out]
    subprocess.run([sys.executable, "-m", "training", photos, *options], cwd=ROOT, check=True)

    nets = sorted(path.name for path in SHIPPED.glob("*.onnx"))
    assert sorted(path.name for path in out.glob("*.onnx")) == nets
    assert all((out / name).read_bytes() != (SHIPPED / name).read_bytes() for name in nets)
    thresholds = json.loads((out / "config.json").read_bytes())["thresholds"]
    assert np.isfinite(np.hstack(list(thresholds.values()))).all()
    reading = see(open_photo(SAMPLES / "mixed-shapes.jpg"), nets=Nets(out))
    assert sorted(die.value for die in reading.all_dice) == [2, 3, 5, 6, 17]
