# Cross-builds for 64-bit Arm with Debian's gcc-aarch64-linux-gnu. QCONFORM_SYSROOT is a folder of
# unpacked arm64 packages, such as scripts/check-aarch64.sh makes.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES QCONFORM_SYSROOT)
if(NOT IS_DIRECTORY "${QCONFORM_SYSROOT}/usr")
  message(FATAL_ERROR "Set QCONFORM_SYSROOT to a folder of arm64 libraries: see docs/installing.md")
endif()
set(CMAKE_SYSROOT ${QCONFORM_SYSROOT})

# Only the tools, such as glslang, are the host's.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

# Unpacked packages lack the links that update-alternatives would make to OpenBLAS.
set(libraries ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig:${libraries}/openblas-pthread/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")

find_program(QEMU_AARCH64 NAMES qemu-aarch64 qemu-aarch64-static)
if(QEMU_AARCH64)
  # On its default CPU, OpenBLAS picks SVE kernels, which are slow to emulate.
  set(CMAKE_CROSSCOMPILING_EMULATOR ${QEMU_AARCH64} -cpu cortex-a72 -L ${CMAKE_SYSROOT}
      -E LD_LIBRARY_PATH=${libraries}/openblas-pthread)
endif()

set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
set(QCONFORM_TARGET_PACKAGES "libc6 (>= 2.36), libjansson4, libopenblas0, libpcre2-8-0")
