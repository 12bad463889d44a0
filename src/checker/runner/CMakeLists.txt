clvet_library(runner
  SOURCES baseline.cpp baseline_writer.cpp benchmarks.cpp build_watch.cpp case_runner.cpp checks.cpp
          drivers.cpp hangs.cpp icd_loader.cpp lanes.cpp reproduce.cpp search.cpp selection.cpp
          test_files.cpp tuning.cpp variants.cpp worker.cpp
  USES clvet_harness Threads::Threads)
