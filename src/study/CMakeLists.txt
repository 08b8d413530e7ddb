option(RBFN_WITH_MPI "Build the plugin that shares a study among processes, if MPI is found" ON)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

rbfn_glob(sources tests .)
add_library(rbfn_study STATIC ${sources})
rbfn_configure(rbfn_study)
target_compile_options(rbfn_study PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(rbfn_study PUBLIC rbfn rbfn_plot rbfn_reference
  PRIVATE Boost::headers fmt::fmt muparser::muparser nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
    ${CMAKE_DL_LIBS})

set(plugin_folder "${CMAKE_INSTALL_LIBDIR}/rbfn")
file(RELATIVE_PATH from_programs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/rbfn")
target_compile_definitions(rbfn_study PRIVATE RBFN_PLUGIN_FOLDER="${from_programs}")

# The tests and the plugin are for the command. An experiment needs only the test functions.
if(NOT RBFN_BUILD_COMMAND)
  return()
endif()

rbfn_add_test(study SOURCES ${tests} LIBRARIES rbfn_study)
if(TARGET study_test)
  add_dependencies(study_test rbfn_cli)
endif()

if(RBFN_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(RBFN_WITH_MPI AND MPI_CXX_FOUND)
  add_library(rbfn_mpi MODULE mpi/plugin.cpp)
  rbfn_configure(rbfn_mpi)
  target_include_directories(rbfn_mpi PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(rbfn_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(rbfn_mpi PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_dependencies(rbfn_study rbfn_mpi)
  install(TARGETS rbfn_mpi LIBRARY DESTINATION "${plugin_folder}" COMPONENT mpi)
  if(TARGET study_test)
    set_tests_properties(study PROPERTIES ENVIRONMENT "RBFN_MPIEXEC=${MPIEXEC_EXECUTABLE}")
  endif()
endif()
