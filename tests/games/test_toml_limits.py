"""TOML that would cost the parser gigabytes is refused before it is parsed, and no other is."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.table.library.errors import LibraryError
from dicelens.table.library.toml_file import parse

DEEP = ".".join("a" * 2000)
EXCESSES = {
    "dotted key": (f"{DEEP} = 1", "dotted parts at line 1"),
    "spaced key": (f"\n{DEEP.replace('.', ' . ')} = 1", "dotted parts at line 2"),
    "quoted key": (".".join(['"=,"', "'#'", r'"\""'] * 700) + " = 1", "dotted parts"),
    "table": (f"[{DEEP}]", "dotted parts"),
    "list of tables": (f"[[{DEEP}]]", "dotted parts"),
    "inline table": (f"x = {{ {DEEP} = 1 }}", "dotted parts"),
    "many keys": ("".join(f"k{n}.a.a.a.a.a.a.a.a.a.a=1\n" for n in range(10_001)), "100,000"),
    "nested lists": ("x = " + "[" * 2000 + "]" * 2000, "16 deep"),
    "nested tables": ("x = " + "{a=" * 20 + "1" + "}" * 20, "16 deep"),
    "long number": ("x = 0x" + "f" * 5000, "1000 characters"),
    "long text": (f"x = '{'é' * 2**20}'", "over 2 MB"),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_typed_text_past_a_limit(name):
    text, cause = EXCESSES[name]
    with pytest.raises(LibraryError, match=f"^The game .*{cause}"):
        parse(text, "The game")


@pytest.mark.parametrize(
    "command", [("spells", "list", "--spellbook"), ("roll", "oracle", "--dice", "red=1")]
)
def test_each_kind_of_file_past_a_limit(cli, tmp_path, command):
    path = tmp_path / "deep.toml"
    path.write_text(f"{DEEP} = 1")
    run = cli(*command, path)
    assert (run.status, "dotted parts" in run.err) == (1, True)


@given(
    st.lists(st.sampled_from(['"', "'", "\\", "#", "\n", "." * 20, "[" * 20, "a"])).map("".join),
    st.sampled_from(['"""{}"""', "'''{}'''", '"{}"', "'{}'", "1 #{}", None]),
)
def test_no_string_or_comment_is_taken_for_a_key_or_hides_one(content, form):
    text = f"x = {form.format(content) if form else json.dumps(content)}\n"
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return
    assert parse(text, "It") == tables
    with pytest.raises(LibraryError, match="dotted parts"):
        parse(f"{text}{DEEP} = 1", "It")
