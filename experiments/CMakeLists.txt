find_package(CLI11 REQUIRED)


rbfn_glob(sources tests driver)
add_library(rbfn_driver STATIC ${sources})
rbfn_configure(rbfn_driver)
target_include_directories(rbfn_driver PUBLIC .)
target_link_libraries(rbfn_driver PUBLIC rbfn_reference PRIVATE CLI11::CLI11)
target_precompile_headers(rbfn_driver REUSE_FROM rbfn_reference)
# Reading a command line needs no speed, and CLI11 compiles three times as fast without it.
set_source_files_properties(driver/driver.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# Each NAME.cpp is the program NAME.
add_custom_target(experiments)
rbfn_glob(sources tests .)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  rbfn_configure(${name})
  target_link_libraries(${name} PRIVATE rbfn_driver rbfn_program)
  target_precompile_headers(${name} REUSE_FROM rbfn_reference)
  add_dependencies(experiments ${name})
endforeach()
# Its test functions are those of the command.
target_link_libraries(other_functions PRIVATE rbfn_study)

rbfn_add_test(experiments SOURCES ${tests} LIBRARIES rbfn_reference)
if(TARGET experiments_test)
  add_dependencies(experiments_test experiments)
  set(RBFN_PYTHON /usr/bin/python3 CACHE STRING "A Python that has Jinja2")
  add_test(NAME scripts COMMAND "${RBFN_PYTHON}" -B -m unittest discover
    -s "${PROJECT_SOURCE_DIR}/scripts" -p *_test.py)
endif()
