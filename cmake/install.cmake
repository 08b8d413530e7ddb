# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/rbfn")
include(CMakePackageConfigHelpers)
write_basic_package_version_file(rbfnConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS rbfn rbfn_numerics EXPORT rbfnTargets)
install(EXPORT rbfnTargets NAMESPACE rbfn:: DESTINATION "${config_dir}")
install(FILES cmake/rbfnConfig.cmake cmake/FindRbfnBlas.cmake "${PROJECT_BINARY_DIR}/rbfnConfigVersion.cmake"
  DESTINATION "${config_dir}")

# The public headers. All others are in rbfn::internal.
foreach(header rbfn
    core/error core/matrix core/names core/parallel core/progress core/random
    data/dataset data/generators data/metrics data/row_source data/scaling data/schema data/splits data/table
    kernels/input_map kernels/kernel kernels/monotone_map kernels/polynomial_tail spatial/partition
    solvers/path_scores solvers/ridge solvers/ridge_path centers/kmeans
    network/encoding network/link network/network network/parameters perceptron/perceptron selection/settings
    models/fit models/interpolate models/model models/options models/summary
    validation/estimate validation/grid validation/run_plan validation/scores validation/validate
    validation/validation
    tables/table_file tables/table_options io/file_rows io/model_file io/read_table)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES "src/rbfn/${header}.hpp" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/rbfn/${folder}")
endforeach()

if(TARGET rbfn_cli)
  # Libraries outside the system's folders, such as conda's, stay within the command's reach.
  set_target_properties(rbfn_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS rbfn_cli)
  install(DIRECTORY docs examples TYPE DOC FILES_MATCHING PATTERN "*.md" PATTERN "*.csv"
    PATTERN report EXCLUDE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The rbfn developers")
  set(CPACK_PACKAGE_DESCRIPTION
    "Fits, validates and applies radial basis function networks, from the command line or from C++.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  # The command's libraries are found from its binary. These are for plots and for find_package(rbfn).
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-qt | gnuplot-x11, libeigen3-dev (>= 3.4), \
libfmt-dev, libhwy-dev, libicu-dev, liblapacke-dev, libopenblas-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
  # Without the MPI plugin, which would make every user install Open MPI.
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};rbfn;Unspecified;/")
  include(CPack)
endif()

if(RBFN_BUILD_TESTS AND TARGET rbfn_cli)
  add_test(NAME installed_package
    COMMAND sh "${PROJECT_SOURCE_DIR}/scripts/check_package.sh" "${PROJECT_BINARY_DIR}" installed)
  # A library that was built with a sanitizer links only into a program that is.
  set_tests_properties(installed_package PROPERTIES ENVIRONMENT "CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()
