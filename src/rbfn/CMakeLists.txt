list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
# Each is followed by the Debian and the conda-forge packages that have it.
rbfn_find("Boost;1.74;CONFIG" libboost-dev libboost-devel)
rbfn_find("Eigen3;NO_MODULE" libeigen3-dev eigen)
rbfn_find(fmt libfmt-dev fmt)
rbfn_find(hwy libhwy-dev libhwy)
rbfn_find(Iconv libc6-dev libiconv)
rbfn_find("ICU;COMPONENTS;uc" libicu-dev icu)
rbfn_find(nanoflann libnanoflann-dev nanoflann)
rbfn_find("nlohmann_json;3.11" nlohmann-json3-dev nlohmann_json)
rbfn_find(RbfnBlas "libopenblas-dev liblapacke-dev" openblas)
if(missing_debian)
  message(FATAL_ERROR "rbfn needs libraries that were not found. Install them with one of\n"
    "  sudo apt install${missing_debian}\n  conda install -c conda-forge${missing_conda}")
endif()
find_package(Threads REQUIRED)

# rbfn::numerics fits and predicts. rbfn::rbfn adds tables and files, and their dependencies.
foreach(target rbfn_numerics rbfn)
  add_library(${target} STATIC)
  rbfn_configure(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # A project that fetches rbfn may have no build type, or a -ffast-math that would remove NaN checks.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O2;-DNDEBUG>" -fno-fast-math
    -fno-semantic-interposition -fno-math-errno)
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  target_link_libraries(${target} PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
  # A batch reads these headers only once anyway.
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <Eigen/Core> <fmt/format.h> <functional> <optional> <random>)
  endif()
endforeach()
add_library(rbfn::numerics ALIAS rbfn_numerics)
add_library(rbfn::rbfn ALIAS rbfn)
set_target_properties(rbfn_numerics PROPERTIES EXPORT_NAME numerics)

target_include_directories(rbfn_numerics PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# Eigen picks its allocator by instruction set. One alignment on both sides lets a program built
# with -march=native free a matrix that the library made.
target_compile_definitions(rbfn_numerics PUBLIC EIGEN_MAX_ALIGN_BYTES=64)
# The SIMD loops keep arrays of vectors, which Arm's SVE does not allow; those CPUs use NEON.
# SSSE3 without SSE4 is too rare to be worth its compile time.
target_compile_definitions(rbfn_numerics PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_link_libraries(rbfn_numerics PUBLIC Eigen3::Eigen
  PRIVATE hwy::hwy $<BUILD_INTERFACE:nanoflann::nanoflann> Threads::Threads ${CMAKE_DL_LIBS} rbfn::blas)
target_link_libraries(rbfn PUBLIC rbfn_numerics
  PRIVATE Iconv::Iconv ICU::uc $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# -O3 vectorises the Mersenne twister's refill, which every new stream pays for.
set_source_files_properties(core/random.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)

# A folder includes only the folders before it.
foreach(folder core data linalg kernels spatial solvers centers network perceptron selection models
    validation tables io)
  rbfn_glob(sources tests ${folder})
  if(folder MATCHES "^(tables|io)$")
    target_sources(rbfn PRIVATE ${sources})
  else()
    target_sources(rbfn_numerics PRIVATE ${sources})
  endif()
  # Highway compiles a *_simd.cpp file once for each instruction set, by including it again.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  rbfn_add_test(${folder} SOURCES ${tests})
endforeach()
