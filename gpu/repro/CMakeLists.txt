add_library(qc_repro STATIC contents.c files.c repro.c tables.c)
qc_embed(qc_repro qc_replay_source replay.c)
target_compile_definitions(qc_repro PRIVATE QC_VERSION="${PROJECT_VERSION}")
target_link_libraries(qc_repro PUBLIC qc_shaders qc_vulkan)

# Linked into nothing: compiled so that the warnings and the linters see what users get.
add_library(qc_replay OBJECT replay.c)
target_link_libraries(qc_replay PRIVATE qc_vulkan_headers)
