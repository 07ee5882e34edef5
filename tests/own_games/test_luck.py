"""Each character's results against their odds."""

from dicelens import Campaign, Notation, OwnGame
from tests.games.playing import keep, seen, table_with


def lines(cli, *flags):
    return {
        (each["actor"], each["game"]): {
            r["name"]: (r["got"], r["expected"]) for r in each["results"]
        }
        for each in cli("stats", "--luck", *flags, "--json").records
    }


def test_results_stand_beside_their_odds_and_typed_dice_can_be_left_out(cli):
    table = table_with("Ada", "Bo")
    keep(table, Notation("2d6+1"), "6,5")
    keep(table, Notation("d6"), seen("red 1"))
    keep(table, OwnGame("climb", term=["grip=1", "height=1"]), "6", actor="Bo")
    assert lines(cli) == {
        ("Ada", "dice"): {"total": (13, 11.5)},
        ("Bo", "Climb"): {"success": (1, 0.33), "stuck": (0, 0.67)},
    }
    assert lines(cli, "--no-typed") == {("Ada", "dice"): {"total": (1, 3.5)}}
    assert [each["rolls"] for each in cli("stats", "--no-typed", "--json").records] == [1]
    assert "Ada's luck in 2 rolls of Dice notation" in cli("stats").out


def test_luck_follows_a_new_name_and_forgets_what_is_undone():
    table = table_with("Ada")
    keep(table, Notation("d6"), "6")
    table.edit("rename-character", {"name": "Ada", "new_name": "Eve"})
    keep(table, Notation("d6"), "5", actor="Eve")
    keep(table, Notation("d6"), "1", actor="Eve")
    table.undo()
    (luck,) = Campaign().luck()
    assert (luck["actor"], luck["rolls"], luck["results"][0]["got"]) == ("Eve", 2, 11)


def test_where_all_is_left_out_it_says_what_was_looked_for(cli):
    keep(table_with("Ada", "Bo"), Notation("d6"), "6")
    assert "No rolls from a photo or a camera yet" in cli("stats", "--no-typed").out
    assert "No rolls by Bo yet" in cli("stats", "--as", "bo").out
