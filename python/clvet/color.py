"""Colour conversion of numpy and pyopencl arrays. See docs/python.md."""

import difflib
import operator

from ._arrays import A, Queue, new_array, require_array
from ._extension import native

__all__ = ["CODES", "convert"]

CODES: dict[str, int] = {name: row[0] for name, row in native.conversions.items()}
"""OpenCV's names of the conversions, in lower case, with its numbers."""

_BY_CODE = {key: row for name, row in native.conversions.items() for key in (name, row[0])}


def _conversion(code: str | int) -> tuple[int, int, bool, bool]:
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
    number, channels, is_from_420, is_to_420 = _conversion(code)
    if target is None:
        require_array(source, "source")
        # The compiled module refuses a source with too few dimensions.
        rows, columns = (*source.shape, 0, 0)[:2]
        rows = rows // 3 * 2 if is_from_420 else rows // 2 * 3 if is_to_420 else rows
        shape = (rows, columns) if channels == 1 else (rows, columns, channels)
        result: A = new_array(source, "source", shape, queue)
        target = result
    native.convert(queue, number, source, target)
    return target
