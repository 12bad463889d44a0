import os

import numpy as np
import pytest

from support import driver

os.environ.update(driver("pocl-3"))


@pytest.fixture(scope="session")
def queue():
    import pyopencl

    return pyopencl.CommandQueue(pyopencl.Context(pyopencl.get_platforms()[0].get_devices()))


@pytest.fixture
def device(queue):
    """Copies a numpy array to the device."""
    import pyopencl.array

    return lambda array: pyopencl.array.to_device(queue, array)


@pytest.fixture
def integers():
    """Makes arrays of small integers, whose sums and products are exact in every type."""
    generator = np.random.default_rng(1)

    def make(*shape, dtype=np.float32):
        real, imaginary = generator.integers(-3, 4, (2, *shape))
        return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)

    return make
