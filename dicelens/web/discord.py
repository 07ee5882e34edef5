"""Posting to a Discord webhook from a thread of its own, so that play never waits for it."""

import json
import logging
import math
import queue
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

import httpx

from dicelens.web.errors import PageError

LONGEST_MESSAGE = 2000
LARGEST_FILE = 10 * 2**20
_MOST_WAITING = 100
_TIMEOUT_S = 15.0
_RETRIES_S = (1.0, 5.0, 20.0)
_MOST_REFUSALS = 10
_LONGEST_WAIT_S = 3600.0
_NO_LINK_PREVIEWS = 1 << 2
_GONE = (401, 403, 404)
_NEEDS_A_THREAD = 220001
_DISCORDS_HOST = re.compile(r"(\w+\.)?discord(app)?\.com")


@dataclass(frozen=True, slots=True)
class Post:
    """A message in Discord's markdown, and a JPEG."""

    text: str
    picture: bytes | None = field(default=None, repr=False)


class Webhook:
    """Sends posts in order. The URL is a secret, which no message, log or `problem` holds.

    `problem` says in words why the last post failed, or is empty; `on_problem` hears each change.
    A failed post is tried again after each of `retries_s`. A pause over `noticeable_s` is reported.
    """

    def __init__(
        self,
        url: str,
        on_problem: Callable[[str], None] = lambda _: None,
        *,
        retries_s: Sequence[float] = _RETRIES_S,
        noticeable_s: float = 10.0,
    ) -> None:
        self._retries_s, self._noticeable_s = retries_s, noticeable_s
        self.problem = ""
        self._url = address(url)
        self._on_problem = on_problem
        self._waiting: queue.Queue[Post | None] = queue.Queue()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="dicelens-discord", daemon=True)
        logging.getLogger("httpx").addFilter(self._keeps_the_secret)  # httpx logs every URL
        self._thread.start()

    def post(self, post: Post) -> None:
        """Queue a post and return at once."""
        if self._stopped.is_set():
            return
        if self._waiting.qsize() < _MOST_WAITING:
            self._waiting.put(post)
        else:
            self._report("Discord is too far behind, so a roll was not posted.")

    def close(self, patience_s: float = 3.0) -> None:
        """Send what is waiting, for so long at most, and stop."""
        self._waiting.put(None)
        self._thread.join(patience_s)
        self._stopped.set()

    def _run(self) -> None:
        agent = f"DiscordBot (dicelens, {version('dicelens')})"
        try:
            client = httpx.Client(timeout=_TIMEOUT_S, headers={"User-Agent": agent})
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            self._stopped.set()
            self._report("Nothing is posted to Discord. Check the proxy and certificate settings.")
            return
        with client:
            while (post := self._waiting.get()) and not self._stopped.is_set():
                self._report(self._deliver(client, post))

    def _deliver(self, client: httpx.Client, post: Post) -> str:
        """Send one post, as often as it takes; the problem, if it never arrives."""
        retries_s, refusals = list(self._retries_s), 0
        while not self._stopped.is_set():
            try:
                answer = self._send(client, post)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
                answer = None
            except httpx.HTTPError:
                # It may have arrived, and a roll posted twice would look like two rolls.
                return "Discord did not answer, so a roll may not have been posted."
            if answer is None or answer.is_server_error:
                if not retries_s:
                    break
                self._report("Discord cannot be reached. Trying again.")
                self._stopped.wait(retries_s.pop(0))
            elif answer.status_code == 429:
                if (refusals := refusals + 1) == _MOST_REFUSALS:
                    return "Discord keeps asking for fewer posts, so a roll was not posted."
                if (wait_s := _retry_after_s(answer)) > self._noticeable_s:
                    self._report(f"Discord asks for a pause of {wait_s:.0f} s. Rolls will follow.")
                self._stopped.wait(wait_s)
            elif answer.status_code == 413 and post.picture:
                post = Post(post.text)
            else:
                return self._concluded(answer)
        return "Discord cannot be reached, so a roll was not posted. Check the connection."

    def _send(self, client: httpx.Client, post: Post) -> httpx.Response:
        message: dict[str, object] = {
            "content": _shortened(post.text),
            "allowed_mentions": {"parse": []},
            "flags": _NO_LINK_PREVIEWS,
        }
        if not post.picture or len(post.picture) > LARGEST_FILE:
            return client.post(self._url, json=message)
        message["attachments"] = [{"id": 0, "filename": "roll.jpg", "description": "The dice"}]
        files = {"files[0]": ("roll.jpg", post.picture, "image/jpeg")}
        return client.post(self._url, data={"payload_json": json.dumps(message)}, files=files)

    def _concluded(self, answer: httpx.Response) -> str:
        if answer.status_code in _GONE:
            self._stopped.set()  # Discord bans those who keep trying
            return (
                f"Discord no longer takes this webhook ({answer.status_code}), so posting has "
                "stopped. Make a new one, and start dicelens with it."
            )
        if _stated(answer, "code") == _NEEDS_A_THREAD:
            self._stopped.set()
            return (
                "This webhook is for a forum, so posting has stopped. Add ?thread_id= and a "
                "post's ID to its URL, and start dicelens with that."
            )
        if answer.headers.get("x-ratelimit-remaining") == "0":
            self._stopped.wait(_seconds(answer.headers.get("x-ratelimit-reset-after")))
        return "" if answer.is_success else f"Discord refused a roll ({answer.status_code})."

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self._on_problem(problem)

    def _keeps_the_secret(self, record: logging.LogRecord) -> bool:
        return self._url.path not in record.getMessage()


def address(text: str) -> httpx.URL:
    """Where to post, for a webhook's URL as Discord hands it out."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    local = url.scheme == "http" and url.host in ("127.0.0.1", "localhost", "::1")
    if not (local or (url.scheme == "https" and url.host)) or "/webhooks/" not in url.path:
        raise PageError(
            "That is not a Discord webhook's URL, which begins https://discord.com/api/webhooks/. "
            "Copy it from the channel's settings, under Integrations."
        )
    if _DISCORDS_HOST.fullmatch(url.host):
        # With no version Discord answers as version 6, which has given waits in milliseconds.
        url = url.copy_with(path=re.sub(r"^/api(/v\d+)?/", "/api/v10/", url.path))
    return url.copy_set_param("wait", "true")  # or a failure would go unsaid


def _shortened(text: str) -> str:
    """Counted in UTF-16 units, which is never fewer than Discord counts."""
    units = text.encode("utf-16-le", errors="replace")
    if len(units) <= 2 * LONGEST_MESSAGE:
        return units.decode("utf-16-le")
    return units[: 2 * LONGEST_MESSAGE - 2].decode("utf-16-le", errors="ignore") + "…"


def _retry_after_s(answer: httpx.Response) -> float:
    return _seconds(_stated(answer, "retry_after") or answer.headers.get("retry-after"))


def _stated(answer: httpx.Response, key: str) -> object:
    try:
        return answer.json()[key]
    except (KeyError, TypeError, ValueError):  # a refusal by Discord's proxy is no JSON
        return None


def _seconds(stated: object) -> float:
    try:
        seconds = float(str(stated))
    except ValueError:
        seconds = math.nan
    return min(seconds, _LONGEST_WAIT_S) if seconds >= 0 else _RETRIES_S[0]
