"""The token that lets phones in. It is stored, so they and OBS keep their place over a restart."""

import json
import re
import secrets
from contextlib import suppress

from dicelens.files import check_version, write_atomically
from dicelens.home import data_home
from dicelens.web.errors import PageError

VERSION = 1
_TOKEN = re.compile(r"[A-Za-z0-9_-]{22,}")


def lan_token(*, renew: bool = False) -> str:
    """The stored token. One that is missing or damaged is replaced, at the cost of a new scan."""
    path = data_home() / "page" / "token"
    if not renew:
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(path.read_bytes())
            check_version(path, stored["version"], VERSION, PageError, "Or give --new-token.")
            if _TOKEN.fullmatch(stored["token"]):
                return str(stored["token"])
    token = secrets.token_urlsafe(16)
    write_atomically(path, json.dumps({"version": VERSION, "token": token}) + "\n", private=True)
    return token
