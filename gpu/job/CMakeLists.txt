add_library(qc_job STATIC fits.c job.c traits.c)
target_link_libraries(qc_job PUBLIC qc_interface qc_util)
