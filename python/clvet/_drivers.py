"""Says why a driver offers no device in this Python process."""

import contextlib
import ctypes
import os
import re
import shlex
import subprocess
from pathlib import Path


def _libraries() -> list[str]:
    named = Path(os.environ.get("OCL_ICD_VENDORS") or "/etc/OpenCL/vendors")
    if ".so" in named.name and not named.is_dir():
        return [str(named)]
    libraries = []
    for file in [named] if named.suffix == ".icd" else sorted(named.glob("*.icd")):
        with contextlib.suppress(OSError):
            libraries.append(file.read_text(errors="replace").strip())
    return libraries


def _own_cxx_library(driver: str) -> str:
    """The libstdc++ that the driver would get in a process that had none yet."""
    with contextlib.suppress(OSError):
        listing = subprocess.run(["ldd", "--", driver], capture_output=True, text=True).stdout
        if found := re.search(r"libstdc\+\+\.so\.6 => (/.*) \(", listing):
            return os.path.normpath(found[1])
    return "/path/to/a/newer/libstdc++.so.6"


def explain_missing_devices() -> str:
    for driver in _libraries():
        try:
            ctypes.CDLL(driver)
        except OSError as error:
            if "libstdc++.so.6: version" in str(error):
                return (
                    f"The driver {driver} needs a newer libstdc++ than the one that this process "
                    "has already loaded, as numpy does. Start Python with\n"
                    f"  LD_PRELOAD={shlex.quote(_own_cxx_library(driver))}"
                )
    return (
        "Install your GPU's OpenCL driver, or PoCL for the CPU (Debian's pocl-opencl-icd). "
        "`clvet devices` says why an installed driver offers none."
    )
