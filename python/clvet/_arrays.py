"""What numpy's and pyopencl's arrays have in common, and new arrays for results."""

import functools
import math
import sys
from typing import Any, Protocol, TypeVar

import numpy as np


class Array(Protocol):
    """A numpy.ndarray or a pyopencl.array.Array."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...


class Queue(Protocol):
    """A pyopencl.CommandQueue."""

    @property
    def int_ptr(self) -> int: ...


A = TypeVar("A", bound=Array)


def require_array(array: object, name: str) -> None:
    # pyopencl is optional, and whoever has one of its arrays has imported it.
    device = sys.modules.get("pyopencl.array")
    if not ((device and isinstance(array, device.Array)) or isinstance(array, np.ndarray)):
        raise TypeError(f"{name}: it must be a numpy or pyopencl array, not {type(array).__name__}")


def new_array(
    like: Any,
    name: str,
    shape: tuple[int, ...],
    queue: Any,
    dtype: np.dtype[Any] | None = None,
    zeroed: bool = False,
) -> Any:
    """An array of the same kind as the array `like`, and by default of its type."""
    dtype = like.dtype if dtype is None else dtype
    if isinstance(like, np.ndarray):
        return (np.zeros if zeroed else np.empty)(shape, dtype)
    if queue is None:
        queue = like.queue
        if queue is None:
            raise ValueError(f"{name}: it has no queue, so the call needs one as queue=")
    elif not isinstance(queue, sys.modules["pyopencl"].CommandQueue):
        raise TypeError(f"queue: it must be a pyopencl.CommandQueue, not {type(queue).__name__}")
    # The constructor's usual checks of a shape take longer than all the rest of a call.
    strides, size = _layout(shape, dtype.itemsize)
    array = sys.modules["pyopencl.array"].Array(
        None,
        shape,
        dtype,
        strides=strides,
        allocator=like.allocator,
        _fast=True,
        _size=size,
        _context=like.context,
        _queue=queue,
    )
    return array.fill(0) if zeroed and size else array


@functools.lru_cache
def _layout(shape: tuple[int, ...], itemsize: int) -> tuple[tuple[int, ...], int]:
    """The strides of an array that is stored by rows, and its number of elements."""
    strides = tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return strides, math.prod(shape)
