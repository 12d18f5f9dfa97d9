include(../e2e.cmake)

qc_add_unit_test(module_interface_test qc_spirv qc_cases qc_shaders)

set(tools GLSLANG=${GLSLANG} SPIRV_VAL=${SPIRV_VAL} SPIRV_OPT=${SPIRV_OPT})
qc_add_e2e_test(builtin_options_test)
qc_add_e2e_test(shader_dir_test ENVIRONMENT ${tools})
qc_add_e2e_test(optimized_shaders_test LONG ENVIRONMENT ${tools})
