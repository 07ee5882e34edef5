"""Several browsers at one table: whose each roll, throw and undo is."""

import time
from dataclasses import replace

import pytest

from dicelens.errors import DicelensError
from dicelens.table.errors import Overtaken
from dicelens.web.players import LEFT_AFTER_S
from dicelens.web.room import Room
from dicelens.web.seats_view import throw_view
from tests.colours.painted import DICE, WHITE
from tests.table.faces import Page, sheet, standing
from tests.table.throws import throw


@pytest.fixture
def ada(campaign):
    page = Page("ada")
    page.act("set-up", actor="Ada", game="glasspunk")
    return page


@pytest.fixture
def bo(ada):
    page = ada.seated("bo")
    page.act("set-up", actor="Bo", game="glasspunk")
    return page


def press(page, step):
    return page.act(step, entry=page.view[step]["entry"])


def camera(page):
    return throw_view(page.room, page.room.sit(page.name))


def take_unclaimed(page):
    return page.act("take-throw", stamp=camera(page)["unclaimed"]["stamp"])


def test_anothers_roll_goes_by_who_made_it_and_not_by_who_is_next(ada, bo):
    ada.roll("glasspunk", "6")
    ada.act("set-up", actor="Bo")
    assert [row["name"] for row in bo.view["others"]] == ["Ada"]
    ada.act("set-up", actor=None)
    ada.roll("glasspunk", "1")
    ada.act("set-up", actor="Ada")
    assert [row["name"] for row in bo.view["others"]] == ["Seat 1"]


def test_each_has_its_own_set_up_roll_and_lesson_through_a_restart(ada, bo, samples):
    ada.roll("cast", "red=6,white=3")
    bo.act("calibrate", name="Mine")
    bo.act("use-sample", name="blast-of-flame.jpg")
    cy = ada.seated("cy")
    cy.act("use-sample", name="storyteller.jpg")
    ada = Page("ada")
    bo, cy = ada.seated("bo"), ada.seated("cy")
    assert (ada.view["calibration"], len(bo.view["calibration"]["dice"])) == (None, 2)
    assert bo.act("teach", step="accept")["sets"]["in_use"]["set"] == "Mine"
    assert ada.answer("choose", option="tilt")["sets"]["in_use"] is None
    assert (sheet()["magic"], sheet("Bo")["magic"]) == (3, 6)
    others = [(row["name"], row["roll"] and row["roll"]["entry"]) for row in cy.view["others"]]
    assert others == [("Ada", 5), ("Bo", None)]
    assert cy.view["roll"]["entry"] == 4


def test_the_same_set_flag_again_leaves_the_players_their_own(ada, bo):
    ada.act("calibrate", name="Mine")
    ada.act("use-sample", name="blast-of-flame.jpg")
    ada.act("teach", step="accept")
    page = Page("bo", Room(set_name="Mine"))
    assert page.view["sets"]["in_use"]["set"] == "Mine"
    page.act("use-set", name="none")
    page = Page("bo", Room(set_name="Mine"))
    assert page.view["sets"]["in_use"] is None
    assert page.seated("newcomer").view["sets"]["in_use"]["set"] == "Mine"


def test_a_photo_belongs_to_the_set_up_that_it_was_sent_for(ada, samples):
    photo, sent = (samples / "tilted-spell.jpg").read_bytes(), ada.room.as_sent("ada")
    ada.act("set-up", actor="Bo", game="dcc")
    ada.room.take_photo("ada", photo, sent)
    assert (standing(), ada.view["intent"]["actor"]) == (["Ada glasspunk 3,6"], "Bo")
    ada.act("set-secret", secret=True)
    sent = ada.room.as_sent("ada")
    ada.act("set-secret", secret=False)
    with pytest.raises(Overtaken, match="Send it again"):
        ada.room.take_photo("ada", photo, sent)


