find_package(hwy REQUIRED)

add_library(rbfn_program OBJECT blas_start.cpp simd_start.cpp)
rbfn_configure(rbfn_program)
target_link_libraries(rbfn_program PRIVATE hwy::hwy)
