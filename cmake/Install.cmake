# What `cmake --install` gives. Every path is relative to the prefix, so an installation can move.
include(CMakePackageConfigHelpers)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(staged ${PROJECT_BINARY_DIR}/packaging)
set(data_dir ${CMAKE_INSTALL_DATADIR}/qconform)

install(TARGETS qconform)
install(FILES include/qconform/backend.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/qconform)
install(DIRECTORY cases/baselines examples DESTINATION ${data_dir} USE_SOURCE_PERMISSIONS
        PATTERN build EXCLUDE PATTERN qconform-out EXCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# The page of driver faults links to these.
install(DIRECTORY cases/programs/known cases/programs/other-paths
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/cases/programs)
# The manual links to the examples. They lie elsewhere, since slim systems leave out share/doc.
file(RELATIVE_PATH doc_to_data ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR})
cmake_path(APPEND doc_to_data qconform examples OUTPUT_VARIABLE doc_to_examples)
file(MAKE_DIRECTORY ${staged})
file(CREATE_LINK ${doc_to_examples} ${staged}/examples SYMBOLIC)
install(FILES ${staged}/examples TYPE DOC)
install(FILES ${packaging}/qconform.bash RENAME qconform
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# A backend needs the header and links to nothing, so both descriptions serve any architecture.
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/qconform)
configure_package_config_file(${packaging}/qconformConfig.cmake.in ${staged}/qconformConfig.cmake
  INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR data_dir)
write_basic_package_version_file(${staged}/qconformConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${staged}/qconformConfig.cmake ${staged}/qconformConfigVersion.cmake
        DESTINATION ${package_dir})

set(pkgconfig_dir ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_headers ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/qconform.pc.in ${staged}/qconform.pc @ONLY)
install(FILES ${staged}/qconform.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "The man page is left out: it comes from the program, and there is no emulator")
else()
  # Written as it is installed, so that a build never has to run the program.
  install(CODE "
    set(PROGRAM [[${CMAKE_CROSSCOMPILING_EMULATOR}]] [[$<TARGET_FILE:qconform>]])
    set(VERSION ${PROJECT_VERSION})
    set(OUTPUT [[${staged}/qconform.1]])
    include([[${packaging}/ManPage.cmake]])")
  install(FILES ${staged}/qconform.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

include(${packaging}/Packages.cmake)
