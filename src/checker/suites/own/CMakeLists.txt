clvet_library(own_library SOURCES own_library.cpp USES clvet_harness clvet_kernels)
list(JOIN CLVET_SANITIZER_FLAGS " " sanitizers)
set_property(SOURCE own_library.cpp PROPERTY COMPILE_DEFINITIONS
  CLVET_VERSION="${PROJECT_VERSION}" CLVET_SANITIZER_FLAGS=" ${sanitizers}")
