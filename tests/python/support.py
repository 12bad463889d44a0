"""The drivers of the tests, as in tests/support/drivers.cpp, and other processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("CLVET_BINARY_DIR", SOURCE / "build"))
CONDA_DRIVERS = Path(os.environ.get("CLVET_TEST_DRIVERS", BUILD / "drivers"))
ICD_FILES = {
    "pocl-3": Path("/etc/OpenCL/vendors/pocl.icd"),
    "pocl-7": CONDA_DRIVERS / "pocl-cpu/etc/OpenCL/vendors/pocl.icd",
    "intel": CONDA_DRIVERS / "intel-opencl-rt/etc/OpenCL/vendors/intel-ocl-cpu.icd",
}


def driver(name):
    """The environment variables that select this driver alone."""
    if name != "pocl-3" and not ICD_FILES[name].exists():
        pytest.skip(f"the driver {name} is not installed")
    return {
        "OCL_ICD_VENDORS": ICD_FILES[name].read_text().strip(),
        "POCL_CACHE_DIR": str(BUILD / "tests/cache" / name),
        "CLVET_TUNING_DIR": str(BUILD / "tests/no-tuning"),
        "CLVET_DEVICE": "",
        "XDG_CACHE_HOME": str(BUILD / "tests/cache/python"),
    }


def run(*command, cwd=None, status=0, **variables):
    """Returns all that the command printed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def python(program, **options):
    return run(sys.executable, "-c", program, **options)
