# clvet_library(NAME [HOT] SOURCES ... [USES ...] [PRIVATE ...])
# The static library clvet_NAME, made of this folder's files.
function(clvet_library name)
  cmake_parse_arguments(arg HOT "" "SOURCES;USES;PRIVATE" ${ARGN})
  add_library(clvet_${name} STATIC ${arg_SOURCES})
  target_include_directories(clvet_${name} PUBLIC ${CLVET_INCLUDE_ROOT})
  target_link_libraries(clvet_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  # GCC 12 crashes on a header that was precompiled at another level of optimization.
  if(TARGET clvet_precompiled AND NOT arg_HOT)
    target_link_libraries(clvet_${name} PRIVATE Threads::Threads) # its flags must be the same
    target_precompile_headers(clvet_${name} REUSE_FROM clvet_precompiled)
  endif()
  if(arg_HOT)
    target_compile_options(clvet_${name} PRIVATE $<$<CONFIG:Release>:-O2>)
  endif()
endfunction()

# clvet_embed(TARGET FILE...)
# Lets TARGET include each FILE as "FILE.inc", a string literal of its text. A kernel's begins with
# a #line, so that a compiler's log and a simulator's reports name its file.
function(clvet_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    if(file MATCHES "\\.cl$")
      file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
      string(PREPEND text "#line 1 \"${name}\"\n")
    endif()
    file(CONFIGURE OUTPUT ${folder}/${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# clvet_private_runtime(TARGET)
# A driver may need a newer libstdc++ than the system's, and then vanishes without a word from a
# process that has already loaded the system's. So ours is linked statically, and hidden.
function(clvet_private_runtime target)
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endfunction()
