"""`dicelens doctor`: whether this machine is fit to play on, and what to do where it is not.

Each check imports what it needs, so that a library that will not load is one more finding.
"""

import platform
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from dicelens.cli.output import JsonFlag, Status, console, print_json, printable
from dicelens.errors import DicelensError
from dicelens.files import explain
from dicelens.home import data_home

if TYPE_CHECKING:
    from dicelens.vision.sources.cameras import Webcam

REINSTALL = "Install dicelens afresh, in a new virtual environment."
# By import name.
LIBRARIES = {
    "cv2": "OpenCV",
    "numpy": "NumPy",
    "onnxruntime": "ONNX Runtime",
    "PIL": "Pillow",
    "sklearn": "scikit-learn",
    "fastapi": "FastAPI",
}
LOW_DISK_MB = 100
# A webcam's first frames are dark, until its exposure has found the light.
WARM_UP_FRAMES = 20
# Three frames each of a sample image, in the codecs that phones and cameras write.
PROBES = {"H.264": "h264.mp4", "HEVC": "hevc.mp4"}
SAMPLE = "six-elements.jpg"
SLOW_READ_S = 3.0


class Health(StrEnum):
    """A warning limits what can be played. A fault is something broken."""

    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True, slots=True)
class Finding:
    """What a check found: in words, and in `details` for programs."""

    health: Health
    summary: str
    remedy: str | None = None
    details: dict[str, Any] = field(default_factory=dict)

    def to_json(self, check: str) -> dict[str, Any]:
        """The line that `--json` prints."""
        return {"check": check, **asdict(self)}


STYLES = {Health.OK: None, Health.WARNING: "yellow", Health.FAULT: "red"}


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(as_json: JsonFlag = False) -> None:
    """Check the installation, the data folder, each camera and its aim, video, and reading speed.

    Each camera is switched on for a moment. Put a die under it first.

    Example: dicelens doctor
    """
    faults = 0
    for name, check in CHECKS.items():
        for finding in _findings(check):
            faults += finding.health is Health.FAULT
            if as_json:
                print_json(finding.to_json(name))
            else:
                line = f"{finding.health:8}{name:9}{finding.summary} {finding.remedy or ''}"
                style = STYLES[finding.health]
                console().print(printable(line.rstrip()), style=style, soft_wrap=True)
    if faults:
        raise typer.Exit(Status.FAULT)


def _findings(check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except DicelensError as error:
        yield Finding(Health.FAULT, "The check failed.", str(error))
    except Exception as error:  # A broken installation can raise anything.
        yield Finding(Health.FAULT, f"The check failed ({_first_line(error)}).", REINSTALL)


def _first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".strip().splitlines()[0]


def _versions() -> Iterator[Finding]:
    from importlib import import_module, metadata

    versions = {"dicelens": metadata.version("dicelens"), "Python": platform.python_version()}
    for module, title in LIBRARIES.items():
        try:
            versions[title] = import_module(module).__version__
        except Exception as error:
            remedy = REINSTALL
            if "DLL load failed" in str(error):
                remedy = "Install Microsoft's Visual C++ Redistributable."
            yield Finding(Health.FAULT, f"{title} does not load ({_first_line(error)}).", remedy)
    listed = ", ".join(f"{title} {version}" for title, version in versions.items())
    system = platform.platform()
    yield Finding(Health.OK, f"{listed}, on {system}.", details={**versions, "system": system})


def _data_folder() -> Iterator[Finding]:
    folder = data_home().absolute()
    details = {"folder": str(folder)}
    elsewhere = "set DICELENS_HOME to another folder."
    try:
        # It is made on first use, in the nearest folder that there is.
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"dicelens")
        free_mb = shutil.disk_usage(nearest).free // 10**6
    except OSError as error:
        summary = f"Nothing can be stored in {folder}: {explain(error)}"
        yield Finding(Health.FAULT, summary, f"Or {elsewhere}", details)
        return
    summary = f"{folder} can be written, with {free_mb:,} MB free."
    if free_mb < LOW_DISK_MB:
        yield Finding(Health.WARNING, summary, f"Free some space, or {elsewhere}", details)
    else:
        yield Finding(Health.OK, summary, details=details)


