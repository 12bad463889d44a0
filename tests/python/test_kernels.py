import re
import sys
import tempfile

import numpy as np
import pytest

from clvet import OpenclError
from clvet.testing import InOut, Input, Local, Null, Output, Sampler, Scalar, check_kernel
from support import run

SAXPY = """kernel void saxpy(int n, float a, global const float* x, global float* y) {
  const int i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
}"""
X = np.linspace(0, 1, 122, dtype=np.float32)[::2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def saxpy(source=SAXPY, reference=lambda a, x, y: a * x + y, **options):
    arguments = {"n": X.size, "a": 0.1, "x": X, "y": InOut(X + 1)}
    options = {"global_size": 64, "local_size": 8, "ulps": 2} | options
    return check_kernel(source, "saxpy", arguments, reference, **options)


def test_a_right_kernel_passes_and_leaves_no_files(folder):
    file = folder / 'my "first" kernel.cl'
    file.write_text(SAXPY)
    assert re.search(r"\b[5-7] pass", saxpy(file))
    assert list(folder.iterdir()) == [file]


def test_a_failure_reads_as_in_the_terminal(folder):
    with pytest.raises(AssertionError, match="check=values") as failure:
        saxpy(reference=lambda a, x, y: a * x - y)
    (file,) = folder.glob("*/saxpy.toml")
    terminal = run(sys.executable, "-m", "clvet", "check", file, status=1)
    assert str(failure.value) == re.sub(r"\d+ of \d+ done.*\n", "", terminal).rstrip()


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [("i < n", "i <= n", "check=bounds"), ("y[i] +=", "y[i + (1L << 45)] +=", "signal 11")],
)
def test_a_planted_defect_fails_only_its_call(old, new, finding):
    with pytest.raises(AssertionError, match=finding):
        saxpy(SAXPY.replace(old, new))


def test_options_keep_their_braces_and_a_reference_may_take_inputs_by_position():
    source = SAXPY.replace("if (i < n)", "const int limits[] = LIMITS; if (i < limits[1])")
    summary = saxpy(source, lambda a, x, /, y: a * x + y, options="-DLIMITS={0,n}")
    assert "No findings" in summary


def test_every_kind_of_argument():
    source = """kernel void all_kinds(read_only image2d_t picture, sampler_t sampler, ulong big,
        float2 pair, global const float4* add, local int* unused, global float4* sums,
        global ulong* copies) {
      const int x = get_global_id(0), y = get_global_id(1), i = y * 3 + x;
      sums[i] = read_imagef(picture, sampler, (int2)(x, y)) + add[i] * pair.y;
      copies[i] = big;
    }"""
    pixels = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    arguments = {
        "picture": Input(pixels, "image2d", type="float"),
        "sampler": Sampler(),
        "big": np.uint64(2**64 - 1),
        "pair": Scalar(np.float32([1, 2])),
        "add": Input(pixels[::-1], "float4"),
        "unused": Local(4, np.int32),
        "sums": Output((2, 3, 4), np.float32, "float4"),
        "copies": Output((1, 1, 2, 3), np.uint64),
    }

    def reference(picture, add, big):
        add *= 2
        return {"copies": np.full((2, 3), big), "sums": picture + add}

    summary = check_kernel(
        source, "all_kinds", arguments, reference, global_size=(3, 2), local_size=(1, 1)
    )
    assert re.search(r"\b[6-7] pass", summary)


@pytest.mark.parametrize(
    ("error", "message", "options"),
    [
        (TypeError, "reference: it takes z, which is none of n, a", {"reference": lambda z: z}),
        (ValueError, r"reference: its y has the shape \(60,\)", {"reference": lambda y: y[1:]}),
        (ValueError, "reference: it must return a value for each of: y", {"reference": lambda: ()}),
        (ValueError, "source: there is no file 'absent.cl'", {"source": "absent.cl"}),
        (ValueError, "unknown device 'abacus'", {"device": "abacus"}),
        (OpenclError, "there is no gpu", {"device": "gpu"}),
    ],
)
def test_a_mistake_is_no_finding(error, message, options):
    with pytest.raises(error, match=message):
        saxpy(**options)


def test_structures_null_pointers_offsets_and_several_sources():
    point = np.dtype([("id", np.int8), ("place", np.float32, (2,))])
    points = np.array([(1, (1, 2)), (2, (3, 4))], point)
    sources = [
        "typedef struct { char id; float2 place; } Point;",
        """kernel void move(global Point* points, Point by, global int* unused) {
          points[get_global_id(0) - 1].place += unused ? 0 : by.place;
        }""",
    ]
    arguments = {
        "points": InOut(points, "Point"),
        "by": Scalar(points[1], "Point"),
        "unused": Null(np.int32),
    }

    def moved(points, by):
        points["place"] += by["place"]
        return points

    launch = {"global_size": 2, "local_size": 1, "global_offset": 1}
    check_kernel(sources, "move", arguments, moved, **launch)
    with pytest.raises(AssertionError, match=r"points\.place\[0\]"):
        check_kernel(sources, "move", arguments, lambda points: points, **launch)


def test_a_result_may_be_judged_by_its_sum():
    source = "kernel void k(global int* parts) { parts[get_global_id(0)] = 3; }"
    arguments = {"parts": Output(4, np.int32, compare="sum")}
    check_kernel(source, "k", arguments, lambda: 12, global_size=4, local_size=1)
    with pytest.raises(AssertionError, match=r"sum\(parts\)"):
        check_kernel(source, "k", arguments, lambda: 13, global_size=4, local_size=1)
