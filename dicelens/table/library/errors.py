"""What reading a player's file raises, and the size past which it does."""

from dicelens.errors import DicelensError

LARGEST_MB = 2


class LibraryError(DicelensError):
    """A player's file is missing or holds a mistake. The message names the file and entry."""
