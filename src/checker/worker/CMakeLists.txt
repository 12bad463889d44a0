clvet_library(worker
  SOURCES build_watch.cpp cases.cpp executor.cpp outcome.cpp serve.cpp session.cpp simulator_log.cpp
          single_trial.cpp
  USES clvet_harness Threads::Threads)
