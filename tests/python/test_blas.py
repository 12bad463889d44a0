import pickle
import re
import threading

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from clvet import blas

LAYOUTS = {
    "rows": lambda a: a[:6, :6].copy(),
    "columns": lambda a: a[:6, :6].copy(order="F"),
    "block": lambda a: a[2:8, 3:9],
    "gaps": lambda a: a[::2, ::2],
    "backwards": lambda a: a[5::-1, 11::-2],
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_numpy_arrays_of_any_strides(layout, integers):
    whole = integers(12, 12)
    expected = whole.copy()
    a, b, c = layout(integers(12, 12)), layout(integers(12, 12)), layout(whole)
    wanted = 2 * a @ b + 3 * c
    layout(expected)[...] = wanted
    assert blas.gemm(a, b, c, alpha=2, beta=3) is c
    assert_array_equal(c, wanted)
    assert_array_equal(whole, expected)


def test_broadcast_pickled_and_empty_arrays(integers, device):
    a, b = np.broadcast_to(integers(6), (6, 6)), pickle.loads(pickle.dumps(integers(6, 6)))
    assert_array_equal(blas.gemm(a, b), a @ b)
    assert_array_equal(blas.gemm(integers(2, 0), integers(0, 3)), np.zeros((2, 3)))
    assert blas.gemm(device(integers(0, 2)), device(integers(2, 3))).shape == (0, 3)
    assert blas.sum(integers(0)) == 0
    assert_array_equal(blas.gemv(device(integers(2, 0)), device(integers(0))).get(), [0, 0])


def test_pyopencl_arrays_are_used_where_they_lie(integers, device):
    a, b, c = (integers(12, 12) for _ in range(3))
    on_device = device(c)
    blas.gemm(device(a)[1:7, 2:8], device(b).T[3:9, :6], on_device[4:10, 5:11])
    c[4:10, 5:11] = a[1:7, 2:8] @ b.T[3:9, :6]
    assert_array_equal(on_device.get(), c)

    x, y = integers(20), integers(20)
    on_device = device(y)
    blas.axpy(2, device(x)[17:2:-3], on_device[1:11:2])
    y[1:11:2] += 2 * x[17:2:-3]
    assert_array_equal(on_device.get(), y)


def test_batches(integers, device):
    a, b = integers(3, 6, 6), integers(3, 6, 6)
    assert_array_equal(blas.gemm(a, blas.transposed(b)), a @ b.transpose(0, 2, 1))
    assert_array_equal(blas.gemm(device(a[0]), device(b)).get(), a[0] @ b)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64, np.complex128])
def test_each_type(dtype, integers):
    x = integers(9, dtype=dtype)
    result = blas.asum(x)
    assert result == np.sum(abs(x.real) + abs(x.imag))
    assert result.dtype == x.real.dtype


def test_halves_give_floats_where_an_operand_is_of_floats():
    tens = np.full((2, 768), 10, np.float16)
    assert_array_equal(blas.gemm(tens, tens.T, np.empty((2, 2), np.float32)), 76800)
    assert_array_equal(blas.gemv(tens, tens[0], np.empty(2, np.float32)), 76800)
    finer = np.full((768, 2), 1 + 2**-12, np.float32)
    for result in blas.gemm(tens, finer), blas.gemv(tens, finer[:, 0]):
        assert result.dtype == np.float32
        assert_array_equal(result, 7680 * (1 + 2**-12))
    with pytest.raises(TypeError, match="c: its dtype must be float32, not float16"):
        blas.gemm(tens, finer, np.empty((2, 2), np.float16))


def test_copy_converts_between_halves_and_floats():
    x = np.linspace(-3, 3, 37, dtype=np.float32)
    halves = blas.copy(x, np.empty(37, np.float16))
    assert_array_equal(halves, x.astype(np.float16))
    assert_array_equal(blas.copy(halves, np.empty_like(x)), halves)


def test_reductions(device):
    x = np.float32([2, -4, 1, 2])
    assert [f(x) for f in (blas.sum, blas.nrm2)] == [1, 5]
    assert [f(x) for f in (blas.amax, blas.amin, blas.max, blas.min)] == [1, 2, 0, 1]
    assert blas.dot(device(x), device(x[::-1].copy())).get() == 0
    out = device(np.zeros(3, np.float32))
    blas.sum(device(x), out=out[1:2])
    assert_array_equal(out.get(), [0, 1, 0])
    z = np.complex64([1 + 2j, 3j])
    assert (blas.dot(z, z), blas.dot(blas.conjugated(z), z)) == (-12 + 4j, 14)


