import sys

from support import python, run

SUM = "import clvet, numpy; print(clvet.blas.sum(numpy.ones(7, 'f')))"


def test_with_no_driver_the_module_and_the_command_say_what_to_install(tmp_path):
    said = python(SUM, status=1, OCL_ICD_VENDORS=str(tmp_path))
    assert "clvet.OpenclError: no OpenCL device was found. Install your GPU's OpenCL driver" in said
    said = run(sys.executable, "-m", "clvet", "check", status=3, OCL_ICD_VENDORS=str(tmp_path))
    assert "Install your GPU's OpenCL driver" in said


def test_clvet_device_chooses():
    name = "import clvet; print(clvet.device_name())"
    assert "(Portable Computing Language)" in python(name, CLVET_DEVICE="portable")
    assert "'abacus', which matches none of these" in python(name, status=1, CLVET_DEVICE="abacus")


def test_a_forked_child_is_refused_and_does_not_hang():
    again = "\nimport os\nif os.fork():\n  os.wait()\nelse:\n  " + SUM
    assert "Use multiprocessing's 'spawn' start method" in python(SUM + again)


def test_kernels_are_built_again_after_their_release():
    assert python(f"{SUM}; clvet.release_kernels(); {SUM}").split() == ["7.0", "7.0"]


def test_the_checker_loads_no_opencl_into_the_tests_process():
    maps = "import clvet.testing; print('libOpenCL' in open('/proc/self/maps').read())"
    assert python(maps) == "False\n"
