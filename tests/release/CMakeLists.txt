if(CMAKE_CROSSCOMPILING)
  return()
endif()

qc_add_e2e_test(released_suites_test)
qc_add_e2e_test(released_long_test LONG)
qc_add_e2e_test(released_interface_test LONG)
qc_add_e2e_test(released_modules_test)
qc_add_e2e_test(stored_files_test LONG)

# They write pins/VERSION and stored/VERSION in the source tree.
foreach(script pin store)
  add_custom_target(${script}
    COMMAND ${CMAKE_COMMAND} -E env QCONFORM_BUILD=${PROJECT_BINARY_DIR}
            PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e QCONFORM_PYTHON=${Python3_EXECUTABLE}
            FINGERPRINT=$<TARGET_FILE:fingerprint> ${Python3_EXECUTABLE} -B ${script}.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  add_dependencies(${script} qconform fingerprint frozen_v1 frozen_v2 scripted_backend)
endforeach()
