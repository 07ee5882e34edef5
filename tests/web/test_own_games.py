"""Players' own games on the page: the editor's routes, and then an evening in Chromium."""

from pathlib import Path

import pytest

from tests.table.throws import throw
from tests.web.serving import serving
from tests.web.test_browser import choose_game, group, headline, press, type_dice

SORTIE = (Path(__file__).parent.parent / "fixtures" / "game-v1.toml").read_text(encoding="utf-8")
AMBUSH = """pushes = 1
[terms]
raiders = 2
[pools]
attack = { colour = "red", dice = "raiders", keep = [6] }
defence = { colour = "blue", dice = 1, keep = [1, 2, 3, 4, 5, 6] }
[[outcomes]]
name = "<b>hit</b>"
when = "highest(attack) > highest(defence)"
[[outcomes]]
name = "held"
"""


def post(table, path, **body):
    return table.request("POST", f"/page/games/{path}", json=body)


def test_a_trial_passes_over_what_the_text_no_longer_has_and_stores_nothing(table, home):
    dice = {"attack": [1, 2, 9, 6], "defence": [5], "gone": [3]}
    trial = post(table, "trial", name="", text=AMBUSH, terms={"gone": 1}, dice=dice).json()
    assert trial["dice"] == {"attack": [2, 6], "defence": [5]}
    assert trial["result"]["outcome"] == "<b>hit</b>"
    assert trial["setup"]["odds"]["chances"]["held"] == "91/216"
    trial = post(table, "trial", name="", text=AMBUSH, terms={"raiders": 5000}).json()
    assert ("Lower the terms" in trial["problem"], len(trial["terms"])) == (True, 1)
    assert (table.history, list(home.glob("games/*"))) == ([], [])


def test_saving_replaces_only_the_version_that_was_opened(table, home):
    assert post(table, "save", name="Mine", text=AMBUSH).json() == {"name": "Mine"}
    assert post(table, "save", name="mine", text=SORTIE).status_code == 409
    assert post(table, "save", name="duel", text=SORTIE).status_code == 409
    stamp = table.get("/page/games/text", name="mine").json()["stamp"]
    assert post(table, "save", name="mine", text=SORTIE, stamp=stamp).status_code == 200
    late = post(table, "save", name="mine", text=AMBUSH, stamp=stamp)
    assert "changed since you opened it" in late.json()["error"]
    assert post(table, "save", name="mine", text="[pools", insist=True).status_code == 400
    assert [path.read_text(encoding="utf-8") for path in home.glob("games/*")] == [SORTIE]


@pytest.mark.parametrize("name", ["", "../outside", "a/b", "con", "x" * 300])
def test_a_games_name_is_never_a_path(table, home, name):
    assert post(table, "save", name=name, text=AMBUSH).status_code == 400
    assert table.get("/page/games/text", name=name).status_code == 400
    assert list(home.parent.glob("outside*")) == list(home.glob("games/*")) == []


def test_an_imported_file_is_read_as_the_command_line_reads_it(table):
    def imported(encoding):
        return table.request("POST", "/page/games/import", content=SORTIE.encode(encoding)).json()

    assert imported("utf-16") == imported("utf-8-sig") == {"text": SORTIE}
    assert "Save it again as UTF-8" in imported("cp1252")["error"]


def test_the_page_outlives_a_game_that_is_deleted_in_play(ada, home):
    post(ada, "save", name="mine", text=AMBUSH)
    ada.act("set-up", game="game", terms={"game": "mine"})
    ada.act("type-dice", dice="red=6,red=6,blue=1")
    ada.act("type-dice", dice="red=1,red=1,blue=1")
    (home / "games" / "mine.toml").unlink()
    view = ada.answer("discard") and ada.view
    assert 'no game "mine"' in view["setup"]["problem"]
    assert view["roll"]["result"]["headline"] == "mine: <b>hit</b>"


def test_a_push_waits_for_its_dice_through_a_restart():
    with serving() as table:
        table.act("set-up", game="game", terms={"game": "climb"})
        table.act("type-dice", dice="5,6,2,3")
        table.answer("choose", option="push")
    with serving() as table:
        result = table.act("type-dice", dice="1,6")["roll"]["result"]
        assert (result["values"], len(table.history)) == ({"holds": 3, "slips": 2}, 1)


def test_a_push_under_the_shared_camera_goes_to_the_player_who_took_it(ada):
    ada.seated("other").act("set-up", game="plain")
    ada.act("set-up", game="game", terms={"game": "climb", "grip": 3})
    room = ada.server.room
    room.take_throw(throw(1, "a red 5", "b red 2", "c red 3"))
    ada.act("take-throw", stamp=room.throws.unclaimed.stamp)
    ada.answer("choose", option="push")
    room.take_throw(throw(9, "a red 5 stayed", "d red 6", "e red 2"))
    ada.answer("choose", option="keep")
    (entry,) = (each for each in ada.history if each["kind"] == "roll")
    assert (entry["actor"], entry["summary"]) == ("Ada", "Climb: success (pushed)")


