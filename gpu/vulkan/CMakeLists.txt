add_library(qc_vulkan STATIC
  accelerated.c check.c clear.c device.c executor.c features.c instance.c leaks.c matrices.c memory.c
  names.c physical.c pipelines.c record.c resources.c statistics.c timer.c translate.c)
target_link_libraries(qc_vulkan PUBLIC qc_job qc_volk)
