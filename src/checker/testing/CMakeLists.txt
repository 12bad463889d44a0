clvet_library(testing SOURCES testing.cpp USES clvet_harness)
