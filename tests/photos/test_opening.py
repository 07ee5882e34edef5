"""Every kind of photo opens to the same upright sRGB pixels, or gives one clear line."""

import struct
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from benchmarks.display_p3 import display_p3_profile
from dicelens.vision.io.photo import PhotoError, load_photo, open_photo
from tests.photos.formats import FORMATS, saved, turned

PATCHES = np.array(
    [
        [(200, 30, 40), (80, 160, 70), (40, 60, 200)],
        [(240, 240, 235), (20, 20, 25), (230, 200, 40)],
    ],
    np.uint8,
)
CHART = Image.fromarray(PATCHES).resize((240, 160), Image.Resampling.NEAREST)


def assert_shows_the_chart(image_rgb):
    step = image_rgb.shape[0] // 2
    assert image_rgb.shape == (2 * step, 3 * step, 3)
    middles = image_rgb[step // 2 :: step, step // 2 :: step]
    assert np.abs(middles.astype(int) - PATCHES).max() <= 4


def png(width, height, depth=8, colour_type=0, row=b"", clear=None):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    bodies = [b"IHDR" + struct.pack(">2I5B", width, height, depth, colour_type, 0, 0, 0)]
    bodies += [b"tRNS" + clear] if clear else []
    bodies += [b"IDAT" + zlib.compress(b"\0" + row), b"IEND"] if row else [b"IDAT"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_upright_colours(name, tmp_path):
    path = tmp_path / "mes dés 骰子.TXT"
    path.write_bytes(FORMATS[name](CHART))
    for source in (path, path.read_bytes()):
        photo = load_photo(source)
        assert (photo.width, photo.height) == CHART.size
        assert_shows_the_chart(photo.pixels())
        assert_shows_the_chart(photo.pixels(10_000))


def test_display_p3_against_the_known_coordinates_of_srgb_red():
    photo = saved(Image.new("RGB", (8, 8), (234, 51, 35)), "PNG", icc_profile=display_p3_profile())
    assert open_photo(photo)[0, 0].tolist() == pytest.approx([255, 0, 0], abs=3)


@pytest.mark.parametrize(
    ("kind", "levels"),
    [
        ("PNG", np.array([[0, 100, 255]], np.uint8)),
        ("PNG", np.array([[0, 25700, 65535]], np.uint16)),
        ("TIFF", np.array([[0, 25700, 65535]], ">u2")),
        ("TIFF", np.array([[0, 100 / 255, 1]], np.float32)),
    ],
)
def test_greys_of_any_depth_are_scaled_not_clipped(kind, levels):
    image_rgb = open_photo(saved(Image.fromarray(levels), kind))
    assert image_rgb.tolist() == [[[0] * 3, [100] * 3, [255] * 3]]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_becomes_grey(mode):
    options = {"transparency": 0} if mode == "P" else {}
    assert (open_photo(saved(Image.new(mode, (4, 4)), "PNG", **options)) == 128).all()


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "clear", "other"),
    [
        (1, 0, "80", "0001", 0),
        (2, 0, "70", "0001", 255),
        (4, 0, "f5", "000f", 85),
        (8, 0, "1eff", "001e", 255),
        (16, 0, "1e1fffff", "1e1f", 255),
        (16, 2, "1e1f" * 3 + "ffff" * 3, "1e1f" * 3, 255),
    ],
)
def test_a_transparent_colour_of_any_depth_becomes_grey(depth, colour_type, row, clear, other):
    photo = png(2, 1, depth, colour_type, bytes.fromhex(row), bytes.fromhex(clear))
    assert open_photo(photo).tolist() == [[[128] * 3, [other] * 3]]


def test_a_whole_avif_is_never_called_damaged(monkeypatch):
    whole = FORMATS["avif"](CHART)
    assert_shows_the_chart(open_photo(whole[:8] + b"miaf" + whole[12:]))  # another main brand
    with pytest.raises(PhotoError, match=r"cannot decode this AVIF .* save it as a JPEG"):
        open_photo(whole.replace(b"av01", b"av02"))  # a codec that it lacks
    monkeypatch.setattr("PIL.AvifImagePlugin.SUPPORTED", False)
    with pytest.raises(PhotoError, match="AVIF support not installed"):
        open_photo(whole)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_huge_photo_is_reduced_but_keeps_its_upright_size(kind, monkeypatch):
    monkeypatch.setattr("dicelens.vision.io.photo.MOST_PIXELS_KEPT", 10_000)
    photo = load_photo(turned(CHART, 6, kind))
    assert (photo.width, photo.height, photo.pixels().shape) == (240, 160, (80, 120, 3))
    assert_shows_the_chart(photo.pixels())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear diary", "not a photo"),
        (b"BMW service history, 2019 to date", "not a photo"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "not a photo"),
        (b"\xff\xd8\xff", "truncated"),
        (png(20_000, 12_501), "over 250 megapixels"),
        (png(90_000, 90_000), "over 250 megapixels"),
        (png(16_320, 12_240), "truncated"),  # a phone's 200 megapixels are let in
    ],
    ids=range(8),
)
def test_a_bad_file_names_itself_and_the_cause(content, cause, tmp_path):
    path, pillows_limit = tmp_path / "roll.jpg", Image.MAX_IMAGE_PIXELS
    path.write_bytes(content)
    with pytest.raises(PhotoError, match=rf"roll\.jpg: .*{cause}"):
        open_photo(path)
    assert pillows_limit == Image.MAX_IMAGE_PIXELS


@pytest.mark.parametrize(
    "name", ["exif-3", "progressive", "png", "webp", "avif", "heif", "bmp", "tiff", "tiff-lzw"]
)
def test_a_truncated_file_is_refused_and_the_decoder_stays_quiet(name, capfd):
    noise = np.random.default_rng(0).integers(0, 256, (96, 96, 3), np.uint8)
    whole = FORMATS[name](Image.fromarray(noise))
    capfd.readouterr()
    with pytest.raises(PhotoError, match="truncated"):
        open_photo(whole[: len(whole) * 9 // 10])
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "cause"), [("nowhere.jpg", "no such file"), (".", "folder"), ("a\0b", "that name")]
)
def test_a_bad_path(name, cause):
    with pytest.raises(PhotoError, match=cause):
        open_photo(name)


def test_heic_without_the_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(PhotoError, match=r'pip install "dicelens\[heic\]"'):
        open_photo(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")


@given(st.sampled_from(["exif-6", "png-alpha", "webp", "tiff-lzw"]), st.data())
def test_a_damaged_byte_gives_pixels_or_our_error(name, data):
    content = bytearray(FORMATS[name](CHART.resize((24, 16))))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        image_rgb = open_photo(bytes(content))
    except PhotoError as error:
        assert "\n" not in str(error)
    else:
        assert (image_rgb.dtype, image_rgb.shape[2]) == (np.uint8, 3)
