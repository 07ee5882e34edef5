"""Matching the names that people type. Standard library only, so that any layer may use it."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_GRAY = re.compile(r"gray(?![a-z])")
_MOST_LISTED = 12


@lru_cache(maxsize=2**14)
def fold(name: str) -> str:
    """The form in which two names are compared: `" Dark_GRAY"` gives `"dark grey"`.

    Letter case, Unicode normal form, curly apostrophes, and spaces against hyphens or underscores
    make no difference. Accents do. The result is for comparing, not for showing.
    """
    caseless = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    spaced = _SEPARATORS.sub(" ", caseless.replace("\u2019", "'")).strip()
    return _GRAY.sub("grey", spaced)


def find(typed: str, known: Iterable[str]) -> str | None:
    """The known name, in its own spelling, that `typed` stands for; never a mere near miss."""
    wanted = fold(typed)
    matches = [name for name in known if fold(name) == wanted]
    return typed if typed in matches else next(iter(matches), None)


def near_miss(typed: str, known: Iterable[str]) -> str | None:
    """The known name that `typed` most resembles, or None if none is close."""
    by_fold = {fold(name): name for name in known}
    wanted = fold(typed)
    close = difflib.get_close_matches(wanted, by_fold, n=1, cutoff=0.65)
    if not close and len(wanted) >= 3:
        close = [folded for folded in by_fold if wanted in folded]
    return by_fold[close[0]] if close else None


def unknown(kind: str, typed: str, known: Iterable[str]) -> str:
    """An error's message: `There is no spell "blst". Did you mean "Blast"?`, or the choices."""
    names = list(known)
    cause = f'There is no {kind} "{typed}".'
    if (guess := near_miss(typed, names)) is not None:
        return f'{cause} Did you mean "{guess}"?'
    if not names:
        return cause
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return f"{cause} Choose from {', '.join(names[:_MOST_LISTED])}{more}."
