# libclvet
clvet_library(kernels
  SOURCES device_kernels.cpp staging.cpp color/arguments.cpp color/convert.cpp color/host.cpp
          color/launch.cpp color/recipes.cpp color/tiling.cpp
  USES clvet_cl Threads::Threads)
clvet_embed(clvet_kernels
  color/prelude.cl color/runs_cpu.cl color/runs_gpu.cl color/layouts.cl color/linear.cl
  color/hue.cl color/cie.cl color/tiles.cl)
set_target_properties(clvet_kernels PROPERTIES OUTPUT_NAME clvet)
add_library(clvet::clvet ALIAS clvet_kernels)
