add_library(fake_clblas MODULE fake_clblas.cpp)
target_link_libraries(fake_clblas PRIVATE clvet_cl)
clvet_private_runtime(fake_clblas)
target_compile_options(fake_clblas PRIVATE -O2)
