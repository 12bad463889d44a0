# The Python package. The build folder has a copy that can be imported, in python/package, and the
# install component `python` is the contents of the wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
set(package ${CMAKE_CURRENT_BINARY_DIR}/package/clvet)

# nanobind's own sources are compiled here too, and were not written for our warnings.
get_directory_property(our_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(clvet_python NOMINSIZE NB_SUPPRESS_WARNINGS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${our_options}")
target_compile_options(clvet_python PRIVATE ${our_options})
clvet_add_folder(clvet_python native)
target_link_libraries(clvet_python PRIVATE clvet_kernels)
clvet_private_runtime(clvet_python)
set_target_properties(clvet_python PROPERTIES OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/clvet clvet/*.*)
file(MAKE_DIRECTORY ${package}/bin)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/clvet/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/clvet ${package}/bin/clvet SYMBOLIC)

if(CLVET_TESTS)
  add_library(clvet_call_cost MODULE benchmark/from_cpp.cpp)
  target_link_libraries(clvet_call_cost PRIVATE clvet::clvet)
  clvet_private_runtime(clvet_call_cost)
  set_target_properties(clvet_call_cost PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

# The package's folder is laid out as a prefix, in which the program finds the headers and the
# library that its reproducers need. It has the OpenCL loader too, so that a driver is enough.
if(SKBUILD)
  set_target_properties(clvet PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
  file(REAL_PATH ${OpenCL_LIBRARY} loader)
  install(TARGETS clvet_python DESTINATION clvet COMPONENT python)
  install(TARGETS clvet DESTINATION clvet/bin COMPONENT python)
  install(TARGETS clvet_capture clvet_preload DESTINATION clvet/lib/clvet COMPONENT python)
  install(TARGETS clvet_kernels DESTINATION clvet/lib COMPONENT python)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clvet DESTINATION clvet/include COMPONENT python)
  install(FILES ${loader} DESTINATION clvet/lib RENAME libOpenCL.so.1 COMPONENT python)
  install(FILES /usr/share/doc/ocl-icd-libopencl1/copyright DESTINATION clvet/lib
          RENAME libOpenCL.copyright COMPONENT python OPTIONAL)
endif()
