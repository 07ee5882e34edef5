"""The page's labels hide no die, on a laptop or on a phone."""

import math

import pytest
from PIL import Image

import dicelens

BOXES = """marks => marks.map(mark =>
    [mark, mark.querySelector(".caption")].map(part => part.getBoundingClientRect().toJSON()))"""


@pytest.fixture
def cluster(samples, tmp_path):
    """A photo of six dice in two close rows, so that a label beneath a die would be on another."""
    sample = samples / "blast-of-flame.jpg"
    die = dicelens.read(sample).dice[1]
    reach = 0.9 * die.size
    tile = Image.open(sample).crop((die.x - reach, die.y - reach, die.x + reach, die.y + reach))
    photo = Image.new("RGB", (1200, 900), tile.getpixel((0, 0)))
    for index in range(6):
        photo.paste(tile.resize((100, 100)), (450 + index % 3 * 100, 350 + index // 3 * 100))
    photo.save(path := tmp_path / "cluster.jpg")
    return path


def dice_under_labels(page):
    boxes = page.locator(".mark").evaluate_all(BOXES)
    assert len(boxes) == 6

    def covers(label, outline):
        x, y = outline["x"] + outline["width"] / 2, outline["y"] + outline["height"] / 2
        across = max(label["left"] - x, x - label["right"], 0)
        down = max(label["top"] - y, y - label["bottom"], 0)
        return math.hypot(across, down) < 0.4 * outline["width"]

    return [outline for outline, _ in boxes if any(covers(label, outline) for _, label in boxes)]


def test_no_label_is_on_a_die_at_either_size(table, visit, cluster):
    table.act("set-up", game="storyteller", terms={})
    table.upload(cluster)
    page = visit(table)
    page.locator(".mark").first.wait_for()
    for size in (page.viewport_size, {"width": 360, "height": 740}):
        page.set_viewport_size(size)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert dice_under_labels(page) == []


def test_while_teaching_a_short_label_is_the_number_that_the_groups_go_by(table, visit, cluster):
    table.act("calibrate", name="Mine")
    table.upload(cluster)
    page = visit(table, phone=True)
    page.locator(".mark").first.wait_for()
    assert page.locator(".caption i").all_text_contents() == list("123456")
    assert dice_under_labels(page) == []
