# What `clvet capture` puts into the user's program. Neither module links an OpenCL loader.
add_library(clvet_preload MODULE preload.cpp)
# Its dlsym must end in a jump, and a sanitizer's runtime calls it before that is ready.
target_compile_options(clvet_preload PRIVATE -O2 -fno-sanitize=all -fno-exceptions)
target_link_options(clvet_preload PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(clvet_preload PRIVATE ${CMAKE_DL_LIBS})

# The libraries that have these files also call the loader, so they are compiled again.
set(user_suite ../checker/suites/user)
add_library(clvet_capture MODULE
  command_buffers.cpp dispatch.cpp folder.cpp kernels.cpp launches.cpp memory.cpp programs.cpp
  snapshot.cpp test_file.cpp ../library/cl/error.cpp
  ${user_suite}/build_options.cpp ${user_suite}/includes.cpp ${user_suite}/source.cpp)
target_include_directories(clvet_capture PRIVATE .. ../library ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(clvet_capture PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clvet_capture PRIVATE clvet_image_oracle Threads::Threads)
set_target_properties(clvet_capture PROPERTIES CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# Its hooks run at each call that the program makes.
target_compile_options(clvet_capture PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_options(clvet_capture PRIVATE LINKER:-Bsymbolic)
clvet_private_runtime(clvet_capture)

add_dependencies(clvet clvet_capture clvet_preload)
