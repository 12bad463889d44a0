clvet_library(text SOURCES fmt_runtime.cpp strings.cpp utf8.cpp)
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(clvet_text SYSTEM PUBLIC ${fmt_headers})

# Every clvet_library from here on shares these headers, which are much of the cost of compiling it.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(clvet_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_include_directories(clvet_precompiled SYSTEM PRIVATE ${fmt_headers})
target_link_libraries(clvet_precompiled PRIVATE Threads::Threads)
target_precompile_headers(clvet_precompiled PRIVATE
  format.hpp <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map>
  <memory> <optional> <set> <span> <string> <vector>)
