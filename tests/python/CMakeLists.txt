# Each file of pytest's tests is one test of CTest's.
if(NOT CLVET_PYTHON)
  add_test(NAME Python.Module COMMAND ${CMAKE_COMMAND} -E echo
    "Skipped: CLVET_PYTHON is off, as under --sanitize or where pip could not install its packages")
  set_tests_properties(Python.Module PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
function(add_pytest name file)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 3600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python/package;CLVET_BINARY_DIR=${PROJECT_BINARY_DIR}")
endfunction()
add_pytest(Python.Blas test_blas.py)
add_pytest(Python.Color test_color.py)
add_pytest(Python.Devices test_devices.py)
add_pytest(Python.Frames test_frames.py)
add_pytest(Python.Kernels test_kernels.py)
add_pytest(ReleasePython.Drivers test_release_drivers.py)
add_pytest(ReleasePython.Wheel test_release_wheel.py)
