# Defines rbfn::rbfn and rbfn::numerics. The libraries are static, so a program links what they
# depend on too. `find_package(rbfn COMPONENTS numerics)` does not look for the table reader's.

include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
find_dependency(fmt)
find_dependency(hwy)
if(NOT rbfn_FIND_COMPONENTS STREQUAL "numerics")
  find_dependency(Iconv)
  find_dependency(ICU COMPONENTS uc)
endif()
find_dependency(Threads)
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_dependency(RbfnBlas)
list(POP_FRONT CMAKE_MODULE_PATH)

include("${CMAKE_CURRENT_LIST_DIR}/rbfnTargets.cmake")
