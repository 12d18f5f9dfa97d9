# A wrong kernel: the real shaders, with `from` replaced by `to` in one file. The modules that follow
# are compiled from that. After NEEDS come the features without which no case runs them.
function(qc_add_mutant name description file from to)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${QC_SHADER_DIR}/${file})
  file(READ ${QC_SHADER_DIR}/${file} text)
  string(FIND "${text}" "${from}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "The mutant ${name} needs this text in shaders/${file}: ${from}")
  endif()
  string(REPLACE "${from}" "${to}" text "${text}")
  set(overlay ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(CONFIGURE OUTPUT ${overlay}/${file} CONTENT "${text}" @ONLY)

  cmake_parse_arguments(mutant "" "" "NEEDS" ${ARGN})
  set(is_unbuilt false)
  if(("COOPERATIVE_MATRIX" IN_LIST mutant_NEEDS AND NOT QC_COOPERATIVE_MATRIX) OR
     ("TENSOR_ADDRESSING" IN_LIST mutant_NEEDS AND NOT QC_COOPERATIVE_MATRIX_2))
    set(is_unbuilt true)
  endif()
  set(features 0)
  foreach(feature ${mutant_NEEDS})
    string(APPEND features " | QC_FEATURE(${feature})")
  endforeach()
  foreach(module ${mutant_UNPARSED_ARGUMENTS})
    get_property(arguments GLOBAL PROPERTY qc_modules_${module}_arguments)
    if(NOT arguments)
      message(FATAL_ERROR "The mutant ${name} names the unknown module ${module}")
    endif()
    qc_add_module(qc_mutant_modules ${name}.${module} ${arguments} OVERLAY ${overlay})
  endforeach()
  string(CONCAT row
               "    {.name = \"${name}\", .sort = QC_FAULT_KERNEL, .description = \"${description}\",\n"
               "     .transform = qc_transform_to_mutant, .features = ${features},\n"
               "     .is_unbuilt = ${is_unbuilt}},\n")
  set_property(GLOBAL APPEND_STRING PROPERTY qc_mutant_rows "${row}")
endfunction()

include(mutants.cmake)
include(linear_mutants.cmake)
qc_add_module_table(qc_mutant_shaders qc_mutant_modules)

get_property(rows GLOBAL PROPERTY qc_mutant_rows)
file(CONFIGURE OUTPUT mutant_faults.c @ONLY CONTENT
     "#include \"gpu/faults/faults.h\"\nconst qc_fault qc_mutant_faults[] = {\n${rows}    {0}};\n")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(qc_faults STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/mutant_faults.c)
target_link_libraries(qc_faults PUBLIC qc_job qc_spirv PRIVATE qc_mutant_shaders qc_shaders)
