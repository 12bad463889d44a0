# In a cross build: the folders of tests that mostly need no device, to run under the emulator.
# arm_test.cpp builds and runs them.
set(emulated ${CMAKE_CURRENT_BINARY_DIR}/emulated)
add_executable(emulated_tests ../fuzz/parsers.cpp ../support/drivers.cpp ../support/program.cpp
  ../suites/user/expression_test.cpp ${PROJECT_SOURCE_DIR}/src/checker/built_in_suites.cpp)
foreach(folder fuzz harness numeric oracle record report)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*_test.cpp)
  list(FILTER sources EXCLUDE REGEX "browser_test\\.cpp$")
  target_sources(emulated_tests PRIVATE ${sources})
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endforeach()
set_target_properties(emulated_tests PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(emulated_tests PRIVATE clvet_init clvet_report clvet_runner clvet_suites
  GTest::gmock_main nlohmann_json::nlohmann_json PkgConfig::mpfr rapidcheck)
# MPFR is static here, and needs GMP after it.
target_link_libraries(emulated_tests PRIVATE gmp)
target_compile_definitions(emulated_tests PRIVATE
  CLVET_BINARY_DIR="${emulated}" CLVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(emulated_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/src/checker/text/format.hpp <gmock/gmock.h> <filesystem> <fstream>)

# The kernel cannot start a foreign program, so the tests find a script in the place of each.
foreach(program clvet emulated_tests)
  set(words ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>)
  list(JOIN words "' '" words)
  file(GENERATE OUTPUT ${emulated}/${program} CONTENT "#!/bin/sh\nexec '${words}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
