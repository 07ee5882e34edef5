"""Playing through the routes, as a page does."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dicelens.table.answers import Answers
from dicelens.table.table import Table
from tests.web.serving import next_view, serving


def magic(table):
    return table.view["state"]["characters"]["Ada"]["magic"]


def number_of(roll, colour):
    return next(die["number"] for die in roll["dice"] if die["colour"] == colour)


def test_read_answers_as_the_command_does_and_stores_nothing(table, samples, cli):
    photo = samples / "six-elements.jpg"
    expected = cli("read", photo, "--json").json | {"file": photo.name}
    assert len(expected["dice"]) == 6
    assert table.upload(photo, "/api/read").json() == expected
    assert (table.view["roll"], table.history) == (None, [])


def test_only_the_public_routes_are_described(table):
    assert set(table.get("/openapi.json").json()["paths"]) == {
        "/",
        "/overlay",
        "/api/read",
        "/api/events",
    }


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"files": {"photo": ("notes.jpg", b"no picture")}}, "Cannot read"),
        ({"files": {"picture": b""}}, "form file `photo`"),
        ({"json": {}}, "form file `photo`"),
        ({"files": {"photo": b""}, "params": {"set": "lost"}}, "dice set"),
    ],
)
def test_read_says_what_is_wrong(table, request_, said):
    answer = table.request("POST", "/api/read", **request_)
    assert answer.status_code == 400
    assert said in answer.json()["error"]


def test_a_spell_is_frozen_until_a_choice_is_taken(ada, samples):
    roll = ada.upload(samples / "tilted-spell.jpg").json()["roll"]
    costs = {option["key"]: option["cost"] for option in roll["result"]["options"]}
    assert (roll["status"], costs["tilt"], costs["cancel"], magic(ada)) == ("choosing", 3, 1, 6)
    assert ada.upload(samples / "blast-of-flame.jpg").status_code == 409
    assert ada.ask("type-dice", dice="red=4,white=4").status_code == 409
    assert ada.act("set-up", game="dcc", actor=None)["roll"]["result"] == roll["result"]
    assert ada.answer("choose", option="tilt")["status"] == "kept"
    assert magic(ada) == 3


def test_only_a_doubt_that_matters_holds_the_roll(table, doubting):
    doubting(blue="value")
    roll = table.act("use-sample", name="six-elements.jpg")["roll"]
    assert roll["status"] == "choosing"
    table.answer("discard")
    doubting(red="value")
    roll = table.act("use-sample", name="six-elements.jpg")["roll"]
    assert roll["status"] == "asking"
    assert roll["result"]["questions"][0]["dice"] == [number_of(roll, "red")]
    assert table.answer("fix-die", number=number_of(roll, "red"), value=4)["status"] == "choosing"


def test_correcting_a_finished_roll_replaces_it_and_what_it_spent(ada):
    ada.act("use-sample", name="tilted-spell.jpg")
    roll = ada.answer("choose", option="tilt")
    assert ada.ask("fix-die", stamp=roll["stamp"], number=1, value=9).status_code == 400
    assert (ada.view["roll"]["status"], magic(ada)) == ("kept", 3)
    assert ada.answer("fix-die", number=number_of(roll, "red"), value=4)["status"] == "choosing"
    assert ada.answer("choose", option="tilt")["result"]["source"] == "corrected"
    standing = [each for each in ada.history if each["kind"] == "roll" and not each["undone"]]
    assert (len(standing), magic(ada)) == (1, 5)


def test_a_text_that_is_too_long_is_refused_and_not_cut(table):
    answer = table.ask("set-up", terms={"spell": "x" * 1001})
    assert (answer.status_code, "over 1,000 characters" in answer.json()["error"]) == (422, True)


def test_dice_are_removed_put_back_added_and_retyped(table, samples):
    table.act("set-up", game="glasspunk", terms={"pool": 5})
    assert table.upload(samples / "storyteller.jpg").json()["roll"]["status"] == "asking"
    assert table.answer("drop-die", number=1)["dice"][0]["state"] == "dropped"
    assert table.answer("fix-die", number=1)["dice"][0]["state"] == "counted"
    table.answer("add-dice", dice="1")
    assert table.answer("fix-die", number=4, value=6, colour="red")["dice"][3]["colour"] == "red"
    assert table.act("type-dice", dice="6")["roll"]["result"]["outcome"] == "critical"
    assert table.answer("drop-die", number=5)["status"] == "asking"


def test_dice_thrown_under_the_wrong_terms_are_scored_under_the_right_ones(table, samples):
    assert table.upload(samples / "storyteller.jpg").json()["roll"]["status"] == "asking"
    assert table.act("set-up", game="storyteller")["roll"]["other_terms"]
    assert table.answer("rescore")["result"]["outcome"] == "partial"
    assert table.answer("rescore")["result"]["questions"][0]["kind"] == "repeat"


def test_a_photo_outlasts_terms_that_are_wrong_and_typed_dice_are_refused(table):
    assert (
        "difficulty"
        in table.act("set-up", game="dad6", terms={"difficulty": 0})["setup"]["problem"]
    )
    assert table.ask("type-dice", dice="6").status_code == 400
    assert table.act("use-sample", name="do-anything.jpg")["roll"]["status"] == "stuck"
    table.act("set-up", terms={"difficulty": 2})
    assert table.answer("rescore")["result"]["outcome"] == "success"


def test_terms_are_remembered_for_each_game_but_an_item_is_supplied_once(ada):
    ada.act("edit", edit="add-item", terms={"character": "Ada", "item": "torch", "element": "red"})
    ada.roll("dcc", "3,3", modifier=2)
    ada.roll("cast", "red=4,white=4", supply=["torch"])
    ada.answer("choose", option="tilt")
    assert ada.view["intent"]["terms"] == {"spell": "Blast of flame"}
    assert ada.act("set-up", game="dcc")["intent"]["terms"] == {"modifier": 2}


def test_a_sample_is_played_in_the_game_that_it_shows(table):
    table.act("set-up", terms={"spell": "Fog bank"})
    assert table.act("use-sample", name="storyteller.jpg")["roll"]["status"] == "kept"
    view = table.act("use-sample", name="tilted-spell.jpg")
    assert view["roll"]["result"]["headline"] == "Blast of flame: tilt for 3 Magic"
    assert table.ask("use-sample", name="oracle.jpg").status_code == 409
    assert table.view["intent"] == view["intent"]


def test_a_lone_option_is_taken_unasked(ada):
    assert ada.roll("dad6", "6,6,1")["status"] == "kept"
    assert ada.view["state"]["characters"]["Ada"]["boons"] == 1


def test_the_die_for_a_bane_is_not_taken_for_a_new_challenge(ada):
    ada.roll("dad6", "1,2,3", difficulty=2)
    failure = ada.answer("choose", option="roll")
    assert ada.view["intent"]["game"] == "bane"
    assert ada.act("undo", entry=failure["entry"])["intent"]["game"] == "dad6"
    ada.answer("rescore")
    ada.answer("choose", option="roll")
    view = ada.act("type-dice", dice="3")
    assert view["state"]["banes"] == {"Injury": 1}
    assert (view["intent"]["game"], view["intent"]["terms"]) == ("dad6", {"difficulty": 2})


def test_a_pool_traded_away_needs_no_throw(table):
    assert table.roll("dad6", "", pool=8, trade=1)["result"]["outcome"] == "success"


def test_the_same_tap_on_many_pages_counts_once(ada):
    stamp = ada.roll("cast", "red=5,white=4")["stamp"]
    with ThreadPoolExecutor(4) as pages:
        chosen = pages.map(lambda _: ada.ask("choose", stamp=stamp, option="tilt"), range(4))
        assert sorted(answer.status_code for answer in chosen) == [200, 409, 409, 409]
        assert magic(ada) == 5
        entry = ada.view["undo"]["entry"]
        undone = pages.map(lambda _: ada.ask("undo", entry=entry), range(4))
        assert sorted(answer.status_code for answer in undone) == [200, 409, 409, 409]
    assert magic(ada) == 6


def test_ten_sockets_hear_of_pages_and_of_the_command_line(ada, cli):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(ada.seated(f"s{n}").socket("/page/events")) for n in range(10)
        ]
        for face in range(1, 7):
            ada.roll("dcc", f"1,{face}")
        assert cli("roll", "dcc", "--dice", "6,6", "--as", "Ada").status == 0
        views = [next_view(each, lambda view: view["newest_entry"] == 8) for each in sockets]
    assert {view["roll"]["result"]["total"] for view in views} == {12}


def test_a_removed_character_stops_being_the_one_who_rolls(ada):
    view = ada.act("edit", edit="remove-character", terms={"name": "Ada"})
    assert (view["intent"]["actor"], view["setup"]["count"]) == (None, 2)


def test_a_long_log_comes_whole_and_as_csv(table):
    writer = Table()
    turn = writer.play(writer.prepare("dcc"), None, Answers().add("1,2"))
    for _ in range(20):
        writer.commit(turn)
    assert [entry["id"] for entry in table.history] == list(range(20, 0, -1))
    assert len(table.get("/page/history", limit=3).json()) == 3
    assert len(table.get("/page/history", format="csv").text.splitlines()) == 21
    assert table.get("/page/stats").json()[0]["rolls"] == 40


def test_a_phones_photo_is_shown_upright_and_without_its_tags(table, samples, tmp_path):
    tags = Image.Exif()
    tags.update({0x0112: 6, 0x010F: "Maker of the phone"})
    with Image.open(samples / "tilted-spell.jpg") as image:
        image.rotate(90, expand=True).save(tmp_path / "a.jpg", exif=tags, quality=95)
    picture = table.upload(tmp_path / "a.jpg").json()["roll"]["picture"]
    jpeg = table.get(f"/page/pictures/{picture['name']}").content
    assert Image.open(io.BytesIO(jpeg)).size == (picture["width"], picture["height"]) == (1280, 800)
    assert b"Maker" not in jpeg


def test_any_action_gets_a_view_or_an_error_in_words():
    words = st.text(max_size=8) | st.sampled_from(["red", "6,3", "red=4,white=2", "tilt", "\ud800"])
    numbers = st.integers(-1, 7) | st.just(10**30)
    terms = st.dictionaries(st.sampled_from(["pool", "spell", "name", "scarce"]), words | numbers)
    details = {
        "set-up": {"game": st.sampled_from(["cast", "dad6", "dcc", "?"]), "terms": terms},
        "type-dice": {"dice": words},
        "add-dice": {"dice": words, "stamp": st.none()},
        "fix-die": {"number": numbers, "value": numbers, "colour": words, "stamp": st.none()},
        "drop-die": {"number": numbers, "stamp": st.none()},
        "choose": {"option": words, "stamp": st.none()},
        "edit": {"edit": st.sampled_from(["add-character", "set-scene", "?"]), "terms": terms},
        "undo": {"entry": numbers},
    }
    actions = [{"action": st.just(name), **each} for name, each in details.items()]
    with serving() as table:

        @given(st.one_of(*map(st.fixed_dictionaries, actions)))
        def check(action):
            if "stamp" in action:
                action["stamp"] = (table.view["roll"] or {}).get("stamp", "")
            answer = table.ask(**action)
            assert answer.status_code in (200, 400, 409, 422)
            assert ("setup" if answer.is_success else "error") in answer.json()

        check()


def test_a_remedy_names_the_pages_own_place_and_no_command(ada):
    ada.act("edit", edit="learn-spell", terms={"character": "Ada", "spell": "Mire"})
    assert (
        ada.view["setup"]["problem"] == "Ada does not know Blast of flame. Teach it under Sheets."
    )
    ada.act("edit", edit="set-scene", terms={"absent": ["blue"]})
    problem = ada.act("set-up", terms={"spell": "Mire"})["setup"]["problem"]
    assert problem.endswith("Supply it from inventory, or choose another spell.")
    ada.act("set-up", game="recovery")
    assert ada.ask("type-dice", dice="6").json()["error"].endswith("Record one under Sheets.")
