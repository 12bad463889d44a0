"""Imports the compiled module, after the OpenCL loader that it should use."""

import contextlib
import ctypes

# A process has one library named libOpenCL.so.1. If the wheel's came first, it would also serve
# packages that expect their environment's, and conda's loader finds other drivers than the wheel's.
with contextlib.suppress(OSError):
    ctypes.CDLL("libOpenCL.so.1")

from . import _native as native

__all__ = ["native"]
