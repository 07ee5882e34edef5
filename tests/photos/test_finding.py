"""Folders and wildcards."""

from pathlib import Path

import pytest

from dicelens.vision.io.photo_files import NoPhotosError, find_photos

JPEG = b"\xff\xd8\xff\xe0"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    files = {
        "rolls [1]/b.JPG": JPEG,
        "rolls [1]/a.jpg": b"",
        "rolls [1]/no extension": JPEG,
        "rolls [1]/._b.JPG": b"\0\5\x16\7",
        "rolls [1]/notes.txt": b"BMW",
        "rolls [1]/Thumbs.db": b"\xd0\xcf",
        "rolls [1]/raw.dng": b"II*\0",
        "rolls [1]/deeper.jpg/c.jpg": JPEG,
        "text/only.txt": b"text",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("missing.jpg", ["missing.jpg"]),
        ("text/only.txt", ["only.txt"]),
        ("rolls [1]", ["a.jpg", "b.JPG", "no extension"]),
        ("rolls [1]/*", ["a.jpg", "b.JPG", "no extension"]),
        ("~/rolls [1]/a.*", ["a.jpg"]),
        ("rolls*/[ac].jpg", ["a.jpg"]),
        ("**/c.jp?", ["c.jpg"]),
    ],
)
def test_what_an_argument_stands_for(typed, names):
    assert [Path(file).name for file in find_photos(typed)] == names


@pytest.mark.parametrize("typed", ["text", "text/*", "*.png"])
def test_no_photos_is_an_error(typed):
    with pytest.raises(NoPhotosError, match=r"[Nn]o photo"):
        find_photos(typed)
