import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from clvet import color

# An NV12 frame of 7x5 pixels, in a larger surface.
SURFACE = np.random.default_rng(1).integers(0, 256, (12, 16), np.uint8)
PLANES = (SURFACE[:5, :7], SURFACE[8:11, :8])


def by_formula(planes):
    """BT.709 in limited range, with chroma repeated, as (rows, columns, 3) in [0, 1]."""
    luma = (planes[0] - 16.0) / 219
    chroma = (planes[1].reshape(3, 4, 2).repeat(2, 0).repeat(2, 1)[:5, :7] - 128.0) / 224
    red, blue = luma + 1.5748 * chroma[..., 1], luma + 1.8556 * chroma[..., 0]
    green = (luma - 0.2126 * red - 0.0722 * blue) / 0.7152
    return np.dstack([red, green, blue]).clip(0, 1)


def test_planes_of_any_strides():
    target = np.zeros((5, 7, 3), np.uint8)
    mirrored = PLANES[0][:, ::-1].copy()[:, ::-1]
    color.frame_to_rgb(
        [mirrored, PLANES[1]], "NV12", target[::-1], layout="bgr", upsampling="repeat"
    )
    assert_allclose(target[::-1, :, ::-1], 255 * by_formula(PLANES), atol=0.501)


def test_a_networks_input_on_the_device(device):
    surface = device(SURFACE)
    mean, deviation = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
    tensor = color.frame_to_rgb(
        (surface[:5, :7], surface[8:11, :8]),
        "nv12",
        layout="rgb_planar",
        dtype=np.float32,
        upsampling="repeat",
        scale=1 / deviation,
        offset=-mean / deviation,
    )
    expected = (by_formula(PLANES) - mean) / deviation
    assert_allclose(tensor.get(), expected.transpose(2, 0, 1), atol=1e-5)


def test_red_goes_to_a_frame_and_back():
    red = np.full((3, 5, 3), (255, 0, 0), np.uint8)
    luma, chroma = color.rgb_to_frame(red, "nv12", matrix="bt601", range="full")
    assert_array_equal(luma, np.full((3, 5), 76))
    assert_array_equal(chroma, np.full((2, 3, 2), (85, 255)))
    back = color.frame_to_rgb((luma, chroma), "nv12", matrix="bt601", range="full")
    assert_allclose(back, red, atol=1)


@pytest.mark.parametrize("format", color.FORMATS)
def test_every_format_takes_the_planes_that_it_makes(format):
    planes = color.rgb_to_frame(np.zeros((0, 6, 3), np.uint8), format)
    assert color.frame_to_rgb(planes, format).shape == (0, 6, 3)


MISTAKES = {
    "format: 'nv13' is none of nv12, nv21": (ValueError, PLANES, "nv13", {}),
    "matrix: 'hd' is none of bt709": (ValueError, PLANES, "nv12", {"matrix": "hd"}),
    "planes: it must be a list or tuple": (TypeError, SURFACE, "nv12", {}),
    "planes: i420 has 3, not 2": (ValueError, PLANES, "i420", {}),
    "planes[0]: for p010 it must be uint16": (TypeError, PLANES, "p010", {}),
    "planes[1]: nv12 at 7x5 needs 3 rows of 8": (ValueError, (PLANES[0], SURFACE), "nv12", {}),
    "planes[1]: it must be a numpy or pyopencl array": (TypeError, (PLANES[0], None), "nv12", {}),
    "scale: it must be one number or three": (ValueError, PLANES, "nv12", {"scale": (1, 2)}),
    "options.offset: each must be a number": (ValueError, PLANES, "nv12", {"offset": np.nan}),
    "dtype: it must be uint8": (TypeError, PLANES, "nv12", {"dtype": float}),
    "target: as rgb its shape would be": (ValueError, PLANES, "nv12", {"target": PLANES[0]}),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_its_argument(message):
    error, planes, format, options = MISTAKES[message]
    with pytest.raises(error, match="^" + re.escape(message)):
        color.frame_to_rgb(planes, format, **options)
