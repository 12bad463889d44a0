"""Colour conversion of numpy and pyopencl arrays. See docs/python.md."""

import difflib
import operator

from ._arrays import A, Queue
from ._extension import native

__all__ = ["CODES", "convert"]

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


def convert(
    source: A, code: str | int, target: A | None = None, *, queue: Queue | None = None
) -> A:
    """Converts a picture as OpenCV's cvtColor does, and returns the target, which may be new.

    A picture's shape is (rows, columns, channels), or (rows, columns) for one channel, and its type
    is uint8, uint16 or float32. `code` is a name such as "bgr2hsv", or OpenCV's number. Queues and
    events are as in clvet.blas.
    """
    number, channels = _conversion(code)
    return native.convert(queue, number, channels, source, target)
