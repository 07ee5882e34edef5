"""A picture to its dice: find them, read them, and decide what is in doubt."""
