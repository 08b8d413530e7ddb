find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

rbfn_glob(sources tests .)
add_executable(rbfn_cli ${sources})
rbfn_configure(rbfn_cli)
set_target_properties(rbfn_cli PROPERTIES OUTPUT_NAME rbfn)
target_compile_definitions(rbfn_cli PRIVATE RBFN_VERSION="${PROJECT_VERSION}")
# The command's time is spent in the library, and this compiles in half the time.
target_compile_options(rbfn_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(rbfn_cli PRIVATE rbfn rbfn_plot rbfn_program rbfn_study
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

rbfn_add_test(cli SOURCES ${tests} LIBRARIES nlohmann_json::nlohmann_json)
if(TARGET cli_test)
  add_dependencies(cli_test rbfn_cli)
endif()
