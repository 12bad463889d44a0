"""Colour conversion of numpy and pyopencl arrays. See docs/python.md."""

import difflib
import operator
from typing import Any, NamedTuple

import numpy as np

from ._arrays import A, Queue
from ._extension import native
from ._frames import DTYPES, FORMATS, frame_to_rgb, rgb_to_frame

__all__ = [
    "CODES",
    "FORMATS",
    "CodeInfo",
    "convert",
    "describe",
    "frame_to_rgb",
    "rgb_to_frame",
    "target_shape",
]

CODES: dict[str, int] = {name: row[0] for name, row in native.conversions.items()}
"""OpenCV's names of the conversions, in lower case, with its numbers."""

_BY_CODE = {key: row for name, row in native.conversions.items() for key in (name, row[0])}


def _conversion(code: str | int) -> tuple[int, int]:
    try:
        key = code.lower().removeprefix("color_") if isinstance(code, str) else operator.index(code)
    except TypeError:
        raise TypeError(f"code: it must be a name or a number, not {type(code).__name__}") from None
    if key not in _BY_CODE:
        nearest = " or ".join(map(repr, difflib.get_close_matches(str(key), CODES)))
        hint = f". Did you mean {nearest}?" if nearest else ""
        raise ValueError(f"code: {code!r} is no conversion{hint}")
    return _BY_CODE[key]


class CodeInfo(NamedTuple):
    """What a code takes. Of the channel counts, the one that its name says comes first."""

    name: str
    number: int
    dtypes: tuple[np.dtype[Any], ...]
    source_channels: tuple[int, ...]
    target_channels: tuple[int, ...]


def describe(code: str | int) -> CodeInfo:
    """Looks up a code by any of its names, or by its number."""
    number, _ = _conversion(code)
    name, depths, source, target = native.describe_code(number)
    return CodeInfo(name, number, tuple(DTYPES[depth] for depth in depths), source, target)


def target_shape(code: str | int, shape: tuple[int, ...]) -> tuple[int, ...]:
    """The shape of the new target that `convert` makes for a source of this shape."""
    number, channels = _conversion(code)
    if len(shape) not in (2, 3) or min(shape) < 0:
        raise ValueError(f"shape: it must be 2 or 3 sizes, not {shape}")
    width, height = native.target_size(number, shape[1], shape[0])
    return (height, width, channels) if channels > 1 else (height, width)


def convert(
    source: A,
    code: str | int,
    target: A | None = None,
    *,
    opencv_bits: bool = False,
    queue: Queue | None = None,
) -> A:
    """Converts a picture as OpenCV's cvtColor does, and returns the target, which may be new.

    A picture's shape is (rows, columns, channels), or (rows, columns) for one channel, and its type
    is uint8, uint16 or float32. `code` is a name such as "bgr2hsv", or OpenCV's number. Queues and
    events are as in clvet.blas. `opencv_bits` asks a code to Lab for OpenCV's exact result.
    """
    number, channels = _conversion(code)
    if opencv_bits:
        number = native.with_opencv_bits(number)
    return native.convert(queue, number, channels, source, target)
