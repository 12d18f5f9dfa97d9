include(../e2e.cmake)

qc_add_unit_test(module_interface_test qc_spirv qc_cases qc_shaders)

set(tools GLSLANG=${GLSLANG} SPIRV_VAL=${SPIRV_VAL} SPIRV_OPT=${SPIRV_OPT})
qc_add_e2e_test(builtin_options_test)
qc_add_e2e_test(shader_dir_test ENVIRONMENT ${tools})
qc_add_e2e_test(optimized_shaders_test LONG ENVIRONMENT ${tools})
qc_add_e2e_test(shader_sources_test LONG ENVIRONMENT ${tools})

qc_add_unit_test(backend_memory_test qc_builtin)
target_link_options(backend_memory_test PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
# Work that is abandoned for lack of memory leaks what it had. Mesa's layer that sorts the devices
# reads an unset count when the call for extensions fails.
set(environment VK_LAYER_PATH=${PROJECT_BINARY_DIR}/tests/harness/layers
    VK_INSTANCE_LAYERS=VK_LAYER_QCONFORM_faults ASAN_OPTIONS=detect_leaks=0 NODEVICE_SELECT=1)
set_tests_properties(backend_memory_test PROPERTIES ENVIRONMENT "${environment}")
