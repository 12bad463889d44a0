clvet_library(own_library SOURCES own_library.cpp USES clvet_harness clvet_kernels)
# The last three are what a reproducer is compiled with.
set_property(SOURCE own_library.cpp PROPERTY COMPILE_DEFINITIONS
  CLVET_VERSION="${PROJECT_VERSION}" CLVET_INCLUDE_DIR="${PROJECT_SOURCE_DIR}/include"
  CLVET_KERNELS_FILE="$<TARGET_FILE:clvet_kernels>" CLVET_CL_FILE="$<TARGET_FILE:clvet_cl>")
