"""One table of scenarios. The same play must leave the same campaign, through whichever face."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.table.faces import Play, sheet, standing
from tests.table.throws import throw

FACES = ("cli", "page", "python")
# A program names the game and the terms of each roll itself, so nothing carries over between two.
CONTINUING = ("cli", "page")
PHOTO = Path(__file__).parents[2] / "sample_images" / "tilted-spell.jpg"
BLAST = {"spell": "Blast of flame"}

FIRST = throw(1, "a white 3")
KNOCKING = throw(2, "a white 2 knocked", "b white 2", hand=False)
PAIR = throw(1, "a red 4", "b white 2")
FAILURE = throw(1, "a white 1", "b white 2", "c white 3")


@dataclass(frozen=True)
class Scenario:
    """`rolls` stand in the log afterwards, and `ada` is part of her sheet."""

    name: str
    plays: list
    rolls: list
    ada: dict = field(default_factory=dict)
    faces: tuple = FACES


SCENARIOS = [
    Scenario("typed dice", [Play("dcc", "3,4")], ["Ada dcc 3,4"]),
    Scenario("a short pool is no roll", [Play("glasspunk", "6", {"pool": 4})], []),
    Scenario(
        "a photo, and a choice that spends",
        [Play("cast", PHOTO, BLAST, choose=("tilt",))],
        ["Ada cast 6,3"],
        {"magic": 3},
    ),
    Scenario("a choice that spends is never guessed", [Play("cast", "red=6,white=3", BLAST)], []),
    Scenario(
        "a corrected photo is one roll",
        [Play("glasspunk", PHOTO, fix=((1, 5), (2, 5)))],
        ["Ada glasspunk 5,5"],
    ),
    Scenario("a photo is not spent twice", [Play("glasspunk", PHOTO)] * 2, ["Ada glasspunk 3,6"]),
    Scenario("a lone option is taken", [Play("dad6", "6,6,1")], ["Ada dad6 6,6,1"], {"boons": 1}),
    Scenario(
        "one character's dice are not another's",
        [Play("glasspunk", "6", {"pool": 4}), Play("glasspunk", "1 2 3", actor="Bo")],
        ["Bo glasspunk 1,2,3"],
    ),
    Scenario(
        "one game's dice are not another's",
        [Play("dcc", "6"), Play("glasspunk", PHOTO)],
        ["Ada glasspunk 3,6"],
    ),
    Scenario(
        "a whole roll replaces what was left of the last",
        [Play("dcc", "6"), Play("dcc", PHOTO), Play("dcc", "1"), Play("dcc", "2,2")],
        ["Ada dcc 3,6", "Ada dcc 2,2"],
    ),
    Scenario(
        "a level is its character's alone",
        [Play("dad6", "6,1,1,1,1", {"level": 3}), Play("dad6", "6,1,1", actor="Bo")],
        ["Ada dad6 6,1,1,1,1", "Bo dad6 6,1,1"],
    ),
    Scenario(
        "a typed die goes to its own shape",
        [Play("dcc", "d8=3,d4=2", {"raises": 1, "lowers": 1})],
        ["Ada dcc 2,3"],
    ),
    Scenario(
        "a word between dice is no colour",
        [Play("glasspunk", "6, 3 and 2")],
        ["Ada glasspunk 6,3,2"],
    ),
    Scenario(
        "every helper counts",
        [Play("storyteller", "1,2,3,4", {"pool": 2, "assist_pool": [1, 1]})],
        ["Ada storyteller 1,2,3,4"],
    ),
    Scenario(
        "a knocked die is the same die",
        [Play("storyteller", [FIRST, KNOCKING], {"pool": 3})],
        [],
    ),
    Scenario(
        "a third die completes the knocked pair",
        [
            Play(
                "storyteller",
                [FIRST, KNOCKING, throw(9, "a white 2 stayed", "b white 2 stayed", "c white 5")],
                {"pool": 3},
            )
        ],
        ["Ada storyteller 2,2,5"],
    ),
    Scenario(
        "a late die amends the roll", [Play("glasspunk", [FIRST, KNOCKING])], ["Ada glasspunk 2,2"]
    ),
    Scenario(
        "an amended roll changes the sheet once",
        [
            Play(
                "dad6",
                [
                    throw(1, "a red 6", "b red 6"),
                    throw(2, "a red 6 stayed", "b red 6 stayed", "c red 6", hand=False),
                ],
            )
        ],
        ["Ada dad6 6,6,6"],
        {"boons": 2},
    ),
    Scenario(
        "a late die is not the bane's",
        [
            Play(
                "dad6",
                [FIRST, throw(2, "a white 3 stayed", "b white 6", hand=False)],
                choose=("roll",),
            )
        ],
        ["Ada dad6 3,6"],
    ),
    *(
        Scenario(f"a die {how} is a new roll", [Play("glasspunk", [FIRST, second])], two)
        for two in [["Ada glasspunk 3", "Ada glasspunk 5"]]
        for how, second in {
            "after a hand": throw(2, "a white 3 stayed", "b white 5"),
            "after three seconds": throw(4.1, "a white 3 stayed", "b white 5", hand=False),
            "that tumbles again": throw(2, "b white 5", hand=False),
        }.items()
    ),
    Scenario(
        "a die that may only have been slid is no roll",
        [Play("glasspunk", [PAIR, throw(5, "c red 4 unclear", "b white 2 stayed")])],
        ["Ada glasspunk 4,2"],
    ),
    Scenario(
        "a spare die that was moved completes no pool",
        [Play("dcc", [FIRST, throw(5, "a white 3 stayed", "b red 6 unclear")])],
        [],
        faces=CONTINUING,
    ),
    Scenario(
        "a cocked die may be set flat",
        [
            Play(
                "dcc",
                [
                    throw(1, "a red 4", "b white 2 cocked"),
                    throw(5, "a red 4 stayed", "c white 6 unclear"),
                ],
            )
        ],
        ["Ada dcc 4,6"],
    ),
    Scenario(
        "the bane's die is no challenge",
        [Play("dad6", [FAILURE, throw(5, "d white 2"), throw(9, "e red 6")], choose=("roll",))],
        ["Ada dad6 1,2,3", "Ada bane 2", "Ada dad6 6"],
        faces=CONTINUING,
    ),
    Scenario(
        "an item is supplied once",
        [
            Play(
                "cast",
                [throw(1, "a red 4", "b white 4"), throw(5, "c red 5", "d white 4")],
                BLAST | {"supply": ["torch"]},
                choose=("tilt",),
            )
        ],
        ["Ada cast 4,4", "Ada cast 5,4"],
        {"magic": 5, "inventory": []},
        faces=CONTINUING,
    ),
    Scenario(
        "dice are traded once",
        [
            Play(
                "dad6",
                [throw(1, "a red 1"), throw(5, "b red 2")],
                {"pool": 9, "trade": 1},
            )
        ],
        ["Ada dad6 1"],
        faces=CONTINUING,
    ),
    *(
        Scenario(
            f"a spell that waits on {what} swallows no other game's throws",
            [
                Play("cast", [held], BLAST),
                Play("storyteller", [throw(5, "c white 5"), throw(9, "d white 6")]),
            ],
            ["Ada storyteller 5", "Ada storyteller 6"],
            faces=CONTINUING,
        )
        for what, held in {"a die": FIRST, "a choice": PAIR}.items()
    ),
]


@pytest.mark.parametrize(
    ("scenario", "face"),
    [pytest.param(s, face, id=f"{s.name} ({face})") for s in SCENARIOS for face in s.faces],
)
def test_scenario(scenario, face, campaign, sit_at):
    player = sit_at(face)
    for play in scenario.plays:
        player.play(play)
    assert standing() == scenario.rolls
    assert {key: sheet()[key] for key in scenario.ada} == scenario.ada
