# qc_add_e2e_test(NAME [LONG] [ENVIRONMENT KEY=VALUE...])
# Runs NAME.py of the present folder, a Python unittest file that may import tests/e2e/support.py.
# If any of its tests is skipped, ctest shows the file as skipped; in CI it fails.
function(qc_add_e2e_test name)
  cmake_parse_arguments(test "LONG" "" "ENVIRONMENT" ${ARGN})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m runner ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(labels e2e)
  if(test_LONG)
    list(APPEND labels long)
  endif()
  set(environment
      QCONFORM=$<TARGET_FILE:qconform>
      QCONFORM_BUILD=${PROJECT_BINARY_DIR}
      QCONFORM_SANITIZED=$<BOOL:${QCONFORM_SANITIZE}>
      PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e
      ${test_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT "${environment}"
                       SKIP_RETURN_CODE 77)
endfunction()
