# The settings that all of the project's targets share.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Most of the compile time goes to the same templates of Eigen, fmt and JSON in file after file, so
# files are compiled in batches. -DCMAKE_UNITY_BUILD=OFF suits work on a single file.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
  # Two large batches take less time, and up to 3.5 GB each. They fill GCC's heap anyway,
  # so it need not collect garbage at each doubling on the way.
  cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  math(EXPR megabytes "${megabytes} / ${cores}")
  set(RBFN_MEGABYTES_PER_JOB ${megabytes} CACHE STRING "The memory that each compiler may use")
  if(RBFN_MEGABYTES_PER_JOB GREATER 5000)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 64)
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=2000000>)
  endif()
endif()

# -O2 compiles much faster than -O3, and the hot loops are Highway's or the BLAS's.
function(rbfn_configure target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
    $<$<BOOL:${RBFN_WERROR}>:-Werror> $<$<CONFIG:Release>:-O2>)
  # In a batch, GCC takes each source file for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# find_package, which lists the packages of a missing library so that one message can name them all.
macro(rbfn_find arguments debian conda)
  find_package(${arguments} QUIET)
  string(REGEX MATCH "^[^;]+" library "${arguments}")
  if(NOT ${library}_FOUND)
    string(APPEND missing_debian " ${debian}")
    string(APPEND missing_conda " ${conda}")
  endif()
endmacro()

# rbfn_glob(SOURCES TESTS folder...) lists the folders' sources and their *_test.cpp files.
function(rbfn_glob sources tests)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB all CONFIGURE_DEPENDS ${patterns})
  set(only_tests ${all})
  list(FILTER only_tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER all EXCLUDE REGEX "_test\\.cpp$")
  set(${sources} ${all} PARENT_SCOPE)
  set(${tests} ${only_tests} PARENT_SCOPE)
endfunction()

# rbfn_add_test(name SOURCES file... [LIBRARIES target...]) makes the program tests/<name>_test.
function(rbfn_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(NOT RBFN_BUILD_TESTS OR NOT arg_SOURCES)
    return()
  endif()
  add_executable(${name}_test ${arg_SOURCES})
  rbfn_configure_test(${name}_test)
  target_link_libraries(${name}_test PRIVATE rbfn_testing ${arg_LIBRARIES})
  target_precompile_headers(${name}_test REUSE_FROM rbfn_testing)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_dependencies(tests ${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# Tests spend their time in the library, so their own code is not optimised.
function(rbfn_configure_test target)
  rbfn_configure(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
endfunction()
