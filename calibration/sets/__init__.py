"""Taught dice sets: their examples, their files and their lessons."""
