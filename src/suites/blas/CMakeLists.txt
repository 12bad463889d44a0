clvet_library(blas_suite HOT
  SOURCES foreign_call.cpp libraries.cpp problems.cpp routines.cpp suite.cpp trials.cpp
  USES clvet_blas_oracle clvet_harness
  PRIVATE PkgConfig::ffi)
