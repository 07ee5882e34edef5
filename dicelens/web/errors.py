"""What can go wrong in serving the page."""

import re
from http import HTTPStatus

from dicelens.errors import DicelensError

_SHEETS = "character|inventory|condition|clock|bane|spells learn"
_PAGE_WORDS = (
    (rf" with: dicelens (?:{_SHEETS})\b.*", " under Sheets."),
    (r" with: dicelens campaign bind .* --pool$", ' with "Pools only", in Bind colours on Sheets.'),
    (r" with: dicelens spells list$", " under Spells."),
    (r" with: dicelens history$", " under Log."),
    (r" with: dicelens calibrate .*", " under Dice."),
    (r"(?: with)?: dicelens games new NAME$", ' with "Write or import".'),
    (r" \(--[a-z-]+(?: \d+)?\)", ""),
)


class PageError(DicelensError):
    """A request that cannot be met, or a server that cannot start. `status` is the HTTP answer."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = status


def in_page_words(message: str) -> str:
    """An error's message, with the page's own place for any command or flag in its remedy."""
    for command, place in _PAGE_WORDS:
        message = re.sub(command, place, message)
    return message
