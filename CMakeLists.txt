cmake_minimum_required(VERSION 3.21)
project(qconform VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Conformance test suite for int8 Vulkan compute kernels")

option(QCONFORM_TESTS "Build the tests and the benchmarks" ON)
option(QCONFORM_WERROR "Treat warnings as errors" OFF)
option(QCONFORM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(QCONFORM_TOOLS "" CACHE PATH "A prefix with a newer glslang, Khronos headers and validators")
set(QCONFORM_SHADERS_FROM "" CACHE PATH "A finished build of this checkout, whose shaders to copy")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Compiler)
include(Dependencies)
include(Embed)
include(Shaders)

add_library(qc_interface INTERFACE)
target_include_directories(qc_interface INTERFACE include)

add_subdirectory(util)
add_subdirectory(ref)
add_subdirectory(cases)
add_subdirectory(shaders)
add_subdirectory(gpu)
add_subdirectory(reports)
add_subdirectory(harness)
include(Structure)
include(Install)

if(QCONFORM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
