clvet_library(blas_suite
  SOURCES
    adapters/cblas.cpp adapters/clblas.cpp adapters/clblast.cpp adapters/clvet.cpp
    adapters/cublas.cpp adapters/dialect.cpp adapters/foreign_call.cpp adapters/opencl_library.cpp
    routines/extensions.cpp routines/level1.cpp routines/level2.cpp routines/level3.cpp
    bad_arguments.cpp call_trial.cpp judge.cpp problems.cpp reproducer.cpp routine.cpp sizes.cpp
    slot.cpp suite.cpp trials.cpp tuning_file.cpp values.cpp variants.cpp
  USES clvet_blas_oracle clvet_harness
  PRIVATE clvet_own_library nlohmann_json::nlohmann_json PkgConfig::ffi)
