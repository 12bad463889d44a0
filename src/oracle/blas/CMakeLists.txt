clvet_library(blas_oracle HOT SOURCES sums.cpp USES clvet_numeric)
