set(CLVET_INCLUDE_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
add_subdirectory(cl)

# libclvet
file(GLOB_RECURSE blas_sources CONFIGURE_DEPENDS blas/*.cpp)
clvet_library(kernels
  SOURCES
    runtime/device_kernels.cpp runtime/fitting.cpp runtime/program_cache.cpp runtime/scratch.cpp
    runtime/deferred_store.cpp
    runtime/disk_cache.cpp
    runtime/copy_queue.cpp runtime/helper_threads.cpp
    runtime/staging.cpp runtime/tuning.cpp runtime/tuning_file.cpp
    ${blas_sources}
    color/arguments.cpp color/conversions.cpp color/convert.cpp color/frame_arguments.cpp
    color/frame_formats.cpp color/frame_images.cpp color/frame_launch.cpp color/host.cpp
    color/lab_table.cpp color/launch.cpp color/names.cpp color/partition.cpp color/pipeline.cpp
    color/tiling.cpp
  USES clvet_cl Threads::Threads)
file(GLOB_RECURSE blas_kernels CONFIGURE_DEPENDS blas/*.cl)
clvet_embed(clvet_kernels ${CMAKE_CURRENT_SOURCE_DIR}
  ${blas_kernels}
  color/prelude.cl color/load_store_cpu.cl color/load_store_gpu.cl color/layouts.cl
  color/linear.cl color/hue.cl color/cie.cl color/vng.cl color/tiles.cl color/codes.cl
  color/frame_planes.cl color/frame_to_rgb.cl color/rgb_to_frame.cl)
clvet_color_names(clvet_kernels)
set_target_properties(clvet_kernels PROPERTIES OUTPUT_NAME clvet)

add_subdirectory(c)
if(CLVET_COMPAT)
  add_subdirectory(compat)
endif()
