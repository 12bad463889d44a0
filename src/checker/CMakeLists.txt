find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Static where the system has them so, since the program must run where only it has been copied.
function(find_static name)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${ARGN})
endfunction()
find_static(ffi libffi)
find_static(png libpng zlib)

set(CLVET_INCLUDE_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
foreach(folder text numeric platform oracle record harness testing suites worker runner report cli)
  add_subdirectory(${folder})
endforeach()
