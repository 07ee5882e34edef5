"""Composed films of numeral and mixed throws, from the video file to the roll, with the nets."""

import pytest

from tests.camera.film import NUMERALS, Die, Film

D4, RED_D6, WHITE_D6, D8, D10, TENS, D12, D20 = (
    Die(value, 110 + 140 * (n % 4), 100 + 150 * (n // 4), colour, 9 * n - 30, 60, sides=sides)
    for n, (colour, sides, value) in enumerate(NUMERALS)
)
PIPS = Die(6, 320, 185, "blue", size=48)


def film(*lying):
    return Film(*lying, fps=15, zoom=1.5).wait(0.4)


FILMS = {
    "a check, then the same again": (
        lambda: film().throw(D4, D8).wait().pick_up(D4, D8).wait().throw(D8, D4).wait(1),
        "dcc raises=1 lowers=1",
        [["d4=3", "d8=5"]] * 2,
    ),
    "a check, die by die, beside a spare d20": (
        lambda: film(D20).throw(D12).wait(1).throw(PIPS).wait(1),
        "dcc raises=3",
        [["d12=12", "d6=6"]],
    ),
    "pips and numerals in one pool": (
        lambda: film().throw(PIPS, RED_D6, WHITE_D6, D20).wait(1),
        "storyteller pool=3",
        [["d6=2", "d6=4", "d6=6"]],
    ),
    "a full set": (
        lambda: film().throw(D4, RED_D6, D8, D10, TENS, D12, D20).wait(1),
        "plain",
        [["d100=40", "d10=8", "d12=12", "d20=14", "d4=3", "d6=4", "d8=5"]],
    ),
}


@pytest.mark.parametrize("name", FILMS)
def test_each_throw_gives_one_right_roll(cli, tmp_path, name):
    direct, game, expected = FILMS[name]
    game, *terms = game.split()
    video = direct().save(tmp_path / "film.avi")
    run = cli("watch", video, "--game", game, *(f"--term={term}" for term in terms), "--json")
    rolls = [sorted(f"d{die['sides']}={die['value']}" for die in r["dice"]) for r in run.records]
    assert rolls == expected
    assert [question["text"] for roll in run.records for question in roll["questions"]] == []
