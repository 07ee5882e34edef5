"""Telling Discord of each open roll that reaches the log, from a page or the command line."""

import re
from collections.abc import Callable
from itertools import takewhile

from dicelens.campaign.entry import Entry
from dicelens.campaign.log import CampaignLog
from dicelens.web.discord import Post
from dicelens.web.roll_view import title

_MARKS = {
    "camera": "seen by the camera",
    "photo": "seen in a photo",
    "corrected": "corrected by hand",
    "typed": "typed",
}
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#@]|^[-+]|(?<=\d)\.(?= )|:(?=\S)")
_MOST_DICE_LISTED = 60


class Herald:
    """Follows a campaign's log from now on."""

    def __init__(self, campaign: CampaignLog, post: Callable[[Post], None]) -> None:
        self._campaign = campaign
        self._post = post
        self._told = campaign.last_id()

    def catch_up(self) -> None:
        """Post the new rolls, and the undoing of any roll: friends must not go on believing it."""
        if self._campaign.last_id() == self._told:
            return
        new = list(takewhile(lambda entry: entry.id > self._told, self._campaign.newest_first()))
        for entry in reversed(new):
            self._told = entry.id
            if entry.secret:
                continue
            if entry.kind == "roll":
                self._post(Post(describe(entry), self._campaign.picture(entry.id)))
            elif entry.undoes and (undone := self._campaign.entry(entry.undoes)).kind == "roll":
                self._post(Post(f"Taken back: ~~{_plain(undone.summary)}~~"))


def describe(entry: Entry) -> str:
    """A roll in Discord's markdown. The working comes last, where a long message is cut."""
    dice = [str(die) for die in entry.dice]
    if len(dice) > _MOST_DICE_LISTED:
        dice[_MOST_DICE_LISTED:] = [f"and {len(dice) - _MOST_DICE_LISTED} more"]
    about = (entry.actor, title(entry.game), _MARKS.get(entry.source or ""))
    lines = [
        f"**{_plain(entry.summary)}**",
        _plain(" · ".join(filter(None, about))),
        f"Dice: {_plain(', '.join(dice)) or 'none'}",
        *([f"Note: {_plain(entry.note)}"] if entry.note else []),
        *(f"-# {_plain(step)}" for step in entry.result.get("steps", ())),
    ]
    return "\n".join(lines)


def _plain(text: str) -> str:
    """Players' words on one line, with nothing in them taken for markup, a link or a mention."""
    return _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))
