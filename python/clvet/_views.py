"""Views, which say how a BLAS routine reads an array. They copy nothing."""

from typing import Any, Generic, NamedTuple

from ._arrays import A

# The numbers of clvet/blas_views.hpp.
_GENERAL, _SYMMETRIC, _HERMITIAN, _TRIANGULAR = range(4)
_DENSE, _BAND, _PACKED = range(3)


# native/blas_call.cpp reads these by position. All but the first three describe the matrix as it is
# before it is transposed.
class _Fields(NamedTuple):
    array: Any
    conjugate: bool = False
    transpose: bool = False
    structure: int = _GENERAL
    lower: bool = False
    unit: bool = False
    storage: int = _DENSE
    rows: int | None = None
    below: int = 0
    above: int = 0


class View(_Fields, Generic[A]):
    """An array with a way to read it. The functions beside this class make one."""

    __slots__ = ()


def _view(a: A | View[A]) -> View[A]:
    return a if isinstance(a, View) else View(a)


def conjugated(a: A | View[A]) -> View[A]:
    """The conjugate of an input vector or matrix. It changes nothing for real types."""
    view = _view(a)
    return view._replace(conjugate=not view.conjugate)


def transposed(a: A | View[A]) -> View[A]:
    """The transpose of a matrix, or of each matrix of a batch."""
    view = _view(a)
    return view._replace(transpose=not view.transpose)


def adjoint(a: A | View[A]) -> View[A]:
    """The conjugate transpose."""
    return conjugated(transposed(a))


def _structured(a: A | View[A], structure: int, lower: bool, unit: bool = False) -> View[A]:
    view = _view(a)
    return view._replace(structure=structure, lower=bool(lower) != view.transpose, unit=bool(unit))


def symmetric(a: A | View[A], *, lower: bool = False) -> View[A]:
    """A symmetric matrix, of which only the upper or the lower triangle is read or written."""
    return _structured(a, _SYMMETRIC, lower)


def hermitian(a: A | View[A], *, lower: bool = False) -> View[A]:
    """A Hermitian matrix, of which only the upper or the lower triangle is read or written."""
    return _structured(a, _HERMITIAN, lower)


def triangular(a: A | View[A], *, lower: bool = False, unit: bool = False) -> View[A]:
    """A triangular matrix. With `unit`, its diagonal is taken to be ones and is not read."""
    return _structured(a, _TRIANGULAR, lower, unit)


def banded(diagonals: A, below: int, above: int, *, rows: int | None = None) -> View[A]:
    """A band matrix, stored as in LAPACK: element (i, j) is `diagonals[above + i - j, j]`.

    It is square unless `rows` is given.
    """
    for name, count in (("below", below), ("above", above), ("rows", rows or 0)):
        if count < 0:
            raise ValueError(f"{name}: it must not be negative")
    return View(diagonals, storage=_BAND, rows=rows, below=below, above=above)


def packed(triangle: A) -> View[A]:
    """A triangle stored column after column with no gaps, as in LAPACK.

    Pass the view to `symmetric`, `hermitian` or `triangular` to say which triangle it is.
    """
    return View(triangle, storage=_PACKED)
