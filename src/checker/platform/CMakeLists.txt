clvet_library(platform
  SOURCES channel.cpp child.cpp deadline.cpp file_lock.cpp gpu_lock.cpp shared_library.cpp stop.cpp
          system.cpp
  USES clvet_numeric Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS})
