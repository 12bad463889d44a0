clvet_library(color_oracle HOT
  SOURCES cie.cpp conversions.cpp hue.cpp linear.cpp permitted.cpp picture.cpp
  USES clvet_numeric)
