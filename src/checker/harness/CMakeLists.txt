clvet_library(harness
  SOURCES c_text.cpp comparison.cpp device.cpp device_array.cpp diagnosis.cpp guarded_array.cpp
          guards.cpp installation.cpp measure.cpp operand.cpp script.cpp script_trial.cpp
          simulator_reports.cpp test.cpp trial.cpp
  USES clvet_cl clvet_record Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS})
clvet_embed(clvet_harness copy.cl reproducer.c.in simulator_watch.c.in)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE installation.cpp PROPERTY COMPILE_DEFINITIONS
  CLVET_TO_INCLUDES="${to_includes}" CLVET_TO_LIBRARIES="${to_libraries}")
