"""The renderer's labels are the truth that everything else is learnt from."""

import itertools
import math

import cv2
import numpy as np
import pytest

pytest.importorskip("numba")

from dicelens.vision.detect.detector import see
from training.render.camera import aim
from training.render.grounds import cloth
from training.render.numeral_dice import numeral_die
from training.render.records import LAMP, TOP, TOP_PIP, Kind
from training.render.scene import Stage, render
from training.render.staging import Layout, any_stage, lamp
from training.render.things import domino, pip_die


def staged(layout, tilt_degrees=20):
    camera = aim(384, 384, 50, 30, math.radians(tilt_degrees))
    lamps = np.array([lamp(np.array((1, 0.3, 1)), 40, 0.5, 0.1, 30)], LAMP)
    ground = cloth(layout.rng, np.array((0.1, 0.2, 0.12)), 0.05)
    return render(Stage(camera, layout.array(), lamps, 0.5, ground, 12))


def in_ivory(thing):
    thing["body"], thing["vein"], thing["inks"] = 0.8, 0.8, 0.02
    thing["clear"], thing["metal"], thing["worn"], thing["pip_hollow"] = 0, 0, 0, 0
    return thing


@pytest.mark.parametrize("value", range(1, 7))
def test_the_top_face_shows_the_labelled_pips_where_the_label_says(value):
    layout = Layout(np.random.default_rng(value))
    layout.put(in_ivory(pip_die(layout.rng, 3, value, emblems=False)), np.array((1, -1)), 0.4)
    scene = staged(layout, 40)
    (label,) = scene.labels
    count, _, _, centres = cv2.connectedComponentsWithStats(
        (scene.parts == TOP_PIP).astype(np.uint8), connectivity=4
    )
    assert count - 1 == label["value"] == value
    for pip in label["pips"][:value]:
        assert np.hypot(*(centres[1:] - pip).T).min() < 1
    rows, columns = np.nonzero((scene.parts == TOP) | (scene.parts == TOP_PIP))
    assert (columns.mean(), rows.mean()) == pytest.approx((label["x"], label["y"]), abs=1)


def test_opposite_faces_add_up_to_seven():
    for look in range(20):
        die = pip_die(np.random.default_rng(look), look, look % 6 + 1, emblems=False)
        assert die["pip_counts"].reshape(3, 2).sum(axis=1).tolist() == [7, 7, 7]
        assert sorted(die["pip_counts"]) == [1, 2, 3, 4, 5, 6]


def test_a_seed_gives_one_scene_and_no_two_dice_share_a_place():
    stages = [any_stage(np.random.default_rng(seed)) for seed in range(12)]
    again = render(any_stage(np.random.default_rng(0)))
    assert np.array_equal(render(stages[0]).image_rgb, again.image_rgb)
    throws = [stage.things[stage.things["kind"] == Kind.PIP_DIE] for stage in stages]
    pairs = [pair for dice in throws for pair in itertools.combinations(dice, 2)]
    assert len(pairs) > 20
    for one, other in pairs:
        gap = np.linalg.norm(one["place"] - other["place"])
        assert gap > 0.95 * (one["scale"] + other["scale"])


def test_dominoes_go_nowhere_and_the_die_among_them_is_read():
    layout = Layout(np.random.default_rng(1))
    for n, place in enumerate([(-2, 2), (1.8, 2), (-2, -1.8), (2, -2)]):
        layout.put(in_ivory(domino(layout.rng, 2)), np.array(place), n)
    layout.put(in_ivory(pip_die(layout.rng, 3, 5, emblems=False)), np.zeros(2), 0.3)
    sight = see(staged(layout).image_rgb)
    assert ([die.value for die in sight.dice], sight.others) == ([5], ())


def test_from_45_degrees_a_side_face_is_neither_the_value_nor_a_second_die():
    layout = Layout(np.random.default_rng(2))
    for n in range(6):
        die = in_ivory(pip_die(layout.rng, 3, n + 1, emblems=False))
        layout.put(die, np.array((n % 3 * 2.2 - 2.2, 1.5 - n // 3 * 3)), n * 0.3)
    assert [die.value for die in see(staged(layout, 45).image_rgb).dice] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("seed", range(8))
def test_every_face_of_a_d10_is_lettered_towards_one_of_its_two_points(seed):
    die = numeral_die(np.random.default_rng(seed), 10, plain=True)
    normals = die["normals"][:10]
    upwards = np.cross(normals, die["tangents"][:10])
    axis = normals[::2].sum(axis=0)
    assert np.abs(np.cross(normals, upwards) @ axis).max() < 1e-2
