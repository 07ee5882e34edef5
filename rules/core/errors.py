"""What the games raise."""

from dicelens.errors import DicelensError


class RuleError(DicelensError):
    """Terms, dice or a choice that the rules do not allow."""


class NoOdds(RuleError):
    """The odds cannot be given, though the roll may be made."""
