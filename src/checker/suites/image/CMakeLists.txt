clvet_library(image_suite
  SOURCES calls.cpp command_errors.cpp compare.cpp coordinates.cpp copy.cpp create.cpp errors.cpp
          fill.cpp formats.cpp info.cpp kernels.cpp lifetime.cpp limits.cpp object_errors.cpp
          query.cpp read.cpp stage.cpp suite.cpp support.cpp transfer.cpp usage.cpp values.cpp
          write.cpp
  USES clvet_harness clvet_image_oracle)
clvet_embed(clvet_image_suite query.cl read.cl sampler_switch.cl usage.cl write.cl)
