"""The device and queue for calls on numpy arrays that name no queue."""

import functools
import os
import threading
from typing import NamedTuple

from . import OpenclError
from ._drivers import explain_missing_devices
from ._extension import native

_lock = threading.Lock()


class Device(NamedTuple):
    handle: int
    is_gpu: bool
    is_cpu: bool
    name: str
    platform: str

    def __str__(self) -> str:
        return f"{self.name} ({self.platform})"


def _matching(devices: list[Device], wanted: str) -> list[Device]:
    gpus = [device for device in devices if device.is_gpu]
    cpus = [device for device in devices if device.is_cpu]
    kinds = {"": gpus + devices, "gpu": gpus, "cpu": cpus}
    if wanted in kinds:
        return kinds[wanted][:1]
    whole = [device for device in devices if device.name.lower() == wanted]
    return whole or [device for device in devices if wanted in str(device).lower()]


@functools.cache
def default_device() -> Device:
    devices = [Device(*fields) for fields in native.devices()]
    if not devices:
        raise OpenclError(f"no OpenCL device was found. {explain_missing_devices()}")
    wanted = os.environ.get("CLVET_DEVICE", "").strip().lower()
    found = _matching(devices, wanted)
    if len(found) == 1:
        return found[0]
    listing = "".join(f"\n  {device}" for device in devices)
    problem = f"CLVET_DEVICE is {wanted!r}, which matches"
    if found:
        raise OpenclError(f"{problem} more than one of these:{listing}")
    raise OpenclError(f"{problem} none of these:{listing}\n{explain_missing_devices()}")


@functools.cache
def _open() -> tuple[int, int]:
    return native.open_queue(default_device().handle), os.getpid()


def default_queue() -> int:
    """The queue's handle. The compiled module calls this."""
    with _lock:
        queue, owner = _open()
    if owner != os.getpid():
        raise OpenclError(
            "this process was forked from one that had started OpenCL, whose drivers do not "
            "survive a fork. Use multiprocessing's 'spawn' start method"
        )
    return queue
