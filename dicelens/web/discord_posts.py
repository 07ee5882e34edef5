"""What Discord is told of each open roll that reaches the log, from a page or the command line."""

import re
from collections.abc import Callable

from dicelens.campaign.entry import Entry
from dicelens.campaign.log import CampaignLog
from dicelens.rules.core.dice import in_words
from dicelens.table.events import Event, Listener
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


def follow(campaign: CampaignLog, post: Callable[[Post], None]) -> Listener:
    """A subscriber that posts each roll, and its undoing: friends must not go on believing it."""

    def hear(event: Event) -> None:
        if (entry := event.entry) is None or not event.is_for(None):
            return
        if entry.undoes is None:
            post(Post(describe(entry), campaign.picture(entry.id)))
        else:
            whose = f" ({_plain(entry.actor)})" if entry.actor else ""
            post(Post(f"Taken back{whose}: ~~{_plain(campaign.entry(entry.undoes).summary)}~~"))

    return hear


def describe(entry: Entry) -> str:
    """A roll in Discord's markdown. The working comes last, where a long message is cut."""
    dice = in_words(entry.dice)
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
