# Each folder's modules.cmake lists its modules.
file(GLOB_RECURSE module_lists CONFIGURE_DEPENDS modules.cmake)
foreach(module_list ${module_lists})
  include(${module_list})
endforeach()

qc_add_module_table(qc_shaders qc_modules)
target_sources(qc_shaders PRIVATE modules.c)
