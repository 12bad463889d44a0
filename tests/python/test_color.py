import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from clvet import color

PICTURE = np.random.default_rng(1).integers(0, 256, (6, 8, 3), np.uint8)


def test_a_conversion_by_name_or_number():
    blue_and_green = np.uint8([[[255, 0, 0], [0, 128, 0]]])
    for code in ("bgr2hsv", "COLOR_BGR2HSV", 40):
        assert color.convert(blue_and_green, code).tolist() == [[[120, 255, 255], [60, 255, 128]]]
    assert len(set(color.CODES.values())) == 149


@pytest.mark.parametrize(
    "region", [np.s_[:], np.s_[1:5, 2:7], np.s_[::-1], np.s_[::2, ::3], np.s_[..., ::-1], np.s_[:0]]
)
def test_numpy_arrays_of_any_strides(region):
    target, expected = np.zeros_like(PICTURE), np.zeros_like(PICTURE)
    expected[region] = PICTURE[region][..., ::-1]
    color.convert(PICTURE[region], "bgr2rgb", target[region])
    assert_array_equal(target, expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_pyopencl_arrays_are_used_where_they_lie(dtype, device):
    expected = PICTURE.astype(dtype)
    picture = device(expected)
    region = picture[1:5, 2:7]
    color.convert(region, "bgr2rgb", region)
    expected[1:5, 2:7] = PICTURE[1:5, 2:7, ::-1]
    assert len(picture.events) == 1
    assert_array_equal(picture.get(), expected)


@pytest.mark.parametrize(
    ("code", "source", "target"),
    [
        ("bgr2gray", (6, 8, 3), (6, 8)),
        ("gray2bgr", (6, 8), (6, 8, 3)),
        ("bgr2rgba", (6, 8, 3), (6, 8, 4)),
        ("rgba2bgr", (6, 8, 4), (6, 8, 3)),
        ("bgr2bgr565", (6, 8, 3), (6, 8, 2)),
        ("rgb2yuv_i420", (6, 8, 3), (9, 8)),
        ("yuv2bgra_nv12", (9, 8), (6, 8, 4)),
    ],
)
def test_a_new_target_has_opencvs_shape(code, source, target, device):
    assert color.convert(device(np.zeros(source, np.uint8)), code).get().shape == target


def test_a_code_describes_itself():
    assert color.describe("COLOR_YUV2BGRA_I420") == (
        "yuv2bgra_iyuv",
        105,
        (np.uint8,),
        (1,),
        (4, 3),
    )
    assert color.target_shape("yuv2bgra_i420", (9, 8)) == (6, 8, 4)
    assert color.target_shape("bgr2gray", (9, 8, 3)) == (9, 8)


def test_lab_has_opencvs_bits_on_request():
    dark = np.uint8([[[10, 24, 18]]])
    assert color.convert(dark, "bgr2lab").tolist() == [[[19, 123, 135]]]
    assert color.convert(dark, "bgr2lab", opencv_bits=True).tolist() == [[[19, 120, 135]]]
    with pytest.raises(ValueError, match=r"^code: only the four codes to Lab"):
        color.convert(dark, "bgr2luv", opencv_bits=True)


MISTAKES = {
    "code: 'bgr2hvs' is no conversion. Did you mean": (ValueError, PICTURE, "bgr2hvs"),
    "code: it must be a name or a number": (TypeError, PICTURE, 1.5),
    "source: it must be a numpy or pyopencl array": (TypeError, [1], "bgr2hsv"),
    "source: its dtype must be uint8 or uint16 or float32": (TypeError, PICTURE / 2, "bgr2hsv"),
    "source: it must be 2 or 3-dimensional": (ValueError, PICTURE[0, 0], "bgr2hsv"),
    "source.channels: it must be 3 or 4, not 1": (ValueError, PICTURE[..., 0], "bgr2hsv"),
    "target.height: ": (ValueError, PICTURE, "bgr2hsv", PICTURE[1:].copy()),
    "target: it is read-only": (ValueError, PICTURE, 4, np.broadcast_to(PICTURE[0], (6, 8, 3))),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_its_argument(message):
    error, *arguments = MISTAKES[message]
    with pytest.raises(error, match="^" + re.escape(message)):
        color.convert(*arguments)


def test_a_picture_on_the_device_is_never_copied(device):
    with pytest.raises(ValueError, match=r"^source: a picture on the device .* \(24, 6, 1\)"):
        color.convert(device(PICTURE)[:, ::2], "bgr2rgb")
