"""Runs the shipped nets."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from dicelens.errors import DicelensError
from dicelens.models.config import SHIPPED, thresholds

onnxruntime.disable_telemetry_events()  # For builds that ignore the setting in `__init__`.


class ModelError(DicelensError):
    """A net is missing from the installation, or damaged."""


class Net:
    """One ONNX net that takes a batch of RGB pictures, (n, height, width, 3). Thread-safe."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Idle threads would otherwise spin between frames, and take a core from a video call.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The arena keeps its high-water mark for good, and a pattern is kept for each input size.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = threads == 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                path.read_bytes(), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise ModelError(f"The net {path} cannot be loaded. Reinstall dicelens.") from error

    def __call__(
        self, pixels: NDArray[np.uint8], **more: NDArray[np.float32]
    ) -> list[NDArray[np.float32]]:
        return list(self._session.run(None, {"pixels": pixels, **more}))


class Nets:
    """The nets in one folder, each loaded when it is first needed, and their thresholds.

    For `live` frames the finder and the reader are smaller nets, in 8 bits.
    """

    def __init__(self, folder: Path, *, live: bool = False, threads: int = 1) -> None:
        limits = thresholds(folder)
        self.thresholds = replace(limits, settled=limits.settled_live) if live else limits
        self._folder, self._threads, self._copy = folder, threads, "-live" if live else ""

    @cached_property
    def finder(self) -> Net:
        return self._load(f"finder{self._copy}")

    @cached_property
    def reader(self) -> Net:
        return self._load(f"reader{self._copy}")

    @cached_property
    def full_reader(self) -> Net:
        return self._load("reader") if self._copy else self.reader

    @cached_property
    def verifier(self) -> Net:
        return self._load("verifier")

    @cached_property
    def shapes(self) -> Net:
        return self._load("shapes")

    @cached_property
    def numerals(self) -> Net:
        return self._load("numerals")

    def load_all(self) -> None:
        """Load them ahead of their use. A damaged one is reported only when it is needed."""
        with suppress(ModelError):
            _ = self.finder, self.reader, self.full_reader
            _ = self.verifier, self.shapes, self.numerals

    def _load(self, name: str) -> Net:
        return Net(self._folder / f"{name}.onnx", self._threads)


@cache
def shipped(*, live: bool) -> Nets:
    """The nets that come with dicelens. A still photo may take two cores."""
    return Nets(SHIPPED, live=live, threads=1 if live else min(2, os.cpu_count() or 1))
