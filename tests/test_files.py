import errno
import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from dicelens.calibration.sets import store
from dicelens.errors import DicelensError
from dicelens.files import (
    WriteError,
    check_file_name,
    check_version,
    read_bounded,
    write_atomically,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


def test_text_is_utf8_with_its_own_line_ends_in_a_new_folder(tmp_path):
    path = tmp_path / "new" / "set.json"
    write_atomically(path, "é\r\n\n")
    assert path.read_bytes() == b"\xc3\xa9\r\n\n"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("number", "cause"),
    [(errno.ENOSPC, "full"), (errno.EROFS, "read-only"), (errno.EACCES, "permission")],
)
def test_a_failed_write_names_the_cause_and_loses_nothing(tmp_path, monkeypatch, number, cause):
    def fail(_):
        raise OSError(number, os.strerror(number))

    path = tmp_path / "set.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(WriteError, match=cause):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_file_in_the_way_of_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(WriteError, match="needs a folder"):
        write_atomically(tmp_path / "file" / "set.json", b"")


@posix_only
def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o600)


def test_a_file_that_is_marked_read_only_is_left_alone(tmp_path, monkeypatch):
    path = tmp_path / "set.json"
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode would stop root
    with pytest.raises(WriteError, match="permission"):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("refusals", "content"), [(4, "new"), (5, "old")])
def test_on_windows_a_file_held_open_is_waited_for(tmp_path, monkeypatch, refusals, content):
    path, held, replace = tmp_path / "set.json", [True] * refusals, Path.replace
    path.write_text("old")

    def replace_unless_held(scratch, target):
        if held and held.pop():
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(scratch, target)

    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr(Path, "replace", replace_unless_held)
    with suppress(WriteError):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == [content]


def test_what_a_killed_write_left_goes_with_the_next_write(tmp_path):
    killed, busy = (tmp_path / f".dicelens-{digit * 16}.tmp" for digit in "0f")
    own = tmp_path / ".dicelens-notes.tmp"
    for path in (killed, busy, own):
        path.touch()
    for path in (killed, own):
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "set.json", "new")
    assert set(tmp_path.iterdir()) == {busy, own, tmp_path / "set.json"}


def test_a_read_takes_all_up_to_its_limit_and_refuses_one_byte_more(tmp_path):
    path = tmp_path / "big"
    path.write_bytes(bytes(2**20))
    assert len(read_bounded(path, 1, DicelensError)) == 2**20
    path.write_bytes(bytes(2**20 + 1))
    with pytest.raises(DicelensError, match="over 1 MB"):
        read_bounded(path, 1, DicelensError)


def test_a_version_is_a_whole_number_that_is_not_too_new():
    assert check_version("It", 1, 2, DicelensError) == 1
    with pytest.raises(DicelensError, match=r"newer dicelens \(format 3; this one reads up to 2"):
        check_version("It", 3, 2, DicelensError)
    for found in (0, True, 1.0, "1", None):
        with pytest.raises(ValueError, match="no format version"):
            check_version("It", found, 2, DicelensError)


@pytest.mark.parametrize("name", ["CONIN$", "conout$.x", "COM¹", "lpt9 .a", "a|b", "🎲" * 60])
def test_a_name_that_some_system_would_refuse(name):
    with pytest.raises(DicelensError, match="file"):
        check_file_name("dice set", name, DicelensError)


@posix_only
@pytest.mark.parametrize("name", ["CONIN$", "COM¹"])
def test_what_is_stored_under_a_name_that_is_now_refused_still_opens(home, cli, name):
    fixtures = Path(__file__).parent / "fixtures"
    with pytest.raises(DicelensError, match="cannot name a dice set"):
        store.load_or_start(name)
    for folder, fixture in [("sets", "dice-set-1.json"), ("campaigns", "campaign-v1.sqlite3")]:
        (home / folder).mkdir(parents=True)
        shutil.copy(fixtures / fixture, home / folder / f"{name}{Path(fixture).suffix}")
    store.save_set(store.load_or_start(name))
    assert store.load_set(name).examples
    assert cli("history", "--campaign", name).status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts a name in bytes")
def test_a_campaign_whose_journal_can_have_no_name_says_so(home, cli):
    longest, too_long = "🎲" * 59 + "塔", "🎲" * 60
    add = ("character", "add")
    assert cli(*add, "Ada", "--campaign", longest).status == 0
    assert "too long" in cli(*add, "Bo", "--campaign", too_long).err
    (home / "campaigns" / f"{longest}.sqlite3").rename(home / "campaigns" / f"{too_long}.sqlite3")
    assert cli("history", "--campaign", too_long).status == 0
    assert "too long" in cli(*add, "Bo", "--campaign", too_long).err
