# clvet_library(NAME [HOT] [FOLDERS ... | SOURCES ...] [USES ...] [PRIVATE ...])
# The static library clvet_NAME, made of these folders or files, or else of the current folder.
function(clvet_library name)
  cmake_parse_arguments(arg HOT "" "FOLDERS;SOURCES;USES;PRIVATE" ${ARGN})
  if(NOT arg_FOLDERS AND NOT arg_SOURCES)
    set(arg_FOLDERS .)
  endif()
  add_library(clvet_${name} STATIC ${arg_SOURCES})
  foreach(folder IN LISTS arg_FOLDERS)
    clvet_add_folder(clvet_${name} ${folder})
  endforeach()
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

# clvet_embed(TARGET ROOT FILE...)
# Lets TARGET include a string literal of each file's text as "NAME.inc", where NAME is its path from
# ROOT. A kernel's begins with a #line, so that a compiler's log and a simulator name its file.
function(clvet_embed target root)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target})
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${root})
    file(READ ${file} text)
    if(file MATCHES "\\.cl$")
      file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
      string(PREPEND text "#line 1 \"${name}\"\n")
    endif()
    file(RELATIVE_PATH name ${root} ${file})
    file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# clvet_add_folder(TARGET FOLDER)
# Compiles the folder's .cpp files, and embeds its kernels and templates by their names within it.
function(clvet_add_folder target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(embedded ${files})
  list(FILTER files INCLUDE REGEX "\\.cpp$")
  list(FILTER embedded INCLUDE REGEX "\\.(cl|in|css|js|mustache)$")
  target_sources(${target} PRIVATE ${files})
  clvet_embed(${target} ${folder} ${embedded})
endfunction()

# clvet_color_names(TARGET)
# Lets TARGET include "color_names.inc", which has a row {"name", code} for each color::Code.
function(clvet_color_names target)
  set(header ${PROJECT_SOURCE_DIR}/include/clvet/color_codes.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} rows REGEX "^  [a-z0-9_]+ = ")
  list(TRANSFORM rows REPLACE "^  ([a-z0-9_]+) = .*" "{\"\\1\", color::Code::\\1},")
  list(JOIN rows "\n" rows)
  file(CONFIGURE OUTPUT generated/color_names.inc CONTENT "@rows@\n" @ONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# clvet_private_runtime(TARGET)
# A driver may need a newer libstdc++ than the system's, and then vanishes without a word from a
# process that has already loaded the system's. So ours is linked statically, and hidden.
# Windows has none of MinGW's runtime, so there libgcc and winpthreads are linked statically too.
function(clvet_private_runtime target)
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL
                      $<$<PLATFORM_ID:Windows>:-static>)
endfunction()
