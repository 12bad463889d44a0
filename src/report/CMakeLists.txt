clvet_library(report
  SOURCES progress.cpp summary.cpp terminal.cpp timing_table.cpp
  USES clvet_record Threads::Threads)