def test_no_seat_is_lost_however_many_come(ada):
    ada.act("set-up", note="the gate")
    with ada.room.changing():
        for number in range(40):
            ada.room.players.playing(f"tab{number}").set_secret(True)
    again = Page("ada")
    assert (again.view["intent"]["note"], again.seated("tab0").view["secret"]) == ("the gate", True)


def test_a_seat_follows_its_character_through_a_renaming_and_its_undoing(ada, bo):
    ada.roll("glasspunk", "6", pool=2)
    bo.act("edit", edit="rename-character", terms={"name": "Ada", "new_name": "Adeline"})
    assert ada.view["roll"]["result"]["actor"] == "Adeline"
    press(bo, "undo")
    ada.act("type-dice", dice="2")
    assert standing() == ["Ada glasspunk 6,2"]


def test_the_referee_answers_for_another_and_keeps_their_own_set_up(ada, bo):
    stamp = ada.roll("cast", "red=6")["roll"]["stamp"]
    with pytest.raises(DicelensError, match="referee"):
        bo.act("follow", number=1)
    with pytest.raises(Overtaken):
        bo.act("add-dice", stamp=stamp, dice="white=3")
    bo.act("set-referee", referee=True)
    assert bo.act("follow", number=1)["roll"]["stamp"] == stamp
    bo.answer("add-dice", dice="white=3")
    bo.answer("choose", option="tilt")
    assert bo.act("type-dice", dice="5")["following"] is None
    assert standing() == ["Ada cast 6,3", "Bo glasspunk 5"]
    assert ada.view["undo"]["summary"] == "Ada: Blast of flame is cast"


def test_ones_own_roll_is_corrected_and_undone_after_others(ada, bo, cli):
    ada.act("type-dice", dice="3")
    entry = bo.act("type-dice", dice="4")["roll"]["entry"]
    assert cli("roll", "dcc", "--dice", "1,2", "--as", "Bo").status == 0
    ada.room.notice_other_writers()
    assert ada.view["roll"]["covers_own"]
    ada.act("follow", number=None)
    ada.answer("fix-die", number=1, value=6)
    bo.act("type-dice", dice="2")
    with pytest.raises(DicelensError, match="another player's"):
        ada.act("undo", entry=entry)
    assert press(ada, "undo")["redo"]["summary"] == "Ada: A good result"
    assert standing() == ["Bo glasspunk 4", "Bo dcc 1,2", "Bo glasspunk 2"]


def test_a_correction_is_scored_as_the_table_stood_at_the_throw(ada, bo):
    ada.roll("cast", "red=5,white=4")
    ada.answer("choose", option="tilt")
    bo.act("edit", edit="set-scene", terms={"absent": ["red"]})
    assert ada.answer("fix-die", number=1, value=6)["roll"]["result"]["cost"] == 2
    view = ada.answer("choose", option="tilt")
    assert (sheet()["magic"], view["state"]["scene"]["red"]["status"]) == (4, "absent")


def test_what_depends_on_an_entry_is_named(ada, bo):
    ada.act("edit", edit="add-character", terms={"name": "Cy"})
    bo.act("set-up", actor="Cy")
    bo.act("type-dice", dice="6")
    with pytest.raises(DicelensError, match=r"Entry 5 \(Cy: A good result\) builds on"):
        press(ada, "undo")


def test_a_correction_overwrites_no_later_change(ada, bo):
    ada.roll("dad6", "6,1,1")
    bo.act("edit", edit="set-character", terms={"name": "Ada", "boons": 3})
    with pytest.raises(DicelensError, match=r"Entry 5 .* has since changed"):
        ada.answer("fix-die", number=2, value=6)
    assert (standing(), sheet()["boons"]) == (["Ada dad6 6,1,1"], 3)


def test_one_surge_does_not_stand_in_the_way_of_undoing_another(ada, bo, campaign):
    for page, dice in [(ada, "red=1,white=1"), (bo, "red=2,white=2")]:
        page.roll("cast", dice)
        page.answer("choose", option="surge")
    press(ada, "undo")
    assert campaign.state()["last_surge"] == {"red": 2, "white": 2}
    press(bo, "undo")
    assert campaign.state()["last_surge"] is None


