add_subdirectory(cl)
add_subdirectory(kernels)

if(CLVET_CHECKER)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)

  foreach(folder text numeric oracle record harness testing suites runner report cli)
    add_subdirectory(${folder})
  endforeach()
endif()
