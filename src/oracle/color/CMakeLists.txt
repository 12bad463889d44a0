clvet_library(color_oracle HOT SOURCES gray.cpp USES clvet_numeric)
