clvet_library(image_oracle HOT
  SOURCES conversion.cpp format.cpp image.cpp sampling.cpp
  USES clvet_numeric)
