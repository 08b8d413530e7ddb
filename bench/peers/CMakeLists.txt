# The adapters of `make compare`. A peer that is not installed is left out, and shown as missing.

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(rbfn_task STATIC task.cpp)
rbfn_configure(rbfn_task)
target_link_libraries(rbfn_task PUBLIC rbfn::blas PRIVATE nlohmann_json::nlohmann_json)

add_custom_target(adapters)
function(rbfn_add_adapter name)
  add_executable(${name} ${name}.cpp)
  rbfn_configure(${name})
  target_link_libraries(${name} PRIVATE rbfn_task ${ARGN})
  add_dependencies(adapters ${name})
endfunction()

rbfn_add_adapter(rbfn_adapter rbfn)
rbfn_add_adapter(limits rbfn fmt::fmt)

# dlib's loops are templates, so they get every instruction of this CPU.
find_package(dlib QUIET)
if(dlib_FOUND)
  rbfn_add_adapter(dlib_adapter dlib::dlib)
  target_compile_options(dlib_adapter PRIVATE -O3 -march=native)
endif()

find_library(RBFN_ALGLIB_LIBRARY alglib)
if(RBFN_ALGLIB_LIBRARY)
  rbfn_add_adapter(alglib_adapter "${RBFN_ALGLIB_LIBRARY}" OpenMP::OpenMP_CXX)
  # Its headers hold no version number; the library's file name does.
  file(REAL_PATH "${RBFN_ALGLIB_LIBRARY}" alglib_file)
  string(REGEX MATCH "[0-9.]*$" alglib_version "${alglib_file}")
  string(REGEX REPLACE "^\\." "" alglib_version "${alglib_version}")
  target_compile_definitions(alglib_adapter PRIVATE RBFN_ALGLIB_VERSION="${alglib_version}")
endif()
