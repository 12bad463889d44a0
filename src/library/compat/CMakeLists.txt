# Other libraries' interfaces over libclvet.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/compat)

clvet_library(compat SOURCES arguments.cpp USES clvet_kernels)

# A shared library that exports what INTERFACE.map names, and nothing else.
function(compat_library target interface)
  set(map ${CMAKE_CURRENT_SOURCE_DIR}/${interface}.map)
  if(WIN32)
    set(map ${CMAKE_CURRENT_SOURCE_DIR}/${interface}_windows.map)
  endif()
  add_library(${target} SHARED ${interface}.cpp ${ARGN})
  target_link_libraries(${target} PRIVATE clvet_compat)
  target_link_options(${target} PRIVATE LINKER:--version-script=${map} LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map})
  clvet_private_runtime(${target})
endfunction()

compat_library(clvet_clblast clblast clblast_cache.cpp clblast_call.cpp clblast_parameters.cpp)
set_target_properties(clvet_clblast PROPERTIES OUTPUT_NAME clblast SOVERSION 1)
add_subdirectory(package)

if(WIN32)
  set_target_properties(clvet_clblast PROPERTIES PREFIX ""
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  # The CBLAS drop-in relies on fork and on the ELF loader.
  return()
endif()

compat_library(clvet_cblas cblas
  cblas_call.cpp cblas_device.cpp cblas_fork.cpp cblas_host.cpp host_operand.cpp)
target_link_libraries(clvet_cblas PRIVATE ${CMAKE_DL_LIBS})
