clvet_library(runner
  SOURCES baseline.cpp benchmarks.cpp channel.cpp checks.cpp child.cpp drivers.cpp examiner.cpp
          baseline_writer.cpp icd_loader.cpp
          lanes.cpp reproduce.cpp search.cpp selection.cpp stop.cpp test_files.cpp tuning.cpp
          turns.cpp variants.cpp worker.cpp
  USES clvet_harness Threads::Threads)

target_sources(clvet_runner PRIVATE build_watch.cpp deadline.cpp hangs.cpp)
