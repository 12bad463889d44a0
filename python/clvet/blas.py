"""BLAS on numpy and pyopencl arrays. See docs/python.md.

A call on numpy arrays returns when its result is complete. A call on pyopencl arrays copies
nothing: it enqueues its work after the arrays' events, and returns. `queue` is by default the first
array's, or for numpy one on the device that CLVET_DEVICE names.

Every routine returns the arrays that it writes. Where that array is optional, a new one is made.
"""

from typing import Any, Literal

import numpy as np

from ._arrays import A, Queue
from ._extension import native
from ._views import (
    View,
    adjoint,
    banded,
    conjugated,
    hermitian,
    packed,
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


def _number(result: Any, out: object) -> Any:
    return result[()] if out is None and isinstance(result, np.ndarray) else result


# Level 1


def rotg(a: A, b: A, *, queue: Queue | None = None) -> tuple[A, A]:
    """Returns the (c, s) of the rotation that zeroes b. All are arrays of one element.

    Then a holds r, and b the z from which c and s can be rebuilt.
    """
    return native.rotg(queue, a, b, None, None)[2:]


def rotmg(d1: A, d2: A, x1: A, y1: A, *, queue: Queue | None = None) -> A:
    """Returns the `param` of the modified rotation that zeroes y1, and updates d1, d2 and x1."""
    return native.rotmg(queue, d1, d2, x1, y1, None)[-1]


def rot(x: A, y: A, c: Real, s: Real, *, queue: Queue | None = None) -> tuple[A, A]:
    """(x, y) = (c x + s y, c y - s x)"""
    return native.rot(queue, x, y, c, s)


def rotm(x: A, y: A, param: A, *, queue: Queue | None = None) -> tuple[A, A]:
    """Applies a modified rotation to x and y. `param` is a flag, then H by columns."""
    return native.rotm(queue, x, y, param)


def swap(x: A, y: A, *, queue: Queue | None = None) -> tuple[A, A]:
    """Exchanges the contents of x and y."""
    return native.swap(queue, x, y)


def scal(alpha: Scalar, x: A, *, queue: Queue | None = None) -> A:
    """x = alpha x"""
    return native.scal(queue, alpha, x)


def copy(x: A | View[A], y: A | None = None, *, queue: Queue | None = None) -> A:
    """y = x. Between float16 and float32 it converts, and rounds to nearest."""
    return native.copy(queue, x, y)


def axpy(alpha: Scalar, x: A | View[A], y: A, *, queue: Queue | None = None) -> A:
    """y = alpha x + y"""
    return native.axpy(queue, alpha, x, y)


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
    return native.had(queue, alpha, x, y, beta, z)


def dot(x: A | View[A], y: A | View[A], *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The sum of x y. BLAS's dotc is dot(conjugated(x), y).

    Each reduction returns a numpy scalar or a pyopencl array of no dimensions, or else `out`.
    """
    return _number(native.dot(queue, x, y, out), out)


def sum(x: A | View[A], *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The sum of the elements."""
    return _number(native.sum(queue, x, out), out)


def asum(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The sum of the magnitudes. Here and in amax and amin, a complex one is |re| + |im|."""
    return _number(native.asum(queue, x, out), out)


def nrm2(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The Euclidean norm."""
    return _number(native.nrm2(queue, x, out), out)


def amax(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first largest magnitude, as an int64. Searches pass over NaN."""
    return _number(native.amax(queue, x, out), out)


def amin(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first smallest magnitude."""
    return _number(native.amin(queue, x, out), out)


def max(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first largest real part."""
    return _number(native.max(queue, x, out), out)


def min(x: A, *, out: A | None = None, queue: Queue | None = None) -> Any:
    """The index of the first smallest real part."""
    return _number(native.min(queue, x, out), out)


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
    """y = alpha a x + beta y, for any view of a: also gbmv, symv, sbmv, spmv and hemv.

    An a of float16 takes the mixed types of `gemm`.
    """
    return native.gemv(queue, alpha, a, x, beta, y)


def trmv(a: View[A], x: A, *, queue: Queue | None = None) -> A:
    """x = a x, for a triangular a: also tbmv and tpmv."""
    return native.trmv(queue, a, x)


def trsv(a: View[A], x: A, *, queue: Queue | None = None) -> A:
    """x = inverse(a) x, for a triangular a: also tbsv and tpsv."""
    return native.trsv(queue, a, x)


def ger(
    x: A | View[A], y: A | View[A], a: A, *, alpha: Scalar = 1, queue: Queue | None = None
) -> A:
    """a = alpha x y^T + a: also geru, and with conjugated(y) gerc."""
    return native.ger(queue, alpha, x, y, a)


def syr(x: A | View[A], a: View[A], *, alpha: Scalar = 1, queue: Queue | None = None) -> A:
    """a = alpha x x^T + a; for a Hermitian a, x^H: also spr, her and hpr."""
    return native.syr(queue, alpha, x, a)


def syr2(
    x: A | View[A], y: A | View[A], a: View[A], *, alpha: Scalar = 1, queue: Queue | None = None
) -> A:
    """a = alpha x y^T + alpha y x^T + a: also spr2, and for a Hermitian a, her2 and hpr2."""
    return native.syr2(queue, alpha, x, y, a)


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

    If a is float16, then c may be float32, or both b and c. Floats are never rounded to halves.
    """
    return native.gemm(queue, alpha, a, b, beta, c)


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
    return native.symm(queue, side, alpha, a, b, beta, c)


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
    return native.syrk(queue, alpha, a, beta, c)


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
    return native.syr2k(queue, alpha, a, b, beta, c)


def trmm(
    a: View[A], b: A, *, alpha: Scalar = 1, side: Side = "left", queue: Queue | None = None
) -> A:
    """b = alpha a b, or with a on the right, for a triangular a."""
    return native.trmm(queue, side, alpha, a, b)


def trsm(
    a: View[A], b: A, *, alpha: Scalar = 1, side: Side = "left", queue: Queue | None = None
) -> A:
    """b = alpha inverse(a) b, or with the inverse on the right, for a triangular a."""
    return native.trsm(queue, side, alpha, a, b)


def omatcopy(
    a: A | View[A], b: A | None = None, *, alpha: Scalar = 1, queue: Queue | None = None
) -> A:
    """b = alpha a"""
    return native.omatcopy(queue, alpha, a, b)
