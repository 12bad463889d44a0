clvet_library(harness
  SOURCES device.cpp executor.cpp measure.cpp operand.cpp shared_library.cpp test.cpp trial.cpp
  USES clvet_cl clvet_record
  PRIVATE ${CMAKE_DL_LIBS})
clvet_embed(clvet_harness copy.cl)
