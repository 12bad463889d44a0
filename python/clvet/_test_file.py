"""Describes a kernel's arguments, and writes them as a test file with .npy files beside it."""

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_TYPES = {
    "int8": "char", "uint8": "uchar", "int16": "short", "uint16": "ushort", "int32": "int",
    "uint32": "uint", "int64": "long", "uint64": "ulong", "float16": "half", "float32": "float",
    "float64": "double",
}  # fmt: skip
_IMAGE_DIMENSIONS = {
    "image1d": 1,
    "image1d_buffer": 1,
    "image1d_array": 2,
    "image2d": 2,
    "image2d_array": 3,
    "image3d": 3,
}


def _type_of(dtype: np.dtype[Any], name: str) -> str:
    if dtype.name not in _TYPES:
        raise TypeError(f"{name}: OpenCL C has no type for {dtype}")
    return _TYPES[dtype.name]


def _fields_of(dtype: np.dtype[Any], name: str) -> dict[str, object]:
    """A structured dtype as a table of [structs]."""
    fields: dict[str, object] = {}
    for field in dtype.names or ():
        count = math.prod(dtype[field].shape)
        fields[field] = _type_of(dtype[field].base, f"{name}.{field}") + f"[{count}]" * (count > 1)
    return fields


class Argument:
    """One argument of a kernel. `keys` go into its entry in the test file as they are."""

    kind = ""
    value: Any = None
    """What the reference function is given."""

    dtype: np.dtype[Any] = np.dtype(np.uint8)

    def __init__(self, declared: str, keys: Mapping[str, object]) -> None:
        self.declared = declared
        self.keys = keys

    def structs(self, name: str) -> dict[str, object]:
        """What it adds to the test file's [structs]."""
        if self.dtype.names is None:
            return {}
        if not self.declared:
            raise ValueError(f"{name}: give the structure's name in the kernel after its values")
        return {_toml(self.declared): _fields_of(self.dtype, name)}

    def entry(self, name: str, folder: Path) -> dict[str, object]:
        return {self.kind: self.declared, **self.keys}


class Memory(Argument):
    """An argument with a shape. `declared` is a vector type or an image, if it is not the dtype."""

    def __init__(
        self, shape: int | tuple[int, ...], dtype: DTypeLike, declared: str = "", /, **keys: object
    ) -> None:
        super().__init__(declared, keys)
        self.shape = tuple(int(size) for size in np.atleast_1d(shape))
        self.dtype = np.dtype(dtype)

    def entry(self, name: str, folder: Path) -> dict[str, object]:
        declared = self.declared or _type_of(self.dtype, name)
        entry = {self.kind: declared, "size": self._sizes(name)[::-1], **self.keys}
        if self.value is not None:
            self.add_file(entry, "file", self.value, name, folder / name)
        return entry

    def add_file(
        self, entry: dict[str, Any], key: str, values: NDArray[Any], name: str, stem: Path
    ) -> None:
        """Saves the values, or each field of them, and names the file in the entry."""
        if self.dtype.names is None:
            entry[key] = self._save(values, name, Path(f"{stem}.npy"))
        for field in self.dtype.names or ():
            file = self._save(values[field], name, Path(f"{stem}.{field}.npy"))
            entry.setdefault("fields", {}).setdefault(field, {})[key] = file

    @property
    def has_any_length(self) -> bool:
        """Whether the reference may give another number of elements than it has."""
        return "length" in self.keys or self.keys.get("compare") == "sum"

    def _sizes(self, name: str) -> list[int]:
        """The shape without its lanes or channels, in at most three dimensions."""
        shape = self.shape
        if self.declared in _IMAGE_DIMENSIONS:
            shape = shape[: _IMAGE_DIMENSIONS[self.declared]]
        elif self.dtype.names is None and (lanes := re.search(r"\d+$", self.declared)):
            if shape[-1:] != (int(lanes[0]),):
                raise ValueError(f"{name}: its last axis must hold the lanes of a {self.declared}")
            shape = shape[:-1]
        return [math.prod(shape[:-2]), *shape[-2:]] if len(shape) > 2 else list(shape or (1,))

    def _save(self, values: NDArray[Any], name: str, file: Path) -> str:
        sizes = self._sizes(name)
        lanes = values.size // max(math.prod(sizes), 1)
        shape = [-1] if self.has_any_length else sizes + [lanes] * (lanes > 1)
        np.save(file, np.ascontiguousarray(values).reshape(shape))
        return file.name


