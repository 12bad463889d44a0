find_path(PCG_INCLUDE_DIR pcg_random.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

clvet_library(numeric HOT
  SOURCES allowed.cpp array.cpp floats.cpp random.cpp scalar.cpp statistics.cpp
  USES clvet_text)
target_include_directories(clvet_numeric SYSTEM PRIVATE
  ${PCG_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clvet_numeric PRIVATE CL_TARGET_OPENCL_VERSION=300)
