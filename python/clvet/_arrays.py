"""The types of arrays and queues, which name no class of pyopencl's since it is optional."""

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
