"""Streams by URL: MJPEG over HTTP, and RTSP through FFmpeg."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from urllib.parse import unquote, urlsplit

import cv2
import httpx

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.capture import (
    GET_FFMPEG,
    NO_FFMPEG,
    CaptureFeed,
    has_ffmpeg,
    open_capture,
)
from dicelens.vision.sources.mjpeg import LARGEST_JPEG_MB, JpegSplitter
from dicelens.vision.sources.source import Feed, SourceError, sentence

SCHEMES = ("http", "https", "rtsp", "rtsps")
TIMEOUT_S = 5.0
CHECK_THE_APP = "Check that the webcam app is running and on the same network."
FIND_THE_VIDEO = "Use the video's own address, which often ends in /video or /mjpeg."
# DroidCam answers a second viewer with status 200, and a short page that holds this.
DROIDCAM_BUSY = b"droidcam_busy"
PAGE_BYTES_SEARCHED = 2**16


def stream_name(url: str) -> str:
    """The stream in words that are safe to show: only the scheme, host and port.

    Cameras take passwords and tokens before the host, in the path and in the query alike.
    """
    try:
        parts = urlsplit(url)
        port = "" if parts.port is None else f":{parts.port}"
        # A raw `/`, `?` or `#` in a password would make the user name look like the host.
        plain = parts.scheme in SCHEMES and ("@" in parts.netloc or "@" not in url)
        if not plain or not parts.hostname or "@" in parts.fragment:
            raise ValueError
    except ValueError:
        raise SourceError(
            "That URL cannot be used. Write it as http://HOST:PORT/PATH or rtsp://HOST:PORT/PATH, "
            "with any USER:PASSWORD@ before the host, and %40 for @, %2F for /, %3F for ? "
            "and %23 for # in a password."
        ) from None
    if "@" in parts.path + parts.query:
        return "the stream"
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return f"the stream at {parts.scheme}://{host}{port}"


def open_stream(url: str) -> Feed:
    """Connect to a stream, or raise `SourceError`."""
    name = stream_name(url)
    if urlsplit(url).scheme in ("http", "https"):
        with ExitStack() as held:
            response = _get(url, name, held)
            kind = response.headers.get("content-type", "").lower()
            if kind.startswith("text/html"):
                raise SourceError(_explain_page(response, name))
            if (kind.startswith("video/") and "jpeg" not in kind) or "mpegurl" in kind:
                raise SourceError(
                    f"{sentence(name)} is not MJPEG. Use the camera's MJPEG or RTSP address, "
                    "or download the video and name the file."
                )
            return _MjpegFeed(response, name, held.pop_all())
    if not has_ffmpeg():
        raise SourceError(
            f"{NO_FFMPEG}, which RTSP needs. Use the camera's MJPEG address instead. {GET_FFMPEG}"
        )
    waits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC]
    settings = [each for wait in waits for each in (wait, round(TIMEOUT_S * 1000))]
    capture = open_capture(url, cv2.CAP_FFMPEG, settings)
    never = f"Cannot open {name}. {CHECK_THE_APP} Check the URL's path and password too."
    if capture is None:
        raise SourceError(never)
    return CaptureFeed(capture, cv2.CAP_FFMPEG, never=never, lost=_lost(name))


def _explain_page(response: httpx.Response, name: str) -> str:
    page, give_up = b"", time.monotonic() + TIMEOUT_S
    with suppress(httpx.HTTPError):
        for piece in response.iter_bytes():
            page += piece
            if DROIDCAM_BUSY in page:
                return (
                    f"{sentence(name)} is in use: DroidCam serves one viewer at a time. "
                    "Close its desktop client, OBS or any browser tab that shows it."
                )
            if len(page) > PAGE_BYTES_SEARCHED or time.monotonic() > give_up:
                break
    return f"There is a web page in place of {name}. {FIND_THE_VIDEO}"


def _lost(name: str) -> str:
    return f"Lost {name}. {CHECK_THE_APP}"


def _get(url: str, name: str, held: ExitStack) -> httpx.Response:
    """The answer to a GET with its body unread; `held` closes it."""
    parts = urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    login = (unquote(parts.username or ""), unquote(parts.password or ""))
    # A proxy named in the environment cannot reach a phone on the local network.
    client = held.enter_context(
        httpx.Client(timeout=TIMEOUT_S, trust_env=False, follow_redirects=True)
    )
    try:
        response = held.enter_context(client.stream("GET", bare))
        if response.status_code == httpx.codes.UNAUTHORIZED and any(login):
            response.close()
            digest = "digest" in response.headers.get("www-authenticate", "").lower()
            auth = httpx.DigestAuth(*login) if digest else httpx.BasicAuth(*login)
            response = held.enter_context(client.stream("GET", bare, auth=auth))
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        # The library's own words may quote the URL, so they are not passed on.
        untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        remedy = "Its certificate is not trusted: use its http:// address."
        raise SourceError(
            f"Cannot reach {name}. {remedy if untrusted else CHECK_THE_APP}"
        ) from None
    if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise SourceError(
            f"Access to {name} is denied. "
            "Give the right name and password, as in http://USER:PASSWORD@HOST:PORT/video."
        )
    if not response.is_success:
        remedy = FIND_THE_VIDEO if response.is_client_error else "Close its other viewers."
        raise SourceError(f"Asking for {name} gave HTTP status {response.status_code}. {remedy}")
    return response


class _MjpegFeed:
    def __init__(self, response: httpx.Response, name: str, held: ExitStack) -> None:
        self._pieces: Iterator[bytes] = response.iter_bytes()
        self._splitter = JpegSplitter()
        self._name = name
        self._held = held
        self._one_photo = response.headers.get("content-type", "").startswith("image/")
        self._played = False

    def read(self, not_before_s: float = 0.0) -> Pixels:
        if self._one_photo:
            raise SourceError(f"There is one photo in place of {self._name}. {FIND_THE_VIDEO}")
        give_up = time.monotonic() + TIMEOUT_S
        with suppress(httpx.HTTPError):
            for piece in self._pieces:
                if (image_bgr := self._splitter.newest_picture(piece, not_before_s)) is not None:
                    self._played = True
                    return image_bgr
                if time.monotonic() > give_up:
                    break
        if self._played:
            raise SourceError(_lost(self._name))
        if self._splitter.saw_jpeg:
            raise SourceError(
                f"The pictures of {self._name} are damaged, too slow, or over {LARGEST_JPEG_MB} MB "
                "each. Lower the camera's resolution, and check the network."
            )
        raise SourceError(f"No pictures come from {self._name}. {FIND_THE_VIDEO}")

    def close(self) -> None:
        self._held.close()
