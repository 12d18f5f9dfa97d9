add_library(qc_repro STATIC amber.c amber_data.c amber_memory.c contents.c files.c job_function.c
                            repro.c requirements.c source.c)
qc_embed(qc_repro qc_replay_source replay.c)
target_compile_definitions(qc_repro PRIVATE QC_VERSION="${PROJECT_VERSION}")
target_link_libraries(qc_repro PUBLIC qc_shaders qc_vulkan PRIVATE m)

# Linked into nothing: compiled with all its parts, so that the warnings and the linters see what
# users get. Its helpers are not static, since a job need not call them all.
add_library(qc_replay OBJECT replay.c)
target_link_libraries(qc_replay PRIVATE qc_vulkan_headers)
target_compile_options(qc_replay PRIVATE -Wno-missing-prototypes)
foreach(part ADDRESSES EXTENSIONS FEATURES FLOATS GAPS IMAGES STAGES SUBGROUPS)
  target_compile_definitions(qc_replay PRIVATE USES_${part})
endforeach()
