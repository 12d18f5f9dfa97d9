qc_add_module(qc_test_modules add_word add_word.comp ROOT ${CMAKE_CURRENT_SOURCE_DIR})
qc_add_module_table(qc_test_shaders qc_test_modules)

qc_add_unit_test(executor_test qc_vulkan qc_test_shaders)
qc_add_unit_test(driver_version_test qc_vulkan)
