import re

from support import driver, python

BOTH_KINDS = """
import numpy as np, pyopencl as cl, pyopencl.array as cla, clvet
a = np.float32([[1, 2], [3, 4]])
print(clvet.blas.gemm(a, a).tolist())
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
print(clvet.blas.gemm(*[cla.to_device(queue, a)] * 2).get().tolist())
"""
PRODUCTS = "[[7.0, 10.0], [15.0, 22.0]]\n" * 2


def test_pocl_7():
    assert python(BOTH_KINDS, **driver("pocl-7")).endswith(PRODUCTS)


def test_intels_runtime_works_or_the_error_says_how():
    variables = driver("intel")
    probe = "import clvet, numpy\ntry: clvet.device_name()\nexcept clvet.OpenclError as e: print(e)"
    if said := python(probe, **variables):
        variables["LD_PRELOAD"] = re.search(r"Start Python with\n  LD_PRELOAD=(\S+)", said)[1]
    assert python(BOTH_KINDS, **variables).endswith(PRODUCTS)