def test_vector_updates(integers):
    x, y = integers(7), integers(7)
    assert_array_equal(blas.copy(x[::-1]), x[::-1])
    assert_array_equal(blas.scal(3, x.copy()), 3 * x)
    assert_array_equal(blas.had(x, y, alpha=2), 2 * x * y)
    assert_array_equal(blas.swap(x.copy(), y.copy()), (y, x))
    assert_array_equal(blas.rot(x.copy(), y.copy(), 2, 3), (2 * x + 3 * y, 2 * y - 3 * x))


def test_rotations_zero_a_number():
    a = np.float32([3])
    assert_allclose(blas.rotg(a, np.float32([4])), [0.6, 0.8], rtol=1e-6)
    assert_allclose(a, 5, rtol=1e-6)
    param = blas.rotmg(*np.float32([[1], [1], [4], [2]]))
    assert_array_equal(blas.rotm(np.float32([4]), np.float32([2]), param), [[5], [0]])


def test_views_of_a_matrix(integers):
    a, x = integers(5, 5, dtype=np.complex64), integers(5, dtype=np.complex64)
    below = np.tril(a, -1)
    band = np.zeros((3, 5), a.dtype)
    band[0, 2:], band[1, 1:], band[2] = np.diag(a, 2), np.diag(a, 1), np.diag(a)
    for view, matrix in [
        (blas.adjoint(a), a.conj().T),
        (blas.hermitian(a, lower=True), below + below.conj().T + np.diag(np.diag(a).real)),
        (blas.triangular(a, lower=True, unit=True), below + np.eye(5)),
        (blas.triangular(blas.transposed(a)), np.triu(a.T)),
        (blas.banded(band, 0, 2), np.triu(np.tril(a, 2))),
        (blas.transposed(blas.banded(band, 0, 2, rows=5)), np.triu(np.tril(a, 2)).T),
        (blas.triangular(blas.packed(a.T[np.tril_indices(5)])), np.triu(a)),
    ]:
        assert_array_equal(blas.gemv(view, x, alpha=1j), 1j * matrix @ x)


def test_triangles(integers):
    a, b, x = integers(6, 6), integers(6, 6), integers(6)
    view, matrix = blas.triangular(a, unit=True), np.triu(a, 1) + np.eye(6, dtype=a.dtype)
    assert_array_equal(blas.trmv(view, x.copy()), matrix @ x)
    assert_array_equal(blas.trsv(view, matrix @ x), x)
    assert_array_equal(blas.trmm(view, b.copy(), side="right"), b @ matrix)
    assert_array_equal(blas.trsm(view, matrix @ b, alpha=2), 2 * b)


def test_symmetric_and_rank_updates(integers, device):
    a, b, x, y = integers(6, 6), integers(6, 6), integers(6), integers(6)
    xy = np.outer(x, y)
    assert_array_equal(blas.ger(x, y, a.copy()), a + xy)
    assert_array_equal(blas.syr(x, blas.symmetric(a.copy())), a + np.triu(np.outer(x, x)))
    assert_array_equal(
        blas.syr2(x, y, blas.symmetric(a.copy(), lower=True)), a + np.tril(xy + xy.T)
    )
    assert_array_equal(blas.symm(blas.symmetric(a), b), (np.triu(a) + np.triu(a, 1).T) @ b)
    assert_array_equal(blas.syrk(device(a)).get(), np.triu(a @ a.T))
    assert_array_equal(blas.syr2k(a, b), np.triu(a @ b.T + b @ a.T))
    assert_array_equal(blas.omatcopy(blas.transposed(a[:4]), alpha=2), 2 * a[:4].T)


def test_a_call_follows_its_arrays_events_and_never_blocks(queue, device):
    other = cl.CommandQueue(queue.context)
    x, y = device(np.ones(7, np.float32)), device(np.zeros(7, np.float32))
    gate = cl.UserEvent(queue.context)
    x.add_event(cl.enqueue_fill_buffer(other, x.data, np.float32(3), 0, x.nbytes, wait_for=[gate]))
    other.flush()
    try:
        for _ in range(20):
            blas.axpy(1, x, y)
        (event,) = y.events
        assert event.command_queue == queue
        assert event.command_execution_status != cl.command_execution_status.COMPLETE
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_array_equal(y.get(other), np.full(7, 60))
    assert blas.copy(x, queue=other).events[0].command_queue == other


