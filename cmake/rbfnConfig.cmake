# Defines rbfn::rbfn. The library is static, so a program links what it depends on too.

include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(Iconv)
find_dependency(ICU COMPONENTS uc)
find_dependency(Threads)
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_dependency(RbfnBlas)
list(POP_FRONT CMAKE_MODULE_PATH)

include("${CMAKE_CURRENT_LIST_DIR}/rbfnTargets.cmake")
