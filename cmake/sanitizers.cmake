# What anything that links a part of this build must be linked with too.
set(CLVET_SANITIZER_FLAGS "")
if(CLVET_SANITIZE OR CLVET_FUZZ)
  set(CLVET_SANITIZER_FLAGS -fsanitize=address,undefined,float-cast-overflow)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # The shared one would load the system's C++ runtime ahead of the driver.
    list(APPEND CLVET_SANITIZER_FLAGS -static-libubsan)
    # With sanitizers, GCC sees faults that are not there.
    add_compile_options(-Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow)
  endif()
  # The check of virtual tables needs that runtime too.
  add_compile_options(${CLVET_SANITIZER_FLAGS} -fno-sanitize=vptr -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1 -D_GLIBCXX_ASSERTIONS
                      $<$<BOOL:${CLVET_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(${CLVET_SANITIZER_FLAGS} -fno-sanitize=vptr)
endif()
