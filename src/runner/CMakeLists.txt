clvet_library(runner
  SOURCES baseline.cpp baseline_writer.cpp benchmarks.cpp build_watch.cpp channel.cpp checks.cpp
          child.cpp deadline.cpp drivers.cpp examiner.cpp hangs.cpp icd_loader.cpp lanes.cpp
          reproduce.cpp search.cpp selection.cpp stop.cpp test_files.cpp tuning.cpp turns.cpp
          variants.cpp worker.cpp
  USES clvet_harness Threads::Threads)
