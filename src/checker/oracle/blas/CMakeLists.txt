clvet_library(blas_oracle HOT
  SOURCES claims.cpp convolution.cpp matrix.cpp number.cpp solves.cpp sums.cpp
  USES clvet_numeric)
