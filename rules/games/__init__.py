"""The games. Each has its own module or folder, and one line in `registry`."""
