"""Numeral dice under a camera in each face, and what Discord and `stats` make of them."""

import pytest

import dicelens
from dicelens.campaign.log import CampaignLog
from dicelens.web.discord_posts import describe
from dicelens.web.roll_view import logged
from tests.table.faces import Play, standing
from tests.table.throws import throw

D4_D8, D2_D8 = {"raises": 1, "lowers": 1}, {"raises": 1, "lowers": 2}


def states(view):
    return [(die["sides"], die["value"], die["state"]) for die in view["roll"]["dice"]]


@pytest.mark.parametrize("face", ["cli", "page", "python"])
@pytest.mark.parametrize(
    "throws",
    [
        [["a red d8=7", "b blue d4=2", "c red d20=1"]],
        [["a red d8=7"], ["a red d8=7 stayed", "b blue d4=2"]],
        [["a red d10=3", "b blue d4=2"], ["b blue d4=2 stayed", "c red d8=7"]],
        [["a red ?", "b blue d4=2"], ["b blue d4=2 stayed", "c red d8=7"]],
    ],
    ids=["at-once", "one-by-one", "wrong-die-first", "unread-first"],
)
def test_a_check_is_rolled_whole_from_the_camera(campaign, sit_at, face, throws):
    film = [throw(10 * n, *dice) for n, dice in enumerate(throws)]
    sit_at(face).play(Play("dcc", film, D4_D8))
    assert standing() == ["Ada dcc 2,7"]


def test_the_terminal_says_which_die_to_type_and_takes_it(command_line, cli):
    command_line.film([throw(1, "a red d8=2")])
    terms = ["--raises=1", "--lowers=2", "--as=Ada", "--camera=film.mp4"]
    run = cli("roll", "dcc", *terms, answers=["2"])
    assert "Pick up a d2 and a d8. Type the d2, which no camera reads." in run.err
    assert standing() == ["Ada dcc 2,2"]


def test_a_die_added_at_the_terminal_is_one_more(command_line, cli):
    command_line.film([throw(1, "a red d6=5")])
    cli("roll", "storyteller", "--pool=2", "--as=Ada", "--camera=film.mp4", answers=["5", "1"])
    assert standing() == ["Ada storyteller 5,5"]


def test_watch_says_which_numeral_dice_were_thrown(command_line, cli):
    command_line.film([throw(1, "a red 3 stayed", "b red d8=2", "c red d4=1 stayed", "d red ?")])
    out = cli("watch", "film.mp4").out
    assert "Only dice 2, 4 were thrown." in out
    assert "type it" in out


def test_a_die_added_on_the_page_is_one_more(page):
    page.act("set-up", game="plain")
    page.throw(throw(1, "a red d6=5"))
    page.answer("add-dice", dice="5")
    assert standing() == ["Ada plain 5,5"]


def test_a_die_typed_before_the_throw_is_shown_once(page):
    assert page.roll("dcc", "d8=6", **D4_D8)["roll"]["wanted_shapes"] == [4]
    view = page.throw(throw(1, "a red d8=7", "b blue d4=2"))
    assert states(view) == [(8, 6, "counted"), (4, 2, "counted"), (8, 6, "stand-in")]
    assert standing() == ["Ada dcc 2,6"]


def test_an_unread_die_is_given_its_shape_and_value_on_the_page(page):
    view = page.act("set-up", game="dcc", terms=D2_D8)
    assert view["setup"]["to_type"] == "Type the d2, which no camera reads."
    view = page.throw(throw(1, "a red ?", "b blue d8=7"))
    assert states(view) == [(None, None, "unread"), (8, 7, "counted")]
    assert (view["roll"]["wanted_shapes"], view["roll"]["result"]["questions"][0]["dice"]) == (
        [2],
        [1],
    )
    view = page.answer("fix-die", number=1, sides=2, value=1)
    assert (states(view)[0], standing()) == ((2, 1, "counted"), ["Ada dcc 1,7"])


def test_a_shape_is_changed_on_the_page_after_the_value(page):
    page.act("set-up", game="plain")
    page.throw(throw(1, "a red d20=17"))
    page.answer("fix-die", number=1, value=19)
    assert states(page.answer("fix-die", number=1, sides=100, value=0)) == [(100, 0, "counted")]
    assert standing() == ["Ada plain 0"]


def test_a_stored_d6_keeps_its_numerals_for_the_log_and_other_pages(page):
    page.act("set-up", game="plain")
    page.throw(throw(1, "a red 3", "b red d6=4"))
    page.answer("fix-die", number=2, value=5)
    log = CampaignLog()
    entry = log.entry(log.last_id())
    for dice in (entry.to_json()["dice"], logged(entry)["dice"]):
        assert [(die["value"], die["marks"]) for die in dice] == [(3, "pips"), (5, "numerals")]


def test_discord_and_stats_tell_each_shape(campaign, cli):
    for time_s in range(20):
        dice = throw(time_s, "a red 3", "b red d6=4", f"c red d4={1 + time_s % 4}", "d red d100=0")
        campaign.roll(dicelens.PlainRoll(), dice.reading, actor="Ada")
    log = CampaignLog()
    assert "Dice: red d6 3, red d6 4, red d4 4, red d% 00" in describe(log.entry(log.last_id()))
    found = {each["shape"]: each["verdict"] for each in cli("stats", "--json").records}
    assert [found[shape].split(" in ")[0].split(":")[0] for shape in ("d4", "d6", "d%")] == [
        "no sign of bias",
        "looks biased",
        "too few to test",
    ]
