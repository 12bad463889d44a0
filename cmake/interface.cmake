# What another project links. It sees the public headers, and none of our own folders or settings.
function(clvet_interface name library)
  add_library(clvet_${name}_interface INTERFACE)
  target_include_directories(clvet_${name}_interface INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(clvet_${name}_interface INTERFACE cxx_std_20)
  target_link_libraries(clvet_${name}_interface INTERFACE $<LINK_ONLY:${library}> OpenCL::OpenCL)
  add_library(clvet::${name} ALIAS clvet_${name}_interface)
  # Each archive is whole, so that it can be installed and linked without our other folders'.
  foreach(folder IN LISTS ARGN)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:clvet_${folder}>)
  endforeach()
  set_target_properties(${library} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

clvet_interface(clvet clvet_kernels cl)
if(CLVET_CHECKER)
  clvet_interface(testing clvet_testing cl harness numeric platform record text)
endif()
