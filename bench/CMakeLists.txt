find_package(benchmark REQUIRED)

add_library(rbfn_harness STATIC harness/designs.cpp harness/harness.cpp)
rbfn_configure(rbfn_harness)
target_include_directories(rbfn_harness PUBLIC .)
target_link_libraries(rbfn_harness PUBLIC rbfn_reference benchmark::benchmark PRIVATE rbfn::blas)

# From 1.8 on, a time wants its unit; before that it must have none.
target_compile_definitions(rbfn_harness PRIVATE
  RBFN_SECONDS_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")

# Each NAME_bench.cpp is the program NAME_bench.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  rbfn_configure(${name})
  target_link_libraries(${name} PRIVATE rbfn_harness)
endforeach()

if(RBFN_BUILD_TESTS AND RBFN_PYTHON)
  add_test(NAME bench COMMAND "${RBFN_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/bench_test.py")
  set_tests_properties(bench PROPERTIES ENVIRONMENT "RBFN_SOLVERS_BENCH=$<TARGET_FILE:solvers_bench>")
endif()
