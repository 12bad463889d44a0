add_executable(blas_example least_squares.cpp)
target_link_libraries(blas_example PRIVATE clvet::clvet)
clvet_private_runtime(blas_example)
