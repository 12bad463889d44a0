clvet_library(runner
  SOURCES benchmarks.cpp channel.cpp checks.cpp child.cpp drivers.cpp examiner.cpp lanes.cpp
          selection.cpp stop.cpp worker.cpp
  USES clvet_harness Threads::Threads)
