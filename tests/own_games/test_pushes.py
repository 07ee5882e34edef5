"""A push, and dice thrown again by house rule: several throws, and one roll in the log."""

import pytest

import dicelens
from dicelens import Answers, Notation, OwnGame
from dicelens.table.request import Request
from dicelens.table.seat import Seat
from dicelens.table.shot import Shot
from dicelens.table.store_policy import StorePolicy
from tests.camera.film import Die, Film
from tests.games.playing import kinds, seen, table_with
from tests.table.throws import throw

CLIMB = ("roll", "game", "climb", "--as", "Ada", "--json")


def faces(result):
    return [sorted(die["value"] for die in each) for each in result["throws"]]


def rolls(table):
    return [each.result for each in table.campaign.entries() if each.kind == "roll" and each.stands]


def seat_for(game):
    return Seat(table_with("Ada"), Request(game, actor="Ada"), StorePolicy("all", at_once=True))


def test_two_typed_pushes_are_one_roll_whose_every_face_is_counted(cli):
    table = table_with("Ada")
    cli(*CLIMB, "--dice", "5,2,3,4", "--push", "2,2,3", "--push", "6,4,4")
    (result,) = rolls(table)
    assert faces(result) == [[2, 3, 4, 5], [2, 2, 3], [4, 4, 6]]
    assert (result["outcome"], result["values"]) == ("success", {"holds": 2, "slips": 2})
    assert cli("stats", "--json").json["counts"] == [0, 3, 2, 3, 1, 1]


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        (["--dice", "5,1,2,3", "--push", "6"], "Throw again: 2 and 3"),
        (["--dice", "5,1,2,3", "--push", "5,1,6,6"], "Throw again: 2 and 3"),
        (["--dice", "5,1,6,6", "--push", "2"], "no die to throw again"),
        (["--dice", "5,1,6,2", *["--push", "2"] * 3], "no push left"),
    ],
)
def test_a_push_of_the_wrong_dice_stores_nothing(cli, dice, words):
    table = table_with("Ada")
    run = cli(*CLIMB, *dice, "--accept")
    assert (bool(run.status), rolls(table)) == (True, [])
    assert words in " ".join(run.err.split())


def test_python_pushes():
    outcome = dicelens.resolve(OwnGame("climb"), [1, 1, 2, 3], answers=Answers().push("6,6"))
    assert (outcome.name, outcome.details["pushed"]) == ("fall", 1)


@pytest.mark.parametrize(
    "second", [("red 6", "red 4"), ("red 6", "red 1", "red 4", "red 5")], ids=["alone", "whole"]
)
def test_a_second_photo_shows_the_new_dice_or_the_whole_roll(second):
    seat = seat_for(OwnGame("climb"))
    seat.take_photo(Shot(seen("red 5", "red 1", "red 2", "red 3")))
    seat.choose("push")
    seat.take_photo(Shot(seen(*second)))
    assert faces(seat.turn.to_json()) == [[1, 2, 3, 5], [4, 6]]


def test_throwing_a_kept_die_too_is_a_question():
    seat = seat_for(OwnGame("climb"))
    seat.take_throw(throw(1, "a red 5", "b red 1", "c red 2", "d red 3"))
    seat.choose("push")
    seat.take_throw(throw(9, "a red 5 stayed", "e red 6", "f red 6", "g red 6"))
    assert (kinds(seat.turn), rolls(seat.table)) == (["too-many"], [])


def test_a_film_scores_a_push(cli, tmp_path):
    table, loose = table_with("Ada"), (Die(2, 330, 110, "red"), Die(3, 450, 250))
    film = Film(fps=15).wait(0.3).throw(Die(5, 120, 90), Die(6, 170, 270, "red"), *loose).wait()
    film.pick_up(*loose).wait(0.5).throw(Die(1, 300, 190, "red"), Die(5, 520, 130)).wait()
    video = film.save(tmp_path / "push.avi")
    cli(*CLIMB, "--term", "height=3", "--camera", video, "--choose", "push")
    (result,) = rolls(table)
    assert faces(result) == [[2, 3, 5, 6], [1, 5]]
    assert (result["headline"], result["source"]) == ("Climb: success (pushed)", "camera")


def test_dice_thrown_again_by_house_rule_replace_the_logged_roll_and_say_so():
    seat = seat_for(Notation("d8+2d6"))
    seat.take_typed("7,1,4")
    seat.throw_again([2])
    assert [each["total"] for each in rolls(seat.table)] == [12]
    seat.take_typed("6")
    (result,) = rolls(seat.table)
    assert (result["headline"], result["house_rule"]) == ("d8+2d6: 17 (some thrown again)", True)
    assert faces(result) == [[1, 4, 7], [6]]


@pytest.mark.parametrize(
    ("game", "first", "again", "outcome"),
    [
        (dicelens.Cast("Blast of flame"), "red=1,white=4", "4", "exact"),
        (dicelens.ActionRoll(pool=2), "1,2", "6", "good"),
        (dicelens.DoAnything(pool=2), "1,2", "6", "success"),
        (dicelens.Storyteller(pool=2), "1,2", "6", "full"),
        (dicelens.PlainRoll(), "d20=1,red=2", "17", "rolled"),
    ],
)
def test_any_games_dice_can_be_thrown_again(game, first, again, outcome):
    seat = seat_for(game)
    seat.take_typed(first)
    seat.throw_again([1])
    seat.take_typed(again)
    result = seat.turn.to_json() if seat.open else rolls(seat.table)[-1]
    assert (result["outcome"], faces(result)[1]) == (outcome, [int(again)])
    assert len(rolls(seat.table)) <= 1


def test_a_die_that_is_thrown_again_keeps_its_shape_and_colour():
    seat = seat_for(dicelens.PlainRoll())
    seat.take_typed("red d20=1,red=2,blue=2")
    seat.throw_again([1, 2, 3])
    seat.take_typed("3,blue=5,6")
    (result,) = rolls(seat.table)
    assert result["by_colour"] == {"red": 9, "blue": 5}
    assert [die["sides"] for die in result["dice"]] == [20, 6, 6]
