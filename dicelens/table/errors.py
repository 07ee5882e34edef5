"""What a seat raises."""

from dicelens.errors import DicelensError


class Overtaken(DicelensError):
    """Something that made sense until the table moved on."""
