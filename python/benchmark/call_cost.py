"""Times a call on pyopencl arrays beside the same call from C++.

After ./test.sh, from the top of the checkout:

    PYTHONPATH=build/python/package build/python-env/bin/python python/benchmark/call_cost.py

The two take turns on one queue, and only the call is timed. They do so in bursts, and then one call
at a time, where the processor's caches are cold because the thread has just waited for the queue.
"""

import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

import clvet
from clvet import blas, color

CALLS = 5000
BURST = 100
SIZE = 16


class Output(ctypes.Structure):
    """As in from_cpp.cpp."""

    _fields_ = (
        ("context", ctypes.c_void_p),
        ("buffer", ctypes.c_void_p),
        ("bytes", ctypes.c_size_t),
        ("last", ctypes.c_void_p),
    )


def compare(
    name: str, inputs: list[Any], result: Any, call: Callable[[], object], is_new: bool = False
) -> None:
    library = ctypes.CDLL(str(Path(clvet.__file__).parents[2] / "libclvet_call_cost.so"))
    from_cpp = getattr(library, f"time_{name}")
    from_cpp.restype = ctypes.c_longlong
    queue = result.queue
    output = Output(queue.context.int_ptr, None if is_new else result.data.int_ptr, result.nbytes)
    arguments = [ctypes.c_void_p(queue.int_ptr), ctypes.byref(output), ctypes.c_size_t(SIZE)]
    arguments += [ctypes.c_void_p(array.data.int_ptr) for array in inputs]

    def from_python() -> int:
        start = time.perf_counter_ns()
        call()
        return time.perf_counter_ns() - start

    figures = []
    for burst in (BURST, 1):
        cpp, python = [], []
        for _ in range(CALLS // burst):
            cpp += [from_cpp(*arguments) for _ in range(burst)]
            queue.finish()
            python += [from_python() for _ in range(burst)]
            queue.finish()
        figures += [statistics.median(cpp) / 1000, statistics.median(python) / 1000]
    print(f"{name + ', new result' * is_new:20}" + "".join(f"{each:15.1f}" for each in figures))


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    print(queue.device.name)
    titles = ["bursts: C++", "Python", "alone: C++", "Python"]
    print(f"{'median microseconds':20}" + "".join(f"{title:>15}" for title in titles))

    def zeros(shape: tuple[int, ...], dtype: type = np.float32) -> Any:
        return cla.to_device(queue, np.zeros(shape, dtype))

    x, y = (zeros((SIZE,)) for _ in range(2))
    a, b, c = (zeros((SIZE, SIZE)) for _ in range(3))
    bgr, hsv = (zeros((SIZE, SIZE, 3), np.uint8) for _ in range(2))
    compare("axpy", [x], y, lambda: blas.axpy(2, x, y))
    compare("gemm", [a, b], c, lambda: blas.gemm(a, b, c))
    compare("gemm", [a, b], c, lambda: blas.gemm(a, b), is_new=True)
    compare("convert", [bgr], hsv, lambda: color.convert(bgr, "bgr2hsv", hsv))
    compare("convert", [bgr], hsv, lambda: color.convert(bgr, "bgr2hsv"), is_new=True)


if __name__ == "__main__":
    main()
