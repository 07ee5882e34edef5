import errno
import json
import os
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens import DicelensError
from dicelens.calibration.sets import file as set_file
from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSetError
from tests.colours.painted import answers, reading, taught

FIXTURES = Path(__file__).parent.parent / "fixtures"
FIXTURE = FIXTURES / "dice-set-1.json"


def edited(change):
    whole = json.loads(FIXTURE.read_bytes())
    change(whole)
    return json.dumps(whole).encode()


def first_measures(whole):
    return whole["lessons"][0]["examples"][0]["measures"]


def test_a_set_of_the_first_format_still_opens_and_names_dice(home):
    store.import_set(FIXTURE)
    shutil.copy(FIXTURES / "default-set-1.json", home / "default-set.json")
    dice_set = store.choose_set(None)
    assert (dice_set.name, dice_set.bindings) == ("Café", {"rubí": "fiery"})
    assert [lesson.kind for lesson in dice_set.lessons] == ["teaching", "correction"]
    named = reading("white", "red", "blue", dice_set=dice_set, table="green", lamp="warm")
    assert answers(named) == ["bone", "rubí", "sea"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    ],
)
def test_however_an_editor_saves_it_the_set_is_the_same(saved):
    dice_set = store.import_bytes(saved(FIXTURE.read_text(encoding="utf-8")))
    assert (dice_set.name, dice_set.lessons) == ("Café", store.import_set(FIXTURE, "b").lessons)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "it is empty"),
        (lambda: FIXTURE.read_bytes()[:500], "JSON breaks at line"),
        (lambda: FIXTURE.read_text(encoding="utf-8").encode("cp1252"), "not UTF-8"),
        (lambda: b"[" * 100_000, "cannot be read"),
        (lambda: b'{"name": "a"}', 'does not say "format"'),
        (lambda: FIXTURE.read_bytes().replace(b'"pips"', b'"body"'), "'body' stands twice"),
        (lambda: edited(lambda s: s.update(version=3)), "newer dicelens"),
        (lambda: edited(lambda s: s.update(version="1")), '"version" as a whole number'),
        (lambda: edited(lambda s: s.update(lessons=[])), "no examples"),
        (lambda: edited(lambda s: s.update(lessons=s["lessons"] * 2)), "the same id"),
        (
            lambda: edited(lambda s: first_measures(s).pop("pips")),
            'example 1 of lesson 1 needs "pips"',
        ),
        (lambda: edited(lambda s: first_measures(s).update(body=[1, 2, 1e999])), "from 0 to 255"),
    ],
)
def test_a_damaged_or_newer_file_names_the_cause_and_is_never_overwritten(home, content, cause):
    path = home / "sets" / "mine.json"
    path.parent.mkdir()
    path.write_bytes(content())
    for attempt in (
        lambda: store.load_set("mine"),
        lambda: taught("red"),
        lambda: lessons.take_back("mine"),
    ):
        with pytest.raises(DiceSetError, match=cause) as raised:
            attempt()
        assert str(path) in str(raised.value)
    with pytest.raises(DiceSetError, match="already a dice set"):
        store.import_set(FIXTURE, "Mine")
    assert path.read_bytes() == content()
    assert store.remove_set("mine").read_bytes() == content()


@given(st.integers(0, 3000), st.integers(0, 12), st.binary(max_size=4) | st.just(b"null"))
def test_any_edit_gives_a_set_that_survives_saving_or_our_error(place, cut, put):
    data = FIXTURE.read_bytes()
    with suppress(DiceSetError):
        found = set_file.from_bytes(data[:place] + put + data[place + cut :], "It", "")
        assert set_file.from_bytes(set_file.to_text(found).encode(), "It", "") == found


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [("fsync", errno.ENOSPC, "disk is full"), ("open", errno.EROFS, "disk is read-only")],
)
def test_a_full_or_read_only_disk_loses_nothing(monkeypatch, call, code, cause):
    before = taught("red")

    def refuse(*args, **kwargs):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, call, refuse)
    with pytest.raises(DicelensError, match=cause):
        taught("blue")
    assert store.load_set("mine") == before


def test_lessons_given_at_once_are_all_kept():
    dice = reading("red").dice
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: lessons.teach("mine", dice, [f"die {n}"]), range(8)))
    assert sorted(store.load_set("mine").colours) == [f"die {n}" for n in range(8)]


@pytest.mark.parametrize(
    "name", ["../up", "a\\b", "C:", "con", "NUL.x", ".hid", "end.", "None", " "]
)
def test_a_name_that_no_file_could_have_is_refused(home, name):
    with pytest.raises(DiceSetError, match=r"name"):
        store.import_bytes(edited(lambda whole: whole.update(name=name)))
    assert list(home.rglob("*.json")) == []


def test_a_name_that_the_locale_cannot_write_is_refused(monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    with pytest.raises(DiceSetError, match="locale cannot put"):
        store.import_set(FIXTURE)


def test_sets_are_chosen_in_any_spelling_and_one_may_be_the_default():
    assert store.choose_set(None) is None
    dice_set = taught("red", name="Grey Tower 塔")
    assert store.choose_set("gray-tower 塔") == dice_set
    with pytest.raises(DiceSetError, match='Did you mean "Grey Tower 塔"'):
        store.choose_set("grey towr")
    store.make_default("grey tower 塔")
    assert (store.choose_set(None), store.choose_set("None")) == (dice_set, None)
    store.remove_set("grey tower 塔")
    assert store.choose_set(None) is None


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"version": 2}', "newer")]
)
def test_a_bad_choice_of_default_is_reported_and_kept(home, content, cause):
    taught("red")
    (home / "default-set.json").write_text(content)
    for attempt in (lambda: store.choose_set(None), lambda: store.make_default("mine")):
        with pytest.raises(DiceSetError, match=cause):
            attempt()
    assert (home / "default-set.json").read_text() == content
