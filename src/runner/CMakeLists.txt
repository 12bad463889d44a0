clvet_library(runner
  SOURCES baseline.cpp benchmarks.cpp channel.cpp checks.cpp child.cpp drivers.cpp examiner.cpp
          lanes.cpp reproduce.cpp selection.cpp stop.cpp test_files.cpp turns.cpp worker.cpp
  USES clvet_harness Threads::Threads)
