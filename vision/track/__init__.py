"""Frames to throws: a cheap motion test, looks at the dice once they rest, and a state machine."""
