clvet_library(cl SOURCES error.cpp program.cpp USES OpenCL::OpenCL)
target_include_directories(clvet_cl PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(clvet_cl PUBLIC CL_TARGET_OPENCL_VERSION=300
                                           CL_USE_DEPRECATED_OPENCL_1_2_APIS)
