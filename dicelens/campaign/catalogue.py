"""Which campaigns there are, where their files lie, and which is the current one."""

from pathlib import Path

from dicelens.campaign.errors import CampaignError
from dicelens.files import check_file_name, explain, write_atomically
from dicelens.home import data_home
from dicelens.names import find
from dicelens.rules.core.words import new_name

DEFAULT_NAME = "default"
_SUFFIX = ".sqlite3"


def campaign_names() -> list[str]:
    """The campaigns that have a file, in alphabetical order."""
    files = _folder().glob(f"[!.]*{_SUFFIX}")  # macOS leaves hidden twins on memory sticks
    return sorted((path.stem for path in files), key=str.casefold)


def campaign_path(typed: str) -> Path:
    """The file of a campaign, which need not exist yet. Letter case makes no second campaign."""
    name = find(typed, campaign_names()) or check_file_name(
        "campaign", new_name("campaign", typed), CampaignError
    )
    return _folder() / f"{name}{_SUFFIX}"


def current_name() -> str:
    """The campaign in use where none is named."""
    pointer = _folder() / "current.txt"
    try:
        return pointer.read_text(encoding="utf-8-sig", errors="replace").strip() or DEFAULT_NAME
    except (FileNotFoundError, NotADirectoryError):
        return DEFAULT_NAME
    except OSError as error:
        raise CampaignError(f"Cannot read {pointer}: {explain(error)}") from error


def make_current(typed: str) -> str:
    """Use this campaign from now on. Returns its name in its own spelling."""
    name = campaign_path(typed).stem
    write_atomically(_folder() / "current.txt", f"{name}\n")
    return name


def _folder() -> Path:
    return data_home() / "campaigns"
