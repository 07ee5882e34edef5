"""Changing one's mind in mid-roll. Only the page keeps a roll open between two sets of dice."""

import random
from contextlib import suppress

import pytest

from dicelens.campaign.errors import CampaignError
from dicelens.campaign.log import CampaignLog
from dicelens.errors import DicelensError
from dicelens.table.errors import Overtaken
from tests.table.faces import Page, sheet, standing
from tests.table.throws import throw

BLAST = {"spell": "Blast of flame"}


def undo(page):
    return page.act("undo", entry=page.view["undo"]["entry"])


def take_up(page):
    return page.act("answer-offer", stamp=page.view["offers"][0]["stamp"], take=True)


def test_a_roll_that_is_put_aside_says_so_and_can_be_finished(page):
    page.roll("glasspunk", "6", pool=2)
    page.act("set-up", actor="Bo")
    (offer,) = page.act("type-dice", dice="1 2 3")["offers"]
    assert offer["text"] == "Ada's Glasspunk action roll (6) was put aside unfinished."
    page = Page()
    assert take_up(page)["roll"]["result"]["actor"] == "Ada"
    assert page.act("type-dice", dice="4")["offers"] == []
    assert standing() == ["Bo glasspunk 1,2,3", "Ada glasspunk 6,4"]


def test_dice_typed_for_a_roll_still_join_its_photo(page, samples):
    page.roll("glasspunk", "1", pool=3)
    page.room.take_photo("", (samples / "tilted-spell.jpg").read_bytes())
    assert (standing(), page.view["offers"]) == (["Ada glasspunk 3,6,1"], [])


def test_typed_dice_replace_a_roll_that_wants_no_more(page):
    page.act("set-up", game="glasspunk")
    page.throw(throw(1, "a red 6 value"))
    assert "(red 6) was put aside" in page.act("type-dice", dice="5")["offers"][0]["text"]
    assert standing() == ["Ada glasspunk 5"]


def test_dice_that_are_refused_put_nothing_aside(page):
    page.roll("dcc", "6")
    with pytest.raises(DicelensError, match="no face 9"):
        page.roll("glasspunk", "9")
    assert (page.view["roll"]["result"]["game"], page.view["offers"]) == ("dcc", [])


def test_moved_dice_count_only_when_the_player_says(page):
    page.act("set-up", game="glasspunk")
    page.throw(throw(1, "a red 4", "b white 2"))
    view = page.throw(throw(5, "c red 4 unclear", "b white 2 stayed"))
    assert (view["roll"]["status"], view["offers"][0]["why"]) == ("kept", "unclear")
    take_up(page)
    with pytest.raises(Overtaken):
        page.act("answer-offer", stamp=view["offers"][0]["stamp"], take=True)
    assert standing() == ["Ada glasspunk 4,2", "Ada glasspunk 4"]
    page.throw(throw(9, "d red 1 unclear"))
    assert page.throw(throw(13, "e red 6"))["offers"] == []


def test_a_late_die_for_another_character_amends_nothing(page):
    page.act("set-up", game="glasspunk")
    page.throw(throw(1, "a red 4"))
    page.act("set-up", actor="Bo")
    page.throw(throw(2, "a red 4 stayed", "b blue 6", hand=False))
    assert standing() == ["Ada glasspunk 4", "Bo glasspunk 6"]


@pytest.mark.parametrize(
    ("game", "own", "shared"),
    [
        ("dad6", {"level": 3}, {"difficulty": 2}),
        ("storyteller", {"pool": 2, "assist": "Bo"}, {"position": "desperate"}),
        ("cast", {"magic": 2, "supply": ["torch"]}, BLAST),
    ],
)
def test_what_describes_a_roller_lapses_with_them(page, game, own, shared):
    page.act("set-up", game=game, terms=own | shared)
    page.act("set-up", game="dcc")
    page.act("set-up", actor="Bo")
    assert page.act("set-up", game=game)["intent"]["terms"] == shared
    page.act("set-up", terms=own)
    assert page.act("set-up", actor="Ada")["intent"]["terms"] == shared


