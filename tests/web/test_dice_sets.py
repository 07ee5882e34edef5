"""A taught set at the table: its names, its mending, and the samples."""

import pytest

from dicelens.calibration.sets.store import load_set, set_names
from tests.web.serving import serving


@pytest.fixture
def taught(table):
    """The table with the set "mine" in use, which calls the red die ember."""
    table.act("calibrate", name="mine")
    table.act("use-sample", name="set-to-teach.jpg")
    table.act("teach", step="rename", group="red", to="ember")
    table.act("teach", step="bind", group="ember", to="fiery")
    table.act("teach", step="accept")
    table.act("calibrate", name=None)
    return table


def counted(roll):
    return sorted(die["colour"] for die in roll["dice"] if die["state"] == "counted")


def test_the_photo_on_show_takes_a_new_sets_names_and_the_log_keeps_its_own(taught):
    roll = taught.act("use-sample", name="set-thrown-again.jpg")["roll"]
    taught.act("set-up", game="cast")
    assert counted(roll) == ["ember", "white"]
    white = next(die["number"] for die in roll["dice"] if die["colour"] == "white")
    assert taught.answer("fix-die", number=white, colour="ember")["status"] == "asking"
    roll = taught.act("use-set", name="none")["roll"]
    assert (roll["status"], counted(roll)) == ("choosing", ["red", "white"])
    taught.answer("choose", option="cancel")
    assert counted(taught.act("use-set", name="mine")["roll"]) == ["ember", "white"]
    assert [die["colour"] for die in taught.history[0]["dice"]] == ["red", "white"]


def test_the_players_own_name_is_used_in_every_text(taught, cli):
    assert dict(taught.view["called"])["red"] == "ember"
    taught.roll("cast", "ember=6,white=1")
    assert taught.answer("choose", option="surge")["result"]["headline"] == (
        "A surge of ember 6, white 1"
    )
    view = taught.act("set-up", terms={"absent": ["red"]})
    assert view["setup"]["problem"].startswith("Ember (fiery) is absent.")
    assert dict(view["called"])["red"] == "ember"
    roll = taught.roll("oracle", "ember=2,orange=1,yellow=1,green=1,blue=1,purple=1")
    assert roll["result"]["steps"][0].endswith("(ember 2)")
    taught.act("use-set", name="mine", default=True)
    assert "ember 4, white 4" in cli("spells", "list").out


def test_a_spell_says_which_element_the_set_has_no_die_for(taught):
    assert taught.act("set-up", game="cast")["setup"]["unbound"] is None
    setup = taught.act("mend-set", step="bind", colour="ember", to="")["setup"]
    assert setup["unbound"].startswith('No colour of the set "mine" is fiery. Bind one')
    for terms in ({"spell": "Mire"}, {"spell": None}):
        assert taught.act("set-up", terms=terms)["setup"]["unbound"] is None
    taught.act("edit", edit="bind", terms={"bindings": ["orange=fiery"]})
    assert taught.act("set-up", terms={"spell": "Blast of flame"})["setup"]["unbound"] is None


def test_a_set_that_has_gone_and_a_doubtful_pool_get_the_pages_remedies(cli, samples):
    cli("calibrate", "mine", str(samples / "set-to-teach.jpg"), "--names", "a,b,c,d,e,f,g,h")
    with serving() as table:
        table.act("use-set", name="mine")
        refused = table.ask("edit", edit="bind", terms={"bindings": ["red=firey"]}).json()["error"]
        assert refused.endswith('say so with "Pools only", in Bind colours on Sheets.')
    cli("sets", "remove", "mine")
    with serving() as table:
        assert "Teach a new one under Dice. The default names" in table.view["trouble"]


def test_each_mending_is_a_lesson_and_the_last_undo_asks_first(taught):
    def undo(**how):
        lesson = taught.view["sets"]["in_use"]["last_lesson"]["id"]
        return taught.ask("mend-set", step="undo", lesson=lesson, **how)

    before = load_set("mine")
    taught.act("mend-set", step="rename", colour="ember", to="flame")
    taught.act("mend-set", step="merge", colour="orange", to="flame")
    taught.act("mend-set", step="remove", colour="yellow")
    blue = next(each for each in taught.get("/page/examples").json() if each["name"] == "blue")
    taught.act("mend-set", step="move", example=blue["id"], to="sky")
    refused = taught.ask("mend-set", step="bind", colour="sky", to="aqeous")
    assert 'Did you mean "aqueous"?' in refused.json()["error"]
    view = taught.act("mend-set", step="bind", colour="sky", to="aqueous")
    assert sorted(view["colours"]) == ["black", "flame", "green", "purple", "sky", "white"]
    assert load_set("mine").bindings == {"flame": "fiery", "sky": "aqueous"}

    assert [undo().status_code for _ in range(6)] == [200] * 5 + [400]
    assert load_set("mine") == before
    assert undo(sure=True).json()["sets"]["in_use"] is None
    assert set_names() == []


def test_a_sample_drops_the_last_rolls_terms_and_keeps_those_set_since(table):
    table.roll("dad6", "6,6,6", difficulty=3, level=1)
    table.act("set-up", terms={"difficulty": 2}, only=["pink"])
    view = table.act("use-sample", name="do-anything.jpg")
    assert (len(counted(view["roll"])), view["intent"]["terms"]) == (5, {"difficulty": 2})
    table.roll("dcc", "3,4")
    assert (
        table.act("use-sample", name="crowded-tray.jpg")["roll"]["result"]["terms"]["difficulty"]
        == 1
    )


def test_supply_offers_only_the_rollers_own_items(ada):
    def offered(actor):
        games = ada.act("set-up", actor=actor)["forms"]["games"]
        terms = next(game["terms"] for game in games if game["name"] == "cast")
        return next(term["suggestions"] for term in terms if term["name"] == "supply")

    ada.act("edit", edit="add-character", terms={"name": "Bo"})
    ada.act("edit", edit="add-item", terms={"character": "Bo", "item": "flask", "element": "blue"})
    assert [offered(actor) for actor in ("Bo", "Ada", None)] == [["flask"], [], []]
