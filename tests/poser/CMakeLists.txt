# The OpenCL layer that reports another device's limits and enforces them.
add_library(posing_layer MODULE
  builds.cpp launches.cpp layer.cpp profiles.cpp queries.cpp resources.cpp source_filter.cpp)
target_include_directories(posing_layer PRIVATE ${OpenCL_INCLUDE_DIRS} ..)
target_compile_definitions(posing_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
clvet_private_runtime(posing_layer)