def test_undos_are_redone_in_order_with_all_that_they_changed(ada, campaign):
    ada.roll("cast", "red=5,white=4", supply=["torch"])
    ada.answer("choose", option="tilt")
    ada.roll("dad6", "1,2,3")
    before = ada.answer("choose", option="roll")
    press(ada, "undo")
    press(ada, "undo")
    ada = Page("ada")
    entry = ada.view["redo"]["entry"]
    ada.act("redo", entry=entry)
    with pytest.raises(Overtaken):
        ada.act("redo", entry=entry)
    after = press(ada, "redo")
    assert (after["state"], after["intent"], after["redo"]) == (
        before["state"],
        before["intent"],
        None,
    )
    assert (standing(), after["roll"]["correctable"]) == (["Ada cast 5,4", "Ada dad6 1,2,3"], True)
    assert "supply" not in ada.act("set-up", game="cast")["intent"]["terms"]


def test_dice_that_were_scored_again_are_not_redone_as_well(ada, bo, samples):
    ada.roll("cast", "red=5,white=4")
    ada.answer("choose", option="tilt")
    press(ada, "undo")
    assert ada.answer("rescore")["redo"] is None
    photo = (samples / "tilted-spell.jpg").read_bytes()
    bo.room.take_photo("bo", photo)
    press(bo, "undo")
    ada.act("set-up", game="glasspunk")
    ada.room.take_photo("ada", photo)
    with pytest.raises(DicelensError, match="scored again"):
        press(bo, "redo")


def test_a_photo_that_was_knowingly_scored_twice_is_redone(ada):
    ada.act("use-sample", name="glasspunk-action.jpg")
    ada.act("use-sample", name="glasspunk-action.jpg")
    ada.answer("accept", question="repeat")
    press(ada, "undo")
    press(ada, "redo")
    assert len(standing()) == 2


def test_undo_takes_an_unfinished_correction_back_with_its_roll(ada):
    ada.roll("cast", "red=5,white=4")
    ada.answer("choose", option="tilt")
    ada.answer("fix-die", number=1, value=6)
    press(ada, "undo")
    assert press(ada, "redo")["roll"]["status"] == "kept"


def test_an_old_roll_still_gives_back_its_note(ada):
    seat = ada.room.seat("ada")
    seat.next_roll.change(note="the gate")
    for _ in range(55):
        seat.take_typed("3")
    for _ in range(55):
        seat.undo()
    assert seat.request.note == "the gate"


def test_a_phone_that_only_films_leaves_the_throws_to_the_one_who_plays(ada):
    assert camera(ada.seated("phone"))["thrower"] == "Ada"
    ada.throw(throw(1, "a red 4"))
    assert (standing(), camera(ada)["contested"]) == (["Ada glasspunk 4"], False)


def test_my_throw_lasts_for_one_roll_with_its_handfuls_and_late_dice(ada, bo):
    ada.act("set-up", terms={"pool": 2})
    ada.act("my-throw", claim="next")
    ada.throw(throw(1, "a red 4"))
    ada.throw(throw(5, "a red 4 stayed", "b red 5"))
    bo.act("my-throw", claim="next")
    bo.throw(throw(9, "c red 1"))
    bo.throw(throw(10, "c red 1 stayed", "d red 2", hand=False))
    bo.throw(throw(14, "e red 6"))
    bo.throw(throw(15, "e red 6 stayed", "f red 3", hand=False))
    assert standing() == ["Ada glasspunk 4,5", "Bo glasspunk 1,2"]
    unclaimed = camera(bo)["unclaimed"]
    assert "(red 6, red 3)" in unclaimed["text"]
    take_unclaimed(ada)
    with pytest.raises(Overtaken):
        bo.act("take-throw", stamp=unclaimed["stamp"])
    assert standing()[2:] == ["Ada glasspunk 6,3"]


