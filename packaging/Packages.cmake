# What `cpack` builds: a tarball and a Debian package.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The qconform maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs quantized convolutions, matrix products and generated shaders on a Vulkan
driver or a plug-in backend, checks every element against what the Vulkan
specification allows, and writes an HTML report. Includes the header and the
examples for writing a backend.")
set(CPACK_PACKAGE_FILE_NAME qconform-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CompressManPages.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The loader is opened at run time, so no scan of the program finds it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "vulkan-validationlayers, spirv-tools, python3-numpy, python3-onnx")
if(CMAKE_CROSSCOMPILING)
  # dpkg-shlibdeps knows only installed packages, so the toolchain file names the dependencies.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${QCONFORM_TARGET_PACKAGES}")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

include(CPack)
