add_library(qc_builtin STATIC builtin.c compile.c options.c shader_dir.c)
target_compile_definitions(qc_builtin PRIVATE QC_VERSION="${PROJECT_VERSION}")
target_link_libraries(qc_builtin PUBLIC qc_interface qc_util
                      PRIVATE qc_faults qc_kernels qc_repro qc_shaders qc_spirv qc_vulkan)