class _Filled(Memory):
    def __init__(self, array: NDArray[Any], declared: str = "", /, **keys: object) -> None:
        self.value = np.asarray(array)
        super().__init__(self.value.shape, self.value.dtype, declared, **keys)


class Input(_Filled):
    """An array that the kernel only reads. A bare numpy array means the same."""

    kind = "input"


class InOut(_Filled):
    """An array that the kernel reads and writes, or writes in part. It is not changed here."""

    kind = "in_out"


class Output(Memory):
    """An array of this shape and dtype, which the kernel writes in full and does not read."""

    kind = "output"


class Scratch(Memory):
    """Global memory whose values are not judged."""

    kind = "scratch"


class Local(Memory):
    """Local memory."""

    kind = "local"


class Null(Argument):
    """A null pointer to this dtype."""

    kind = "input"

    def __init__(self, dtype: DTypeLike = np.float32, /) -> None:
        super().__init__(_type_of(np.dtype(dtype), "Null"), {"size": 0})


class Sampler(Argument):
    """A sampler, whose filter is "nearest" or "linear"."""

    kind = "sampler"

    def __init__(self, filter: str = "nearest", /, **keys: object) -> None:
        super().__init__(filter, keys)


class Scalar(Argument):
    """A number, or a vector's lanes, passed by value. A bare number means the same.

    Python's int is an `int` and its float a `float`. For any other type, give numpy's. A
    structure is one element of a structured dtype, and `declared` is its name in the kernel.
    """

    kind = "scalar"

    def __init__(self, value: float | np.generic | NDArray[Any], declared: str = "", /) -> None:
        super().__init__(declared, {})
        self.dtype = np.asarray(value).dtype
        # The reference must see the number that the kernel sees.
        self.value = float(np.float32(value)) if type(value) is float else value

    def entry(self, name: str, folder: Path) -> dict[str, object]:
        if self.dtype.names is not None:
            fields = {field: np.ravel(self.value[field]) for field in self.dtype.names}
            return {self.kind: self.declared, "fields": fields}
        if isinstance(self.value, np.ndarray | np.generic):
            declared = _type_of(self.value.dtype, name)
        else:
            declared = "int" if isinstance(self.value, int) else "float"
        if np.ndim(self.value) == 0:
            return {self.kind: declared, "value": self.value}
        return {self.kind: f"{declared}{np.size(self.value)}", "values": self.value}


def as_argument(value: object, name: str) -> Argument:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError(f"arguments: {name!r} is not the name of a kernel's parameter")
    if isinstance(value, Argument):
        return value
    if isinstance(value, np.ndarray):
        return Input(value)
    if isinstance(value, int | float | np.number):
        return Scalar(value)
    raise TypeError(
        f"{name}: it must be a numpy array, a number, or one of clvet.testing's kinds of argument, "
        f"not {type(value).__name__}"
    )


def _toml(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, int):
        # TOML's integers are signed, so a test file takes the largest as text.
        return str(int(value)) if value < 2**63 else f'"{value}"'
    return repr(value) if isinstance(value, float) else json.dumps(str(value), ensure_ascii=False)


def write_test_file(
    file: Path, keys: Mapping[str, object], tables: Mapping[str, Mapping[str, object]]
) -> None:
    """Writes those keys that are not None, and those tables that have such keys."""

    def lines_of(table: Mapping[str, object]) -> list[str]:
        return [f"{key} = {_toml(value)}" for key, value in table.items() if value is not None]

    lines = lines_of(keys)
    for name, table in tables.items():
        if body := lines_of(table):
            lines += ["", f"[{name}]", *body]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")
