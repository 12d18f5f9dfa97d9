add_compile_definitions(_GNU_SOURCE)

# A cmocka program from NAME.c, linked to the given libraries. It skips as a whole or not at all.
function(qc_add_unit_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS unit SKIP_RETURN_CODE 77
                       FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endfunction()

include(e2e.cmake)

# Each folder holds the tests of one part, and registers them itself.
file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(test_list ${test_lists})
  cmake_path(GET test_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
