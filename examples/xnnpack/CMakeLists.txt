cmake_minimum_required(VERSION 3.21)
project(xnnpack_backend LANGUAGES C)

if(NOT TARGET qconform::backend)
  find_package(qconform 2 REQUIRED)
endif()
find_path(XNNPACK_INCLUDE_DIR xnnpack.h REQUIRED)
find_library(XNNPACK_LIBRARY XNNPACK REQUIRED)

add_library(xnnpack_backend MODULE backend.c operators.c)
set_target_properties(xnnpack_backend PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_include_directories(xnnpack_backend SYSTEM PRIVATE ${XNNPACK_INCLUDE_DIR})
target_link_libraries(xnnpack_backend PRIVATE qconform::backend ${XNNPACK_LIBRARY} m)

add_executable(xnnpack_faults faults.c)
target_include_directories(xnnpack_faults SYSTEM PRIVATE ${XNNPACK_INCLUDE_DIR})
target_link_libraries(xnnpack_faults PRIVATE ${XNNPACK_LIBRARY})
