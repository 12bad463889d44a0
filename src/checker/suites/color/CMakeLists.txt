clvet_library(color_suite
  SOURCES bad_arguments.cpp converters.cpp error_trial.cpp inputs.cpp photo.cpp reproducer.cpp suite.cpp
          trial.cpp
  USES clvet_color_oracle clvet_harness clvet_kernels
  PRIVATE clvet_own_library PkgConfig::png)

# OpenCV has only a C++ interface, so a module that links it stands between it and the program.
# Debian's CMake package for OpenCV would pull in all of OpenCV; two libraries are enough.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(OPENCV_CORE opencv_core)
find_library(OPENCV_IMGPROC opencv_imgproc)
# What a reproducer is compiled with.
set_property(SOURCE reproducer.cpp PROPERTY COMPILE_DEFINITIONS
  CLVET_OPENCV_INCLUDE_DIR="${OPENCV_INCLUDE_DIR}")
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE AND OPENCV_IMGPROC)
  add_library(clvet_opencv MODULE opencv_module.cpp)
  target_include_directories(clvet_opencv PRIVATE ${CLVET_INCLUDE_ROOT})
  target_include_directories(clvet_opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(clvet_opencv PRIVATE clvet_cl ${OPENCV_IMGPROC} ${OPENCV_CORE})
else()
  message(STATUS "OpenCV was not found: --impl opencv and opencv-cpu will not be available")
endif()