@pytest.mark.parametrize("undone_from", ["page", "cli", "another game"])
def test_undo_gives_back_the_supply_and_the_note(page, campaign, cli, undone_from):
    campaign.edit("scene set", scarce=["red"])
    page.act("set-up", note="the gate")
    page.roll("cast", "red=5,white=4", supply=["torch"])
    assert page.answer("choose", option="tilt")["intent"]["terms"] == BLAST
    if undone_from == "cli":
        cli("undo")
        page.room.notice_other_writers()
    elif undone_from == "page":
        undo(page)
    else:
        page.act("set-up", game="dcc")
        undo(page)
        page.act("set-up", game="cast")
    page.answer("rescore")
    roll = page.answer("choose", option="tilt")["roll"]
    assert (roll["result"]["spent"], roll["note"], sheet()["inventory"]) == (1, "the gate", [])


def test_undo_gives_back_the_trade_under_terms_changed_since(page):
    page.roll("dad6", "1", pool=9, trade=1)
    page.act("set-up", terms={"prize": "gold"})
    assert undo(page)["intent"]["terms"] == {"pool": 9, "trade": 1, "prize": "gold"}


def test_a_correction_that_is_discarded_leaves_the_roll_as_it_was(page, campaign):
    page.roll("cast", "red=6,white=3")
    kept, log = page.answer("choose", option="tilt")["roll"], campaign.history()
    correction = page.answer("fix-die", number=1, value=5)["roll"]
    assert (correction["status"], correction["result"]["magic"]) == ("choosing", 6)
    assert Page().answer("discard")["roll"] == kept
    assert (campaign.history(), sheet()["magic"]) == (log, 3)


def test_a_correction_outlasts_other_entries_unless_they_build_on_its_roll(page, campaign):
    page.roll("cast", "red=6,white=3")
    page.answer("choose", option="tilt")
    page.answer("fix-die", number=1, value=5)
    campaign.edit("character set", name="Bo", magic=1)
    rest = campaign.edit("character set", name="Ada", magic=6)
    page.room.notice_other_writers()
    assert f"Entry {rest['id']} (Ada's Magic: 3 -> 6) builds on" in page.view["roll"]["problem"]
    undo(page)
    page.answer("choose", option="tilt")
    assert (standing(), sheet()["magic"], sheet("Bo")["magic"]) == (["Ada cast 5,3"], 4, 1)


def test_undoing_a_bane_and_its_failure_goes_back_to_the_challenge(page):
    page.roll("dad6", "1,2,3", difficulty=2)
    assert "for the bane" in page.answer("choose", option="roll")["intent"]["due"]
    page.act("type-dice", dice="3")
    page = Page()
    assert undo(page)["intent"]["game"] == "bane"
    intent = undo(page)["intent"]
    assert (intent["game"], intent["terms"], intent["due"]) == ("dad6", {"difficulty": 2}, "")


def test_a_bane_is_rolled_by_whoever_failed_and_then_the_next_player_is_up(page):
    page.roll("dad6", "1,2,3")
    page.act("set-up", actor="Bo", game="dcc")
    page.answer("choose", option="roll")
    page.act("type-dice", dice="3")
    page.act("type-dice", dice="4,4")
    assert standing() == ["Ada dad6 1,2,3", "Ada bane 3", "Bo dcc 4,4"]


@pytest.mark.parametrize("retry", ["the button", "typed dice", "a throw"])
def test_a_roll_that_the_disk_refused_is_stored_at_the_next_try(page, monkeypatch, retry):
    def full(*_, **__):
        raise CampaignError("The disk is full.")

    page.roll("cast", "red=6,white=3")
    with monkeypatch.context() as patch:
        patch.setattr(CampaignLog, "record", full)
        with pytest.raises(CampaignError):
            page.answer("choose", option="tilt")
        with pytest.raises(CampaignError):
            page.act("type-dice", dice="red=1")
    page = Page()
    assert page.view["roll"]["unstored"]
    if retry == "the button":
        page.answer("rescore")
    elif retry == "typed dice":
        page.act("type-dice", dice="red=1")
    else:
        page.throw(throw(1, "a red 1"))
    assert (standing(), sheet()["magic"]) == (["Ada cast 6,3"], 3)