def test_other_threads_run_during_a_call(queue):
    # The call waits behind the gate, which another Python thread opens.
    gate = cl.UserEvent(queue.context)
    cl.enqueue_barrier(queue, wait_for=[gate])
    threading.Timer(0.2, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
    assert blas.sum(np.ones(7, np.float32), queue=queue) == 7


def test_interleaved_and_adjacent_parts_of_one_array_do_not_overlap(device):
    x = device(np.arange(8, dtype=np.float32))
    blas.axpy(1, x[::2], x[1::2])
    blas.axpy(1, x[:4], x[4:])
    assert x.get().tolist() == [0, 1, 2, 5, 4, 10, 8, 18]


M, V = np.ones((2, 2), np.float32), np.ones(2, np.float32)
MISTAKES = {
    "a: it must be a numpy or pyopencl array, not list": (TypeError, lambda d: blas.gemm([1], M)),
    "y: it must be a numpy or pyopencl array, not NoneType": (
        TypeError,
        lambda d: blas.dot(V, None),
    ),
    "b: its dtype must be float32, not float64": (TypeError, lambda d: blas.gemm(M, np.eye(2))),
    "x: its dtype must be float16 or": (TypeError, lambda d: blas.sum(np.arange(2))),
    "y: its dtype must be float32, not >f4": (TypeError, lambda d: blas.dot(V, V.astype(">f4"))),
    "b: it must be a pyopencl array, as a is": (TypeError, lambda d: blas.gemm(d(M), M)),
    "alpha: it must be real": (TypeError, lambda d: blas.gemm(M, M, alpha=1j)),
    "alpha: it must be a number, not str": (TypeError, lambda d: blas.scal("2", V)),
    "queue: it must be a pyopencl.CommandQueue": (TypeError, lambda d: blas.sum(V, queue=1)),
    "x: it must be 1-dimensional, but its shape is (2, 2)": (ValueError, lambda d: blas.sum(M)),
    "b: it must be 2 or 3-dimensional": (ValueError, lambda d: blas.gemm(M, V)),
    "b.rows: ": (ValueError, lambda d: blas.gemm(M, M[:1])),
    "b: it is a batch of 1": (ValueError, lambda d: blas.gemm(np.stack([M, M]), M[None])),
    "beta: it must be 0": (ValueError, lambda d: blas.gemm(M, M, beta=1)),
    "x: it is read-only": (ValueError, lambda d: blas.scal(2, np.broadcast_to(V[0], 2))),
    "a.structure: it must be triangular": (ValueError, lambda d: blas.trsv(M, V)),
    "side: ": (ValueError, lambda d: blas.trsm(blas.triangular(M), M, side="up")),
    "out: its size must be 1": (ValueError, lambda d: blas.sum(V, out=V)),
    "a: a packed triangle": (ValueError, lambda d: blas.gemv(blas.symmetric(blas.packed(V)), V)),
    "a: it must have a row for each": (ValueError, lambda d: blas.gemv(blas.banded(M, 1, 1), V)),
    "a: a matrix on the device": (ValueError, lambda d: blas.gemm(d(M)[::-1], d(M))),
    "c: it overlaps b": (ValueError, lambda d: blas.gemm(d(M), *[d(M)] * 2)),
    "y: it overlaps x": (ValueError, lambda d: blas.axpy(2, (v := d(M.ravel()))[:-1], v[1:])),
    "x: it has no queue": (ValueError, lambda d: blas.scal(2, d(V).with_queue(None))),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_its_argument(message, device):
    error, call = MISTAKES[message]
    with pytest.raises(error, match="^" + re.escape(message)):
        call(device)


def test_an_array_of_another_context_is_refused(queue, device):
    foreign = cla.to_device(cl.CommandQueue(cl.Context([queue.device])), V)
    with pytest.raises(ValueError, match=r"^y\.buffer: it is not a buffer of the queue's context"):
        blas.axpy(1, device(V), foreign)
