file(GLOB sources CONFIGURE_DEPENDS *.c linear/*.c patch/*.c probes/*.c)
add_library(qc_kernels STATIC ${sources})
target_link_libraries(qc_kernels PUBLIC qc_job PRIVATE qc_program_emitter)
