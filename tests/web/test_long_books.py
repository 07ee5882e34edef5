"""What a long spellbook costs, counted in calls so that no clock is needed."""

import cProfile
import pstats
import tomllib
from unittest import mock


def write_book(home, count):
    spell = '[[spell]]\nname = "Rime {0} of {1}"\nrecipe = {{ blue = {2}, white = 2 }}\n'
    book = home / "spellbooks" / "long.toml"
    book.parent.mkdir(parents=True, exist_ok=True)
    book.write_text("".join(spell.format(n, count, n % 6 + 1) for n in range(count)), "utf-8")


def test_twice_the_spells_cost_cast_twice_the_calls(cli, home):
    def calls(count):
        write_book(home, count)
        with cProfile.Profile() as profile:
            run = cli("cast", f"Rime 0 of {count}", "--dice", "blue=1,white=2")
        assert run.status == 0, run.err
        return pstats.Stats(profile).total_calls

    calls(1)  # the first pays for the imports
    few, many, twice = calls(2), calls(400), calls(800)
    assert twice - few < 2.2 * (many - few)


def test_the_page_parses_a_book_only_when_it_has_changed(table, home):
    def parsings():
        with mock.patch.object(tomllib, "loads", wraps=tomllib.loads) as loads:
            table.roll("dcc", "3,4")
            table.roll("cast", "red=4,white=4")
            assert table.get("/page/spells").json()["more"] > 0
        return sum("Rime 0" in call.args[0] for call in loads.call_args_list)

    write_book(home, 200)
    assert [parsings(), parsings()] == [1, 0]
    write_book(home, 201)
    assert parsings() == 1