def test_dice_that_may_only_have_been_moved_use_up_no_claim(ada, bo):
    ada.throw(throw(1, "a red 4 unclear"))
    assert take_unclaimed(bo)["offers"][0]["why"] == "unclear"
    ada.act("my-throw", claim="next")
    ada.throw(throw(5, "b red 4 unclear"))
    ada.throw(throw(9, "c red 6"))
    assert standing() == ["Ada glasspunk 6"]


def test_a_doubt_about_whose_a_die_is_is_asked_and_not_guessed(ada, bo, monkeypatch):
    monkeypatch.setitem(DICE, "indigo", ((70, 45, 150), WHITE))
    ada.act("edit", edit="bind", terms={"bindings": ["red=Ada", "purple=Ada", "blue=Bo"]})
    ada.throw(throw(1, "a red 4", "b indigo 6", "c blue 2"))
    assert standing() == []
    (question,) = take_unclaimed(ada)["roll"]["result"]["questions"]
    assert (question["kind"], standing()) == ("colour", [])


def test_the_camera_is_kept_for_a_bane_or_on_request(ada, bo):
    ada.act("set-up", game="dad6")
    ada.act("my-throw", claim="next")
    ada.throw(throw(1, "a red 1"))
    ada.answer("choose", option="roll")
    ada.throw(throw(5, "b red 2"))
    assert camera(ada)["thrower"] is None
    bo.act("my-throw", claim="every")
    bo = Page("bo")
    bo.throw(throw(9, "c red 3"))
    bo.throw(throw(13, "d red 4"))
    assert standing() == ["Ada dad6 1", "Ada bane 2", "Bo glasspunk 3", "Bo glasspunk 4"]


def test_a_sleeping_phone_keeps_its_place_for_an_hour(ada, bo):
    assert camera(ada)["thrower"] is None
    ada.room.players.clock = lambda: time.time() + LEFT_AFTER_S + 1
    assert (camera(ada)["mine"], ada.view["others"]) == (True, [])


@pytest.mark.parametrize("claimed", [False, True])
def test_bound_colours_tell_two_players_apart(ada, bo, claimed):
    heard = []
    ada.room.subscribe(heard.append)
    ada.act("edit", edit="bind", terms={"bindings": ["red=Ada", "blue=Bo"]})
    ada.act("my-throw", claim="next" if claimed else None)
    ada.throw(throw(1, "a blue 2"))
    ada.throw(throw(5, "b red 4", "c blue 5", "d red 1"))
    assert sorted(standing()) == ["Ada glasspunk 4,1", "Bo glasspunk 2", "Bo glasspunk 5"]
    assert [event.kind for event in heard].count("thrown") == 2


def test_a_die_that_is_nobodys_leaves_the_throw_to_be_claimed(ada, bo):
    ada.act("edit", edit="bind", terms={"bindings": ["blue=Bo"]})
    ada.throw(throw(1, "a white 4", "b blue 5"))
    assert standing() == []
    take_unclaimed(ada)
    assert standing() == ["Ada glasspunk 4", "Bo glasspunk 5"]


@pytest.mark.parametrize(
    ("game", "terms"), [("storyteller", {"assist": "Bo", "approach": "force"}), ("cast", {})]
)
def test_a_helpers_or_a_spells_dice_make_no_roll_for_their_owner(ada, bo, game, terms):
    ada.act("edit", edit="bind", terms={"bindings": ["red=Ada", "white=Bo"]})
    ada.act("set-up", game=game, terms=terms)
    ada.throw(throw(1, "a red 4", "b white 5"))
    assert len(take_unclaimed(ada)["roll"]["result"]["dice"]) == 2
    assert not any(roll.startswith("Bo") for roll in standing())


def test_a_players_own_camera_needs_no_claim(ada, bo):
    ada.act("my-throw", claim="next")
    bo.throw(replace(throw(1, "a red 4"), owner="bo"))
    assert (standing(), camera(ada)["mine"]) == (["Bo glasspunk 4"], True)
