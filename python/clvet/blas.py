"""BLAS on numpy and pyopencl arrays. See docs/python.md.

A call on numpy arrays returns when its result is complete. A call on pyopencl arrays copies
nothing: it enqueues its work after the arrays' events, and returns. `queue` is by default the first
array's, or for numpy one on the device that CLVET_DEVICE names.

Every routine returns the arrays that it writes. Where that array is optional, a new one is made.
"""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from ._arrays import A, Array, Queue, new_array, require_array
from ._extension import native
from ._views import (
    View,
    adjoint,
    array_of,
    banded,
    conjugated,
    hermitian,
    packed,
    shape_of,
    symmetric,
    transposed,
    triangular,
)

__all__ = [
    "View",
    "adjoint",
    "amax",
    "amin",
    "asum",
    "axpy",
    "banded",
    "conjugated",
    "copy",
    "dot",
    "gemm",
    "gemv",
    "ger",
    "had",
    "hermitian",
    "max",
    "min",
    "nrm2",
    "omatcopy",
    "packed",
    "rot",
    "rotg",
    "rotm",
    "rotmg",
    "scal",
    "sum",
    "swap",
    "symm",
    "symmetric",
    "syr",
    "syr2",
    "syr2k",
    "syrk",
    "transposed",
    "triangular",
    "trmm",
    "trmv",
    "trsm",
    "trsv",
]

Side = Literal["left", "right"]
Real = float | np.floating[Any] | np.integer[Any]
Scalar = complex | np.number[Any]

native.load_blas_types(View)


def _result(
    like: A | View[A],
    name: str,
    shape: tuple[int, ...],
    beta: Scalar,
    queue: Queue | None,
    zeroed: bool = False,
) -> A:
    if beta != 0:
        raise ValueError("beta: it must be 0 unless the array that it multiplies is given")
    result: A = new_array(array_of(like), name, shape, queue, zeroed=zeroed)
    return result


def _reduce(
    routine: Callable[..., None],
    vectors: tuple[Array | View[Any], ...],
    out: Array | None,
    queue: Queue | None,
    result_type: Callable[[np.dtype[Any]], np.dtype[Any]] = lambda dtype: dtype,
) -> Any:
    if out is not None:
        routine(queue, *vectors, out)
        return out
    x: Array = array_of(vectors[0])
    require_array(x, "x")
    result = new_array(x, "x", (), queue, result_type(x.dtype))
    routine(queue, *vectors, result)
    return result[()] if isinstance(result, np.ndarray) else result


