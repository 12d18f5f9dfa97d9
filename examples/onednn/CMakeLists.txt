cmake_minimum_required(VERSION 3.21)
project(onednn_backend LANGUAGES CXX)

if(NOT TARGET qconform::backend)
  find_package(qconform 2 REQUIRED)
endif()
# oneDNN's own CMake package asks for OpenCL's headers, which the CPU does not need.
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
find_library(ONEDNN_LIBRARY dnnl REQUIRED)
find_package(OpenMP REQUIRED)

add_library(onednn_backend MODULE backend.cpp operations.cpp)
set_target_properties(onednn_backend PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_include_directories(onednn_backend SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(onednn_backend PRIVATE qconform::backend ${ONEDNN_LIBRARY} OpenMP::OpenMP_CXX)

add_executable(onednn_faults faults.cpp)
set_target_properties(onednn_faults PROPERTIES CXX_STANDARD 17)
target_include_directories(onednn_faults SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(onednn_faults PRIVATE ${ONEDNN_LIBRARY})