def _cameras() -> Iterator[Finding]:
    from dicelens.vision.sources.cameras import Machine

    machine = Machine()
    webcams = list(machine.survey(WARM_UP_FRAMES))
    if not webcams:
        yield Finding(Health.WARNING, "No camera was found.", machine.no_camera_remedy())
    yield from map(_judge, webcams)


def _judge(webcam: "Webcam") -> Finding:
    from dicelens.vision.aim import Aim, judge_aim
    from dicelens.vision.detect.detector import see
    from dicelens.vision.sources.cameras import camera_title
    from dicelens.vision.sources.source import Frame, sentence

    title, details = sentence(camera_title(webcam.number, webcam.name)), webcam.to_json()
    if webcam.image_bgr is None:
        summary = f"{title} cannot be used."
        return Finding(Health.WARNING, summary, webcam.problem, {**details, "aim": None})
    image_rgb = Frame(webcam.image_bgr, 0.0).rgb()
    details["aim"] = aim = judge_aim(image_rgb, see(image_rgb, fast=True))
    summary = f"{title} gives {details['width']}x{details['height']}."
    if aim in (Aim.GOOD, Aim.NO_DICE):
        return Finding(Health.OK, f"{summary} {aim.advice}", details=details)
    return Finding(Health.WARNING, summary, aim.advice, details)


def _video() -> Iterator[Finding]:
    from dicelens.vision import sources
    from dicelens.vision.sources.capture import GET_FFMPEG, NO_FFMPEG, has_ffmpeg
    from dicelens.vision.sources.source import SourceError
    from dicelens.vision.sources.video import VideoFile

    plays = dict.fromkeys(PROBES, False)
    for codec, file in PROBES.items():
        probe = Path(sources.__file__).with_name("probes") / file
        with suppress(SourceError):
            plays[codec] = bool(list(VideoFile(probe, lambda _: None).frames()))
    details = {**plays, "FFmpeg": has_ffmpeg()}
    summary = ", ".join(f"{c} {'plays' if ok else 'does not play'}" for c, ok in plays.items())
    if not has_ffmpeg():
        summary = f"{summary}. {NO_FFMPEG}, so RTSP does not play and HDR may look pale."
        yield Finding(Health.WARNING, summary, GET_FFMPEG, details)
    elif all(plays.values()):
        yield Finding(Health.OK, f"{summary}.", details=details)
    else:
        yield Finding(Health.FAULT, f"{summary}.", REINSTALL, details)


def _reading() -> Iterator[Finding]:
    import json
    from importlib.resources import files

    from dicelens.table.photos import read

    samples = files("dicelens.sample_images")
    labels = json.loads((samples / "labels.json").read_bytes())["photos"]
    dice = next(label["dice"] for label in labels if label["file"] == SAMPLE)
    photo = (samples / SAMPLE).read_bytes()
    read(photo, dice_set="none")  # The first loads the nets.
    began = time.perf_counter()
    reading = read(photo, dice_set="none")
    seconds = round(time.perf_counter() - began, 2)
    seen = sorted((die.value, die.colour) for die in reading.dice)
    right = seen == sorted((die["value"], die["colour"]) for die in dice)
    details = {"seconds": seconds, "right": right}
    summary = f"A sample photo was read {'rightly' if right else 'wrongly'} in {seconds} s."
    if not right:
        yield Finding(Health.FAULT, summary, REINSTALL, details)
    elif seconds > SLOW_READ_S:
        remedy = "That is slow. Close other programs, and take a laptop out of power saving."
        yield Finding(Health.WARNING, summary, remedy, details)
    else:
        yield Finding(Health.OK, summary, details=details)


CHECKS = {
    "versions": _versions,
    "data": _data_folder,
    "camera": _cameras,
    "video": _video,
    "reading": _reading,
}
