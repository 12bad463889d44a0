"""BLAS and colour conversion in OpenCL, and checks of OpenCL kernels. See docs/python.md."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["OpenclError", "blas", "color", "device_name", "release_kernels", "testing"]

if TYPE_CHECKING:
    from . import blas, color, testing
else:
    # The command and clvet.testing start no OpenCL in this process, so nothing is loaded early.
    def __getattr__(name: str) -> ModuleType:
        if name in __all__:
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class OpenclError(RuntimeError):
    """The driver returned an error, or there is no device. `code` is OpenCL's status."""

    def __init__(self, message: str, code: int = -1) -> None:
        super().__init__(message)
        self.code = code


def device_name() -> str:
    """The device that works on numpy arrays when a call has no queue. CLVET_DEVICE chooses it."""
    from ._device import default_device

    return str(default_device())


def release_kernels() -> None:
    """Frees the kernels and scratch memory kept for each context. Later calls build them again."""
    from ._extension import native

    native.release_kernels()
