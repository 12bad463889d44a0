# Also a project of its own. It takes libclvet from the git repository at CLVET_URL if that is set,
# and else from where it is installed.
cmake_minimum_required(VERSION 3.22)
project(color_example LANGUAGES CXX)

if(CLVET_URL)
  include(FetchContent)
  FetchContent_Declare(clvet GIT_REPOSITORY ${CLVET_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(clvet)
elseif(NOT TARGET clvet::clvet)
  find_package(clvet 0.1 REQUIRED)
endif()

add_executable(color_example convert.cpp)
add_executable(raw_video raw_video.cpp)
foreach(program color_example raw_video)
  target_link_libraries(${program} PRIVATE clvet::clvet)
  # A driver may need a newer C++ runtime than the system's.
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()