def _magnitude(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(dtype.char.lower()) if dtype.kind == "c" else dtype


def _index(_: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(np.int64)


def _triangle_for(a: A | View[A], beta: Scalar, queue: Queue | None) -> View[A]:
    return symmetric(_result(a, "a", shape_of(a, "a")[:1] * 2, beta, queue, zeroed=True))


# Level 1


def rotg(a: A, b: A, *, queue: Queue | None = None) -> tuple[A, A]:
    """Returns the (c, s) of the rotation that zeroes b. All are arrays of one element.

    Then a holds r, and b the z from which c and s can be rebuilt.
    """
    c, s = (_result(a, "a", shape_of(a, "a"), 0, queue) for _ in range(2))
    native.rotg(queue, a, b, c, s)
    return c, s


def rotmg(d1: A, d2: A, x1: A, y1: A, *, queue: Queue | None = None) -> A:
    """Returns the `param` of the modified rotation that zeroes y1, and updates d1, d2 and x1."""
    require_array(d1, "d1")
    param = _result(d1, "d1", (5,), 0, queue, zeroed=True)
    native.rotmg(queue, d1, d2, x1, y1, param)
    return param


def rot(x: A, y: A, c: Real, s: Real, *, queue: Queue | None = None) -> tuple[A, A]:
    """(x, y) = (c x + s y, c y - s x)"""
    native.rot(queue, x, y, c, s)
    return x, y


def rotm(x: A, y: A, param: A, *, queue: Queue | None = None) -> tuple[A, A]:
    """Applies a modified rotation to x and y. `param` is a flag, then H by columns."""
    native.rotm(queue, x, y, param)
    return x, y


def swap(x: A, y: A, *, queue: Queue | None = None) -> tuple[A, A]:
    """Exchanges the contents of x and y."""
    native.swap(queue, x, y)
    return x, y


def scal(alpha: Scalar, x: A, *, queue: Queue | None = None) -> A:
    """x = alpha x"""
    native.scal(queue, alpha, x)
    return x


def copy(x: A | View[A], y: A | None = None, *, queue: Queue | None = None) -> A:
    """y = x"""
    if y is None:
        y = _result(x, "x", shape_of(x, "x"), 0, queue)
    native.copy(queue, x, y)
    return y


def axpy(alpha: Scalar, x: A | View[A], y: A, *, queue: Queue | None = None) -> A:
    """y = alpha x + y"""
    native.axpy(queue, alpha, x, y)
    return y


def had(
    x: A | View[A],
    y: A | View[A],
    z: A | None = None,
    *,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    queue: Queue | None = None,
) -> A:
    """z = alpha x y + beta z, element by element"""
    if z is None:
        z = _result(x, "x", shape_of(x, "x"), beta, queue)
    native.had(queue, alpha, x, y, beta, z)
    return z


def dot(x: A | View[A], y: A | View[A], *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The sum of x y. BLAS's dotc is dot(conjugated(x), y).

    Each reduction returns a numpy scalar or a pyopencl array of no dimensions, or else `out`.
    """
    return _reduce(native.dot, (x, y), out, queue)


def sum(x: A | View[A], *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The sum of the elements."""
    return _reduce(native.sum, (x,), out, queue)


def asum(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The sum of the magnitudes. Here and in amax and amin, a complex one is |re| + |im|."""
    return _reduce(native.asum, (x,), out, queue, _magnitude)


def nrm2(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The Euclidean norm."""
    return _reduce(native.nrm2, (x,), out, queue, _magnitude)


def amax(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first largest magnitude, as an int64. Searches pass over NaN."""
    return _reduce(native.amax, (x,), out, queue, _index)


def amin(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first smallest magnitude."""
    return _reduce(native.amin, (x,), out, queue, _index)


def max(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first largest real part."""
    return _reduce(native.max, (x,), out, queue, _index)


def min(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first smallest real part."""
    return _reduce(native.min, (x,), out, queue, _index)


# Level 2. The view of `a` says whether it is dense, a band or packed.


def gemv(
    a: A | View[A],
    x: A | View[A],
    y: A | None = None,
    *,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    queue: Queue | None = None,
) -> A:
    """y = alpha a x + beta y, for any view of a: also gbmv, symv, sbmv, spmv and hemv."""
    if y is None:
        shape = shape_of(a, "a")
        # As in BLAS, a matrix with no columns leaves y as it is.
        y = _result(a, "a", shape[:1], beta, queue, zeroed=0 in shape)
    native.gemv(queue, alpha, a, x, beta, y)
    return y


def trmv(a: View[A], x: A, *, queue: Queue | None = None) -> A:
    """x = a x, for a triangular a: also tbmv and tpmv."""
    native.trmv(queue, a, x)
    return x


def trsv(a: View[A], x: A, *, queue: Queue | None = None) -> A:
    """x = inverse(a) x, for a triangular a: also tbsv and tpsv."""
    native.trsv(queue, a, x)
    return x


def ger(
    x: A | View[A], y: A | View[A], a: A, *, alpha: Scalar = 1, queue: Queue | None = None
) -> A:
    """a = alpha x y^T + a: also geru, and with conjugated(y) gerc."""
    native.ger(queue, alpha, x, y, a)
    return a


def syr(x: A | View[A], a: View[A], *, alpha: Scalar = 1, queue: Queue | None = None) -> A:
    """a = alpha x x^T + a; for a Hermitian a, x^H: also spr, her and hpr."""
    native.syr(queue, alpha, x, a)
    return array_of(a)


def syr2(
    x: A | View[A], y: A | View[A], a: View[A], *, alpha: Scalar = 1, queue: Queue | None = None
) -> A:
    """a = alpha x y^T + alpha y x^T + a: also spr2, and for a Hermitian a, her2 and hpr2."""
    native.syr2(queue, alpha, x, y, a)
    return array_of(a)


# Level 3


def gemm(
    a: A | View[A],
    b: A | View[A],
    c: A | None = None,
    *,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    queue: Queue | None = None,
) -> A:
    """c = alpha a b + beta c

    An array of three dimensions is a batch of matrices. If a or b has only two, every product of
    the batch uses it.
    """
    if c is None:
        left, right = shape_of(a, "a"), shape_of(b, "b")
        batch = left[:-2] or right[:-2]
        c = _result(a, "a", batch + left[-2:-1] + right[-1:], beta, queue)
    native.gemm(queue, alpha, a, b, beta, c)
    return c


def symm(
    a: View[A],
    b: A | View[A],
    c: A | None = None,
    *,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    side: Side = "left",
    queue: Queue | None = None,
) -> A:
    """c = alpha a b + beta c, or with a on the right, for a symmetric or Hermitian a."""
    if c is None:
        c = _result(b, "b", shape_of(b, "b"), beta, queue)
    native.symm(queue, side, alpha, a, b, beta, c)
    return c


def syrk(
    a: A | View[A],
    c: View[A] | None = None,
    *,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    queue: Queue | None = None,
) -> A:
    """c = alpha a a^T + beta c; for a Hermitian c, a^H: also herk.

    Only one triangle is written. A new c has the upper one, and zeros below it.
    """
    if c is None:
        c = _triangle_for(a, beta, queue)
    native.syrk(queue, alpha, a, beta, c)
    return array_of(c)


def syr2k(
    a: A | View[A],
    b: A | View[A],
    c: View[A] | None = None,
    *,
    alpha: Scalar = 1,
    beta: Scalar = 0,
    queue: Queue | None = None,
) -> A:
    """c = alpha a b^T + alpha b a^T + beta c, with c as for syrk: also her2k."""
    if c is None:
        c = _triangle_for(a, beta, queue)
    native.syr2k(queue, alpha, a, b, beta, c)
    return array_of(c)


def trmm(
    a: View[A], b: A, *, alpha: Scalar = 1, side: Side = "left", queue: Queue | None = None
) -> A:
    """b = alpha a b, or with a on the right, for a triangular a."""
    native.trmm(queue, side, alpha, a, b)
    return b


def trsm(
    a: View[A], b: A, *, alpha: Scalar = 1, side: Side = "left", queue: Queue | None = None
) -> A:
    """b = alpha inverse(a) b, or with the inverse on the right, for a triangular a."""
    native.trsm(queue, side, alpha, a, b)
    return b


def omatcopy(
    a: A | View[A], b: A | None = None, *, alpha: Scalar = 1, queue: Queue | None = None
) -> A:
    """b = alpha a"""
    if b is None:
        b = _result(a, "a", shape_of(a, "a"), 0, queue)
    native.omatcopy(queue, alpha, a, b)
    return b
