find_package(fmt REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.5 CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS fitting.cpp interruptible.cpp module.cpp)
rbfn_configure(_core)
target_link_libraries(_core PRIVATE rbfn fmt::fmt)
# Another extension in the same process must not bind to this copy of the library.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
# Libraries outside the system's folders, such as conda's, stay within reach.
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core DESTINATION rbfn)
