"""Conversion between video frames and RGB, which clvet.color offers. See docs/python.md."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import A, Array, Queue
from ._extension import native

# In the order of libclvet's enumerations.
DTYPES: tuple[np.dtype[Any], ...] = (np.dtype(np.uint8), np.dtype(np.uint16), np.dtype(np.float32))
_CHOICES = {
    "matrix": ("bt709", "bt601", "bt2020"),
    "range": ("limited", "full"),
    "siting": ("left", "center", "top_left", "top", "bottom_left", "bottom"),
    "upsampling": ("interpolate", "repeat"),
}

FORMATS: tuple[str, ...] = tuple(name for name, row in native.formats.items() if not row[1])
"""The names of the YUV formats, and FFmpeg's names for them."""
_LAYOUTS = tuple(name for name, row in native.formats.items() if row[1])

_Named = list[tuple[str, Any]]


def _choice(argument: str, given: str, names: Sequence[str]) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{argument}: it must be a name, not {type(given).__name__}")
    if given.lower() not in names:
        raise ValueError(f"{argument}: {given!r} is none of {', '.join(names)}")
    return given.lower()


def _enumerators(**given: str) -> tuple[int, ...]:
    return tuple(names.index(_choice(key, given[key], names)) for key, names in _CHOICES.items())


def _three(argument: str, given: float | Sequence[float]) -> tuple[float, ...]:
    try:
        return tuple(np.broadcast_to(np.asarray(given, np.float64), 3).tolist())
    except (TypeError, ValueError):
        raise ValueError(f"{argument}: it must be one number or three, not {given!r}") from None


def _shape(argument: str, array: Array) -> tuple[int, ...]:
    if not hasattr(array, "shape"):
        kind = type(array).__name__
        raise TypeError(f"{argument}: it must be a numpy or pyopencl array, not {kind}")
    if len(array.shape) not in (2, 3):
        raise ValueError(f"{argument}: it must be 2 or 3-dimensional, not of shape {array.shape}")
    return array.shape


def _rgb_shape(layout: str, width: int, height: int) -> tuple[int, ...]:
    if layout.endswith("planar"):
        return (3, height, width)
    return (height, width, 4 if layout.endswith("a") else 3)


def _rgb_size(argument: str, array: Array, layout: str) -> tuple[int, int]:
    shape = _shape(argument, array)
    height, width = shape[-2:] if layout.endswith("planar") else shape[:2]
    if shape != _rgb_shape(layout, width, height):
        wanted = _rgb_shape(layout, width, height)
        raise ValueError(f"{argument}: as {layout} its shape would be {wanted}, not {shape}")
    return width, height


def _rgb_planes(argument: str, array: Any, layout: str) -> _Named:
    planes = [array[0], array[1], array[2]] if layout.endswith("planar") else [array]
    return [(argument, plane) for plane in planes]


def _named_planes(planes: Sequence[A], format: str) -> _Named:
    count = len(native.plane_shapes(native.formats[format][0], 0, 0))
    if not isinstance(planes, (list, tuple)):
        raise TypeError(
            f"planes: it must be a list or tuple of arrays, not {type(planes).__name__}"
        )
    if len(planes) != count:
        raise ValueError(f"planes: {format} has {count}, not {len(planes)}")
    return [(f"planes[{i}]", plane) for i, plane in enumerate(planes)]


def _check_planes(planes: _Named, format: str, width: int, height: int) -> None:
    shapes = native.plane_shapes(native.formats[format][0], width, height)
    for (name, plane), (rows, columns, channels, depth) in zip(planes, shapes, strict=True):
        shape = _shape(name, plane)
        if plane.dtype != DTYPES[depth]:
            raise TypeError(f"{name}: for {format} it must be {DTYPES[depth]}, not {plane.dtype}")
        if (shape[0], math.prod(shape[1:])) != (rows, columns * channels):
            raise ValueError(
                f"{name}: {format} at {width}x{height} needs {rows} rows of {columns * channels} "
                f"samples, but its shape is {shape}"
            )


