clvet_library(runner
  SOURCES baseline.cpp baseline_writer.cpp benchmarks.cpp case_runner.cpp checks.cpp drivers.cpp
          hangs.cpp icd_loader.cpp lanes.cpp reproduce.cpp search.cpp selection.cpp tuner.cpp
          tuning.cpp variants.cpp worker.cpp
  USES clvet_worker Threads::Threads)
