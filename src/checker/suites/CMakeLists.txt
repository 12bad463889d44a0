foreach(folder own blas color image user)
  add_subdirectory(${folder})
endforeach()

clvet_library(suites SOURCES suites.cpp
  USES clvet_blas_suite clvet_color_suite clvet_image_suite clvet_user_suite)
