"""Checks an OpenCL kernel against a Python function, from pytest or any other test runner."""

import inspect
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import OpenclError
from .__main__ import PROGRAM
from ._test_file import (
    Argument,
    InOut,
    Input,
    Local,
    Memory,
    Null,
    Output,
    Sampler,
    Scalar,
    Scratch,
    as_argument,
    write_test_file,
)

__all__ = [
    "InOut", "Input", "Local", "Null", "Output", "Sampler", "Scalar", "Scratch", "check_kernel",
]  # fmt: skip

_ERROR_OF_STATUS: dict[int, type[BaseException]] = {
    1: AssertionError,
    2: ValueError,
    130: KeyboardInterrupt,
}


def check_kernel(
    source: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    kernel: str,
    arguments: Mapping[str, object],
    reference: Callable[..., object] | None,
    *,
    global_size: int | Sequence[int],
    local_size: int | Sequence[int] | None = None,
    global_offset: int | Sequence[int] | None = None,
    options: str | None = None,
    ulps: float | None = None,
    absolute: float | None = None,
    relative: float | None = None,
    device: str | None = None,
    against: str | None = None,
    timeout: float | None = None,
) -> str:
    """Holds a kernel to every promise of a test file, and returns clvet's summary.

    `source` is a file's path, the program's text, or a list of those. `arguments` has the kernel's
    parameters by name and in order. `reference` is called with those inputs that it names, and
    returns the right value of each Output and InOut: one array, a tuple in their order, or a dict
    by name. With None, values are judged only if `against` names another device. A value is right
    if it is within any one of the three tolerances.

    The kernel runs in other processes, so its crash or hang fails only this call. A finding raises
    AssertionError with clvet's own text, and leaves the test file on disk. A mistake in the
    arguments raises ValueError or TypeError, and a check that cannot run raises OpenclError.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line and the message
    described = {name: as_argument(value, name) for name, value in arguments.items()}
    expected = {} if reference is None else _expected(reference, described)
    flags = {"--device": device, "--against": against, "--timeout": timeout}
    sources = [source] if isinstance(source, str | os.PathLike) else source
    structs: dict[str, object] = {}
    for name, argument in described.items():
        structs |= argument.structs(name)

    folder = Path(tempfile.mkdtemp(prefix="clvet-"))
    status = 0
    try:
        file = folder / (re.sub(r"\W", "_", kernel) + ".toml")
        keys = {
            "format": 1,
            "source": [
                _source_file(each, file.with_suffix(f".{number}.cl" if number else ".cl"))
                for number, each in enumerate(sources)
            ],
            "kernel": kernel,
            "options": options and options.replace("{", "{{"),
            "global": global_size,
            "local": local_size,
            "global_offset": global_offset,
        }
        tolerance = {"ulps": ulps, "absolute": absolute, "relative": relative}
        entries = _entries(described, expected, folder)
        write_test_file(
            file, keys, {"structs": structs, "arguments": entries, "tolerance": tolerance}
        )
        run = subprocess.run(
            ["clvet", "check", file, *(f"{k}={v}" for k, v in flags.items() if v is not None)],
            executable=PROGRAM,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        status = run.returncode
    finally:
        # The messages of these two statuses name the test file, with which the user can go on.
        if status not in (1, 2):
            shutil.rmtree(folder)
    # A terminal's progress bar is gone at the end, and these lines stand in for it.
    text = re.sub(r"(?m)^\d+ of \d+ done.*\n", "", run.stdout).rstrip()
    if status != 0:
        raise _ERROR_OF_STATUS.get(status, OpenclError)(text)
    return text


def _source_file(source: str | os.PathLike[str], file_for_text: Path) -> str:
    if isinstance(source, str) and "{" in source and not source.endswith(".cl"):
        file_for_text.write_text(source, encoding="utf-8")
        return file_for_text.name
    if not Path(source).is_file():
        raise ValueError(f"source: there is no file {os.fspath(source)!r}")
    return str(Path(source).resolve())


def _entries(
    arguments: Mapping[str, Argument], expected: Mapping[str, Any], folder: Path
) -> dict[str, object]:
    entries: dict[str, object] = {}
    for name, argument in arguments.items():
        entries[name] = entry = argument.entry(name, folder)
        if name in expected and isinstance(argument, Memory):
            argument.add_file(
                entry, "expect_file", expected[name], name, folder / f"{name}.expected"
            )
    return entries


def _call(reference: Callable[..., object], arguments: Mapping[str, Argument]) -> object:
    # The reference may work in place, and the kernel must still get the original values.
    inputs = {
        name: each.value.copy() if isinstance(each.value, np.ndarray) else each.value
        for name, each in arguments.items()
        if each.value is not None
    }
    by_position, by_name = [], {}
    for name, parameter in inspect.signature(reference).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            by_name = inputs
        elif name not in inputs:
            if parameter.default is parameter.empty:
                raise TypeError(f"reference: it takes {name}, which is none of {', '.join(inputs)}")
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            by_position.append(inputs.pop(name))
        else:
            by_name[name] = inputs[name]
    return reference(*by_position, **by_name)


def _expected(
    reference: Callable[..., object], arguments: Mapping[str, Argument]
) -> dict[str, Any]:
    results = {name: each for name, each in arguments.items() if isinstance(each, Output | InOut)}
    returned = _call(reference, arguments)
    values = returned if isinstance(returned, tuple) else (returned,)
    if isinstance(returned, Mapping) and returned.keys() == results.keys():
        values = tuple(returned[name] for name in results)
    if len(values) != len(results) or any(v is None or isinstance(v, Mapping) for v in values):
        raise ValueError(f"reference: it must return a value for each of: {', '.join(results)}")
    expected = {}
    for (name, result), value in zip(results.items(), values, strict=True):
        array = np.asarray(value)
        wanted = tuple(size for size in result.shape if size != 1)
        if array.squeeze().shape != wanted and not result.has_any_length:
            raise ValueError(
                f"reference: its {name} has the shape {array.shape}, and must have {result.shape}"
            )
        expected[name] = array.astype(np.uint8) if array.dtype == bool else array
    return expected
