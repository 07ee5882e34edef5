"""Frames to throws: a cheap motion test on every frame, and a look at the dice once they rest."""