def _convert(
    queue: Queue | None,
    size: tuple[int, int],
    source: tuple[str, _Named],
    target: tuple[str, _Named],
    options: tuple[object, ...],
) -> None:
    sides = [
        part
        for name, planes in (source, target)
        for part in (native.formats[name][0], tuple(planes))
    ]
    native.convert_frame(queue, *size, *sides, options)


def frame_to_rgb(
    planes: Sequence[A],
    format: str,
    target: A | None = None,
    *,
    layout: str = "rgb",
    dtype: DTypeLike | None = None,
    matrix: str = "bt709",
    range: str = "limited",
    siting: str = "left",
    upsampling: str = "interpolate",
    scale: float | Sequence[float] = 1,
    offset: float | Sequence[float] = 0,
    clamp: bool = True,
    queue: Queue | None = None,
) -> A:
    """Converts a YUV frame to RGB, and returns the target, which may be new.

    Each plane is an array of its own, with any row stride. The target's shape is (rows, columns,
    channels), or (3, rows, columns) for the layouts "rgb_planar" and "bgr_planar". A new one has
    `dtype`, or uint8. Each sample becomes sample * scale + offset, where white is 255, 65535 or 1.
    """
    format = _choice("format", format, FORMATS)
    layout = _choice("layout", layout, _LAYOUTS)
    enumerators = _enumerators(matrix=matrix, range=range, siting=siting, upsampling=upsampling)
    options = (*enumerators, _three("scale", scale), _three("offset", offset), bool(clamp))
    sources = _named_planes(planes, format)
    height, *row = _shape(*sources[0])
    # A packed row has two samples for each pixel, and only a target can show that its width is odd.
    size = (math.prod(row) // (2 if len(sources) == 1 else 1), height)
    if target is not None:
        size = _rgb_size("target", target, layout)
        if dtype is not None and target.dtype != dtype:
            raise TypeError(f"dtype: it is {np.dtype(dtype)}, but the target is {target.dtype}")
    _check_planes(sources, format, *size)
    if target is None:
        wanted = np.dtype(np.uint8 if dtype is None else dtype)
        if wanted not in DTYPES:
            raise TypeError(f"dtype: it must be uint8 or uint16 or float32, not {wanted}")
        shape = _rgb_shape(layout, *size)
        target = native.new_array(queue, planes[0], "planes[0]", shape, DTYPES.index(wanted))
    targets = _rgb_planes("target", target, layout)
    _convert(queue, size, (format, sources), (layout, targets), options)
    return target


def rgb_to_frame(
    source: A,
    format: str,
    planes: Sequence[A] | None = None,
    *,
    layout: str = "rgb",
    matrix: str = "bt709",
    range: str = "limited",
    siting: str = "left",
    clamp: bool = True,
    queue: Queue | None = None,
) -> tuple[A, ...]:
    """Converts RGB to a YUV frame, and returns its planes, which may be new. Chroma is averaged."""
    format = _choice("format", format, FORMATS)
    layout = _choice("layout", layout, _LAYOUTS)
    enumerators = _enumerators(matrix=matrix, range=range, siting=siting, upsampling="repeat")
    size = _rgb_size("source", source, layout)
    if planes is None:
        planes = []
        for rows, columns, channels, depth in native.plane_shapes(native.formats[format][0], *size):
            # As in OpenCV, packed 4:2:2 has two channels.
            shape = (rows, columns) if channels == 1 else (rows, columns * channels // 2, 2)
            planes.append(native.new_array(queue, source, "source", shape, depth))
    targets = _named_planes(planes, format)
    _check_planes(targets, format, *size)
    sources = _rgb_planes("source", source, layout)
    options = (*enumerators, (1, 1, 1), (0, 0, 0), bool(clamp))
    _convert(queue, size, (layout, sources), (format, targets), options)
    return tuple(planes)