def test_a_long_spellbook_is_searched_and_says_how_much_is_not_shown(table, home):
    spell = '[[spell]]\nname = "Spell {}"\nrecipe = {{ red = 4 }}\n'
    (home / "spellbooks").mkdir()
    (home / "spellbooks" / "long.toml").write_text("".join(map(spell.format, range(150))))
    book = table.get("/page/spells", search=" SPELL ").json()
    assert (len(book["spells"]), book["more"]) == (100, 50)
    (found,) = table.get("/page/spells", search="spell 149").json()["spells"]
    assert found["name"] == "Spell 149"


def test_the_table_makes_the_four_games_its_own(visit, ada):
    from playwright.sync_api import expect

    page = visit(ada)
    dialog = page.get_by_role("dialog")

    def save():
        press(dialog, "Save")
        dialog.wait_for(state="hidden")

    press(page, "Show every game's trackers")
    press(page, "Teach Ada a spell")
    dialog.get_by_role("combobox", name="Spell").select_option("Fog bank")
    save()
    press(page, "Name your own")
    dialog.get_by_role("textbox", name="Name").fill("The dog wakes")
    save()
    press(page, "Start a clock")
    dialog.get_by_role("textbox", name="Name").fill("Dawn")
    save()
    state = ada.view["state"]
    assert state["bane_kinds"] == {"The dog wakes": "Enemies close in"}
    assert state["clocks"]["Dawn"]["linked"]
    press(page, "Spells")
    expect(page.locator(".spell > b")).to_have_text(["Fog bank"])


def test_a_game_is_written_tried_played_pushed_and_exported(visit, ada, tmp_path):
    from playwright.sync_api import expect

    page = visit(ada)
    choose_game(page, "A game of your own")
    press(page, "Write or import")
    editor, text = page.get_by_role("dialog"), page.get_by_label("The game's file")
    text.fill(AMBUSH.replace("highest(attack)", "highest(atack)"))
    expect(editor).to_contain_text('Did you mean "attack"?')
    page.keyboard.press("Escape")
    press(page, "Write or import")
    expect(text).to_have_value(AMBUSH.replace("highest(attack)", "highest(atack)"))
    (file := tmp_path / "ambush.toml").write_text(AMBUSH, encoding="utf-16")
    editor.locator("input[type=file]").set_input_files(file)
    expect(editor.get_by_label("Odds")).to_contain_text("125/216")
    for pool, face in (("attack", "5"), ("attack", "2"), ("defence", "4")):
        press(group(editor, f"Add to {pool}"), face)
    expect(editor.locator(".tried h3")).to_have_text("ambush: <b>hit</b>")
    with page.expect_download() as download:
        press(editor, "Export")
    assert Path(download.value.path()).read_text(encoding="utf-8") == AMBUSH
    press(editor, "Save and play")
    editor.wait_for(state="hidden")

    press(page, "Raiders: one more")
    expect(page.get_by_label("Dice and odds")).to_contain_text("3 red dice for attack")
    type_dice(page, "red 1 red 2 red 3 blue 4")
    press(page, "Push: throw 3 dice again")
    expect(headline(page)).to_have_text("Throw them again")
    press(page, "Tap in")
    for face in "115":
        press(group(editor, "attack"), face)
    press(editor, "Roll")
    expect(headline(page)).to_have_text("ambush: <b>hit</b> (pushed)")

    press(page, "Throw some again")
    press(editor, "blue 4")
    press(editor, "Pick these up")
    type_dice(page, "6")
    expect(headline(page)).to_have_text("ambush: held (pushed) (some thrown again)")
    assert [each["kind"] for each in ada.history if not each["undone"]].count("roll") == 1

    press(page, "Dice")
    luck = page.get_by_role("region", name="Luck")
    expect(luck.get_by_role("row", name="Held")).to_have_text("Held10.3")
    press(luck, "Leave typed dice out")
    expect(luck.get_by_role("table")).to_have_count(0)


def test_a_term_may_be_called_game_or_term(table):
    text = (
        '[terms]\ngame = 1\nterm = 0\n[pools]\na = {dice = "game"}\n[values]\nv = "sum(a) + term"'
    )
    post(table, "save", name="hunt", text=text)
    inputs = table.act("set-up", game="game", terms={"game": "hunt"})["setup"]["own_terms"]
    assert [each["label"] for each in inputs] == ["Game", "Term"]
    terms = {each["name"]: number for each, number in zip(inputs, (2, 10), strict=True)}
    assert table.roll("game", "3,4", **terms)["result"]["values"] == {"v": 17}
    trial = post(table, "trial", name="hunt", text=text, terms=terms, dice={"a": [3, 4]}).json()
    assert trial["result"]["values"] == {"v": 17}
