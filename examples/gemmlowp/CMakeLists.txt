cmake_minimum_required(VERSION 3.21)
project(gemmlowp_backend LANGUAGES CXX)

if(NOT TARGET qconform::backend)
  find_package(qconform 2 REQUIRED)
endif()
find_path(GEMMLOWP_INCLUDE_DIR gemmlowp/public/gemmlowp.h REQUIRED)
find_package(Threads REQUIRED)

add_library(gemmlowp_backend MODULE backend.cpp)
set_target_properties(gemmlowp_backend PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_include_directories(gemmlowp_backend SYSTEM PRIVATE ${GEMMLOWP_INCLUDE_DIR})
# On x86, only gemmlowp's plain C++ has a multiplier for each channel.
target_compile_definitions(gemmlowp_backend PRIVATE GEMMLOWP_ALLOW_SLOW_SCALAR_FALLBACK)
target_compile_options(gemmlowp_backend PRIVATE -O2)
target_link_libraries(gemmlowp_backend PRIVATE qconform::backend Threads::Threads)
