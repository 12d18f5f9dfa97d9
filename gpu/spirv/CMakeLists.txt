add_library(qc_spirv STATIC interface.c module.c products.c rewriter.c scopes.c writer.c)
target_include_directories(qc_spirv SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
target_compile_definitions(qc_spirv PUBLIC QC_COOPERATIVE_MATRIX=$<BOOL:${QC_COOPERATIVE_MATRIX}>)
target_link_libraries(qc_spirv PUBLIC qc_util)
