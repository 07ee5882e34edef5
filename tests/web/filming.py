"""The film that tests play as a browser's camera.

`python -m tests.web.filming FILE.avi` saves it in 720p, for `benchmarks.browser_camera`.
"""

import sys

from tests.camera.film import Die, Film

THROWS = (
    (Die(4, 200, 110), Die(3, 330, 200, "red", 55)),
    (Die(6, 430, 120, "blue", -10), Die(2, 250, 240)),
)


def two_throws(**options):
    """Each is gathered up again, so that the film can be played round and round."""
    film = Film(**options).wait(1)
    for dice in THROWS:
        film.throw(*dice, seconds=1).wait(2).pick_up(*dice).wait(1.5)
    return film


if __name__ == "__main__":
    two_throws(fps=30, zoom=2, noise=3).save(sys.argv[1])
