find_package(fmt REQUIRED)

# The scripts are built in, so that an installed or copied command draws from any folder.
file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/plots/*.gp")
add_custom_command(OUTPUT scripts.cpp DEPENDS embed_scripts.cmake ${scripts} VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/plots" -DOUTPUT=scripts.cpp
    -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_scripts.cmake")

rbfn_glob(sources tests .)
add_library(rbfn_plot STATIC ${sources} scripts.cpp)
rbfn_configure(rbfn_plot)
set_source_files_properties(scripts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(rbfn_plot PUBLIC rbfn PRIVATE fmt::fmt)
target_precompile_headers(rbfn_plot REUSE_FROM rbfn_reference)
rbfn_add_test(plot SOURCES ${tests} LIBRARIES rbfn_plot)
