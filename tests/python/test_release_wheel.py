"""Installs the last commit as a user would: from a wheel, and from its git URL."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import BUILD, SOURCE, run

TOOLS = Path(sys.executable).parent


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        # The two builds have their sources side by side, so that ccache serves the second.
        patch.setenv("TMPDIR", str(folder))
        patch.setenv("CCACHE_BASEDIR", str(folder))
        patch.setenv("CCACHE_NOHASHDIR", "1")
        patch.setenv("CMAKE_ARGS", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON")
        patch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", shutil.which("ccache") or "")
        patch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        yield folder


@pytest.fixture(scope="module")
def wheel(work):
    run("git", "clone", "--quiet", SOURCE, work / "source")
    run(TOOLS / "pip", "wheel", "--no-deps", "--wheel-dir", work / "built", work / "source")
    shutil.rmtree(work / "source")
    # The wheel needs no other library, so this only gives it its manylinux tag.
    path = f"{TOOLS}:{os.environ['PATH']}"
    run(TOOLS / "auditwheel", "repair", "-w", work, *work.glob("built/*.whl"), PATH=path)
    (file,) = work.glob("*.whl")
    shutil.copy(file, BUILD)
    return file


def test_auditwheel_accepts_the_wheel(wheel):
    said = " ".join(run(TOOLS / "auditwheel", "show", wheel).split())
    assert re.search(r'consistent with the following platform tag: "manylinux_2_\d+_', said)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_fresh_environment(origin, work, request):
    home = work / f"from-{origin}"
    run(sys.executable, "-m", "venv", home)
    package = request.getfixturevalue("wheel") if origin == "wheel" else f"git+file://{SOURCE}"
    run(home / "bin/pip", "install", package)

    def user(*command, **options):
        return run(*command, cwd=home, PATH=f"{home}/bin:/usr/bin:/bin", **options)

    for page in ("README.md", "docs/python.md"):
        # Each page's first example ends with a line `print(...)  # WHAT IT PRINTS`.
        for example in re.findall(r"```python\n(.*?)```", (SOURCE / page).read_text(), re.S)[:1]:
            assert user("python", "-c", example).strip() == example.rsplit("# ", 1)[1].strip()

    assert {"blas", "color", "image"} <= {id.split("/")[0] for id in user("clvet", "list").split()}
    assert re.search(r"\b[1-9]\d* pass", user("clvet", "check", "color/rgba2gray/depth=8u"))
    for file in SOURCE.glob("examples/transpose.*"):
        shutil.copy(file, home)
    assert re.search(r"\b[1-9]\d* pass", user("clvet", "check", "transpose.toml"))
    user("clvet", "capture", "-o", "launches", "--", "clvet", "check", "transpose.toml")

    # Nothing but the C library comes from the system, so a driver is all that the user adds.
    (folder,) = home.glob("lib/python*/site-packages/clvet")
    for binary in (folder / "bin/clvet", *folder.glob("_native*.so")):
        needed = user("ldd", binary)
        assert f"libOpenCL.so.1 => {folder}/" in needed
        assert "libstdc++" not in needed
    assert (folder / "py.typed").exists()
    (home / "none").mkdir()
    said = user("clvet", "check", status=3, OCL_ICD_VENDORS=str(home / "none"))
    assert "Install your GPU's OpenCL driver" in said