def test_a_roll_whose_question_merely_went_away_is_not_stored_unasked(page, samples):
    page.act("set-up", game="glasspunk")
    for _ in range(2):
        page.room.take_photo("", (samples / "tilted-spell.jpg").read_bytes())
    undo(page)
    assert "put aside" in page.throw(throw(1, "a red 1"))["offers"][0]["text"]
    assert standing() == ["Ada glasspunk 1"]


def test_nobodys_boons_roll_forward_once(page):
    page.act("set-up", actor=None)
    assert page.roll("dad6", "6,6,1")["intent"]["terms"] == {"boons": 1}
    view = page.act("type-dice", dice="1,1,1")
    assert (view["roll"]["result"]["outcome"], view["intent"]["terms"]) == ("success", {})
    assert undo(page)["intent"]["terms"] == {"boons": 1}
    assert undo(page)["intent"]["terms"] == {}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_changed_between_dice_no_roll_is_mixed(page, seed):
    """Each character and game has a face of its own, so a die in the wrong roll shows."""
    rng, faces = random.Random(seed), {"Ada dcc": 1, "Ada glasspunk": 2, "Bo dcc": 3}
    faces["Bo glasspunk"] = 4
    page.act("set-up", game="dcc")
    for step in range(40):
        intent = page.view["intent"]
        face = faces[f"{intent['actor']} {intent['game']}"]
        moves = [
            lambda: page.act("set-up", actor=rng.choice(["Ada", "Bo"])),
            lambda: page.act("set-up", game="dcc"),
            lambda: page.act("set-up", game="glasspunk", terms={"pool": rng.choice([2, None])}),
            *[lambda face=face: page.act("type-dice", dice=str(face))] * 3,
            *[lambda f=face, s=step: page.throw(throw(s, f"{chr(97 + s % 26)} red {f}"))] * 3,
            lambda: page.view["offers"] and take_up(page),
            lambda: page.view["roll"] and page.view["roll"].get("stamp") and page.answer("discard"),
        ]
        with suppress(Overtaken):
            rng.choice(moves)()
    rolls = [roll.rpartition(" ") for roll in standing()]
    assert len(rolls) > 3
    assert all(set(dice.split(",")) == {str(faces[whose])} for whose, _, dice in rolls)


@pytest.mark.parametrize("again", [("c red 4", "d red 6"), ("c red 4", "d red 6", "e red 1")])
def test_a_handful_that_replaces_an_unfinished_roll_says_so(page, again):
    page.act("set-up", game="glasspunk", terms={"pool": 3})
    page.throw(throw(1, "a red 2", "b red 3"))
    (offer,) = page.throw(throw(9, *again))["offers"]
    assert offer["text"] == "Ada's Glasspunk action roll (red 2, red 3) was put aside unfinished."
    assert [die["value"] for die in take_up(page)["roll"]["result"]["dice"]] == [2, 3]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (("a red 2", "b red 3"), ("c red 4",)),
        (("a red 2", "b red 3"), ("a red 2 stayed", "c red 4")),
        (("a red 2 value",), ("c red 4",)),
    ],
)
def test_a_further_handful_or_a_doubtful_dies_rethrow_replaces_nothing(page, first, then):
    page.act("set-up", game="glasspunk", terms={"pool": 3})
    page.throw(throw(1, *first))
    assert page.throw(throw(9, *then))["offers"] == []


@pytest.mark.parametrize(
    ("game", "terms", "name"),
    [("game", {"game": "duel"}, "duel"), ("dice", {"notation": "2D6 + 1"}, "2d6+1")],
)
def test_a_roll_that_is_put_aside_goes_by_its_own_name(page, game, terms, name):
    page.act("set-up", game=game, terms=terms)
    page.act("type-dice", dice="red=6")
    (offer,) = page.roll("plain", "1")["offers"]
    assert offer["text"] == f"Ada's {name} roll (red 6) was put aside unfinished."
