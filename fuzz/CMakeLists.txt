# A project of its own, since it needs clang; see `make fuzz`. The readers and the models' checks
# are compiled again with the sanitizers, and the numerical code comes from the installed library.
cmake_minimum_required(VERSION 4.4)
project(rbfn_fuzzers LANGUAGES CXX)

find_package(rbfn REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
  -fsanitize=fuzzer-no-link,address,undefined)
# The library's objects each hold many sources, and so some of these. The first definition counts.
add_link_options(-fsanitize=fuzzer,address,undefined LINKER:--allow-multiple-definition)

# add_fuzzer(NAME pattern...) builds NAME.cpp with the library's sources that match.
function(add_fuzzer name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/../src/rbfn/")
  list(TRANSFORM ARGN APPEND .cpp)
  file(GLOB sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  add_executable(${name} ${name}.cpp ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${name} PRIVATE ../src)
  target_link_libraries(${name} PRIVATE rbfn::rbfn nlohmann_json::nlohmann_json)
endfunction()

add_fuzzer(table_fuzzer tables/* io/file_rows io/read_table)
add_fuzzer(model_fuzzer io/model_file io/document io/split_cbor tables/text models/model network/*
  perceptron/perceptron)
