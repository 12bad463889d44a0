clvet_library(harness
  SOURCES c_text.cpp device.cpp diagnosis.cpp executor.cpp measure.cpp operand.cpp scene.cpp
          script.cpp shared_library.cpp test.cpp trial.cpp
  USES clvet_cl clvet_record
  PRIVATE ${CMAKE_DL_LIBS})
clvet_embed(clvet_harness copy.cl reproducer.c.in)
