add_library(qc_repro STATIC files.c)
target_link_libraries(qc_repro PUBLIC qc_shaders qc_vulkan)
