# The shared libclvet, which exports the C interface alone.
add_library(clvet_shared SHARED blas.cpp color.cpp library.cpp)
add_library(clvet::c ALIAS clvet_shared)
target_include_directories(clvet_shared PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clvet_shared PUBLIC OpenCL::OpenCL PRIVATE clvet_kernels)
clvet_private_runtime(clvet_shared)
set_target_properties(clvet_shared PROPERTIES OUTPUT_NAME clvet DEFINE_SYMBOL CLVET_BUILDING_SHARED)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(clvet_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# MinGW needs the map too: it ignores the header's dllexport for a definition within a namespace.
set(map ${CMAKE_CURRENT_SOURCE_DIR}/clvet.map)
target_link_options(clvet_shared PRIVATE LINKER:--version-script=${map} LINKER:--no-undefined)
set_target_properties(clvet_shared PROPERTIES LINK_DEPENDS ${map})

# For -lclvet, a linker would prefer libclvet.so or libclvet.dll.a to libclvet.a, which alone has
# the C++ interface. So neither file exists, and this library is linked as -lclvet_c.
if(WIN32)
  set_target_properties(clvet_shared PROPERTIES PREFIX "" ARCHIVE_OUTPUT_NAME clvet_c
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
else()
  set_target_properties(clvet_shared PROPERTIES SUFFIX .so.1)
  # Its helper threads outlive a call, so dlclose must leave their code in place.
  target_link_options(clvet_shared PRIVATE LINKER:-z,nodelete)
  file(CREATE_LINK libclvet.so.1 ${PROJECT_BINARY_DIR}/libclvet_c.so SYMBOLIC)
endif()
