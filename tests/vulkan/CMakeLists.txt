qc_add_module(qc_test_modules add_word add_word.comp OVERLAY ${CMAKE_CURRENT_SOURCE_DIR})
qc_add_module(qc_test_modules every_input every_input.comp OVERLAY ${CMAKE_CURRENT_SOURCE_DIR})
qc_add_module_table(qc_test_shaders qc_test_modules)

qc_add_unit_test(executor_test qc_vulkan qc_test_shaders)
qc_add_unit_test(driver_version_test qc_vulkan)
qc_add_e2e_test(devices_test)
qc_add_e2e_test(loader_test)

# For tests/repro/.
add_executable(every_input every_input.c)
target_link_libraries(every_input PRIVATE qc_repro qc_test_shaders)
