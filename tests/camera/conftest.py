"""Machines other than this one."""

import cv2
import pytest

from dicelens.vision.sources import cameras, choosing
from tests.camera.webcams import Desk


@pytest.fixture
def desk(monkeypatch, tmp_path):
    """One webcam on Linux, which commands take for this machine's. It has a helper device too."""
    for number in (0, 1):
        (tmp_path / f"video{number}").touch()
    made = Desk(tmp_path)
    for module in (cameras, choosing):
        monkeypatch.setattr(module, "Machine", made.machine)
    return made


@pytest.fixture
def no_ffmpeg(monkeypatch):
    """An OpenCV whose only decoder is its own, for MJPEG in AVI."""
    real = cv2.VideoCapture

    def capture(address, backend, settings):
        return (
            real() if backend == cv2.CAP_FFMPEG else real(address, cv2.CAP_OPENCV_MJPEG, settings)
        )

    monkeypatch.setattr(cv2, "VideoCapture", capture)
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: False)
