# libclvet
clvet_library(kernels
  SOURCES device_kernels.cpp color/arguments.cpp color/convert.cpp
  USES clvet_cl Threads::Threads)
clvet_embed(clvet_kernels color/gray.cl)
set_target_properties(clvet_kernels PROPERTIES OUTPUT_NAME clvet)
add_library(clvet::clvet ALIAS clvet_kernels)
