clvet_library(testing SOURCES array.cpp comparison.cpp guarded_array.cpp testing.cpp
  USES clvet_harness)
