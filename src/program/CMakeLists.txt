add_library(rbfn_program OBJECT blas_start.cpp)
rbfn_configure(rbfn_program)
