cmake_minimum_required(VERSION 3.21)
project(vulkan_backend LANGUAGES C)

if(NOT TARGET qconform::backend)
  find_package(qconform 1 REQUIRED)
endif()
find_package(Vulkan REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

add_custom_command(
  OUTPUT conv.spv.h
  COMMAND ${GLSLANG} -V --quiet --vn conv_spirv -o conv.spv.h ${PROJECT_SOURCE_DIR}/conv.comp
  DEPENDS conv.comp
  VERBATIM)

add_library(vulkan_backend MODULE backend.c device.c dispatch.c conv.spv.h)
set_target_properties(vulkan_backend PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_include_directories(vulkan_backend SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(vulkan_backend PRIVATE qconform::backend Vulkan::Vulkan)
