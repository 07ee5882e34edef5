"""HDR video (HLG and PQ, by ITU-R BT.2100) in the colours of ordinary video (SDR, BT.709)."""

import re
from collections.abc import Callable
from functools import cache, partial, reduce
from pathlib import Path

import cv2
import numpy as np

from dicelens.vision.pixels import Floats, Pixels

# From light to signal, both from 0 to 1.
Curve = Callable[[np.ndarray], np.ndarray]

# Light is counted from HDR's reference white (BT.2408), which stands for SDR's white.
HLG_WHITE_SIGNAL = 0.75
PQ_WHITE_NITS = 203
# An HLG display shows a scene's luminance to this power, and an SDR one its signal to that one.
HLG_GAMMA, SDR_GAMMA = 1.2, 2.4
# From this version on (FFmpeg 8, OpenCV 4.13), frames come as an HDR display would show them.
CONVERTING_SWSCALE = 9

_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_LUMA_BT601, _LUMA_BT2020 = (0.299, 0.587, 0.114), (0.2627, 0.678, 0.0593)
_LEVELS = np.linspace(0, 1, 256)
_NEARLY_BLACK = 1e-6


def sdr_converter(video: Path) -> Callable[[Pixels], Pixels] | None:
    """What mends the RGB pictures that OpenCV's FFmpeg makes of this file, if it is HDR."""
    transfer = _transfer(video)
    if "HLG" in transfer:
        return partial(_from_shown, _sdr_camera) if _opencv_converts() else _from_hlg
    if "PQ" in transfer:
        return partial(_from_shown, np.sqrt) if _opencv_converts() else _from_pq
    return None


def _transfer(video: Path) -> str:
    """The names of the transfer function. A phone may give an SDR one too, for old players."""
    try:
        from pymediainfo import MediaInfo
    except ImportError:  # It has no wheel for Windows on ARM.
        return ""
    with video.open("rb") as file:
        tracks = MediaInfo.parse(file, parse_speed=0).video_tracks
    return " ".join(
        f"{track.transfer_characteristics} {track.transfer_characteristics_original}"
        for track in tracks[:1]
    )


@cache
def _opencv_converts() -> bool:
    version = re.search(r"swscale: +YES \((\d+)", cv2.getBuildInformation())
    return version is not None and int(version[1]) >= CONVERTING_SWSCALE


def _from_hlg(image_rgb: Pixels) -> Pixels:
    """HLG records a scene's light, so this is what an SDR camera would have made of it."""
    scene = _look_up(_signal(image_rgb), _hlg_light(_LEVELS) / _hlg_light(HLG_WHITE_SIGNAL))
    return _encode(scene, _sdr_camera)


def _from_pq(image_rgb: Pixels) -> Pixels:
    """PQ records a display's light, so this makes an SDR display give the same."""
    shown = _look_up(_signal(image_rgb), _pq_nits(_LEVELS) / PQ_WHITE_NITS)
    return _encode(shown, lambda light: light ** (1 / SDR_GAMMA))


def _from_shown(curve: Curve, image_rgb: Pixels) -> Pixels:
    """From FFmpeg's own conversion, in which dark colours are pale: back to the scene, and anew.

    HLG takes an SDR camera's `curve`. PQ has lost less, and takes a milder one.
    """
    shown = cv2.transform(_look_up(image_rgb, _LEVELS**SDR_GAMMA), np.linalg.inv(_BT2020_TO_BT709))
    luminance = np.maximum(cv2.transform(shown, np.array([_LUMA_BT2020])), _NEARLY_BLACK)
    return _encode(shown * (luminance ** (1 / HLG_GAMMA - 1))[..., None], curve)


def _signal(image_rgb: Pixels) -> np.ndarray:
    """Older OpenCV takes all video out of YUV by BT.601's matrix, where HDR needs BT.2020's."""
    rematrix = np.linalg.inv(_rgb_to_yuv(*_LUMA_BT2020)) @ _rgb_to_yuv(*_LUMA_BT601)
    return cv2.transform(image_rgb, rematrix)


def _encode(light_bt2020: np.ndarray, curve: Curve) -> Pixels:
    light = np.maximum(cv2.transform(light_bt2020, _BT2020_TO_BT709), 0)
    # Dimming all three channels alike keeps the hue of what is brighter than white.
    light /= np.maximum(reduce(cv2.max, cv2.split(light)), 1)[..., None]
    # Square roots are quick, and spread eight bits evenly enough to look the curve up.
    roots = cv2.convertScaleAbs(np.sqrt(light), alpha=255)
    return np.asarray(cv2.LUT(roots, np.rint(255 * curve(_LEVELS**2)).astype(np.uint8)), np.uint8)


def _sdr_camera(light: np.ndarray) -> np.ndarray:
    return np.asarray(np.where(light < 0.018, 4.5 * light, 1.099 * light**0.45 - 0.099))


def _hlg_light(signal: np.ndarray | float) -> np.ndarray:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(np.less_equal(signal, 0.5), np.square(signal) / 3, bright)


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    root = signal ** (1 / 78.84375)
    share = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
    return np.asarray(10_000 * share ** (1 / 0.1593017578125))


def _rgb_to_yuv(red: float, green: float, blue: float) -> np.ndarray:
    luma, (only_red, _, only_blue) = np.array([red, green, blue]), np.eye(3)
    return np.array([luma, (only_blue - luma) / (1 - blue), (only_red - luma) / (1 - red)])


def _look_up(image: np.ndarray, table: np.ndarray) -> Floats:
    return np.asarray(cv2.LUT(image, table.astype(np.float32)), np.float32)
