import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.vision.detect.crops import crop_to_picture, cut
from dicelens.vision.types import Spot

# Red is half of x, and green half of y.
RAMP = np.dstack([*np.mgrid[:500, :500][::-1] // 2, np.full((500, 500), 255)]).astype(np.uint8)


@given(st.floats(200, 300), st.floats(10, 135), st.floats(0, 6.3), st.booleans())
def test_each_pixel_of_a_crop_comes_from_where_its_map_says(x, size, turn, mirror):
    to_picture = crop_to_picture(Spot(x, 250, size), turn, mirror)
    rows, columns = np.mgrid[:64, :64]
    wanted = np.dstack([columns, rows, np.ones((64, 64))]) @ to_picture.T / 2
    assert np.abs(cut(RAMP, to_picture)[..., :2] - wanted).max() < 1.6


@pytest.mark.parametrize("size", [30, 200])
def test_beyond_the_picture_is_black(size):
    crop = cut(RAMP, crop_to_picture(Spot(0, 250, size)))
    assert (crop[:, :30].max(), crop[:, 34:, 2].min()) == (0, 255)
    assert not cut(RAMP, crop_to_picture(Spot(-900, 250, size))).any()
