"""Reads one numeral from a close-up of it."""

BARE_SIX = "6 or 9"  # With neither dot nor bar. It is upright as a 6.
LOGO = "logo"
TEXTS = (*map(str, range(21)), "00", *map(str, range(30, 100, 10)), BARE_SIX, LOGO)
NOT_UPRIGHT = len(TEXTS)
SIDE = 32
HEIGHTS = 2.2  # A close-up is so many of its numeral's heights wide.
