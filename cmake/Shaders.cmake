# Compiles GLSL to SPIR-V modules, and embeds them as a table of qc_module.

set(QC_SHADER_DIR ${PROJECT_SOURCE_DIR}/shaders)

# Sets glslang_failed unless glslang compiles cmake/NAME.comp.
macro(qc_try_glslang name environment)
  execute_process(
    COMMAND ${GLSLANG} -V --target-env ${environment} -o ${PROJECT_BINARY_DIR}/${name}.spv
            ${PROJECT_SOURCE_DIR}/cmake/${name}.comp
    RESULT_VARIABLE glslang_failed OUTPUT_QUIET ERROR_QUIET)
endmacro()

qc_try_glslang(cooperative_matrix vulkan1.1)
file(STRINGS ${VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h headers_have_matrices
     REGEX "define VK_KHR_cooperative_matrix ")
file(STRINGS ${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.h spirv_has_matrices
     REGEX "SpvOpCooperativeMatrixMulAddKHR = ")
if(NOT glslang_failed AND headers_have_matrices AND spirv_has_matrices)
  set(QC_COOPERATIVE_MATRIX ON)
else()
  set(QC_COOPERATIVE_MATRIX OFF)
  message(STATUS "Cooperative matrix kernels are not built: glslang, Vulkan-Headers or "
                 "SPIRV-Headers is too old")
endif()

qc_try_glslang(cooperative_matrix2 vulkan1.3)
file(STRINGS ${VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h headers_have_tensors
     REGEX "define VK_NV_cooperative_matrix2 ")
if(QC_COOPERATIVE_MATRIX AND NOT glslang_failed AND headers_have_tensors)
  set(QC_COOPERATIVE_MATRIX_2 ON)
else()
  set(QC_COOPERATIVE_MATRIX_2 OFF)
  message(STATUS "The kernel on VK_NV_cooperative_matrix2 is not built: glslang or Vulkan-Headers "
                 "is too old")
endif()

# qc_add_module(TABLE NAME SOURCE [COOPERATIVE_MATRIX | COOPERATIVE_MATRIX_2] [OVERLAY folder]
#               [DEFINES NAME=VALUE...])
# SOURCE and its includes are found under shaders/, unless OVERLAY has a file of that name. The
# module is written to <build>/TABLE/NAME.spv.
function(qc_add_module table name source)
  cmake_parse_arguments(module "COOPERATIVE_MATRIX;COOPERATIVE_MATRIX_2" "OVERLAY" "DEFINES" ${ARGN})
  set_property(GLOBAL PROPERTY ${table}_${name}_arguments ${source} ${ARGN})
  if((module_COOPERATIVE_MATRIX AND NOT QC_COOPERATIVE_MATRIX) OR
     (module_COOPERATIVE_MATRIX_2 AND NOT QC_COOPERATIVE_MATRIX_2))
    set_property(GLOBAL APPEND_STRING PROPERTY ${table}_rows "    {\"${name}\", 0, 0, 0},\n")
    return()
  endif()
  set(path ${QC_SHADER_DIR}/${source})
  set(folders ${QC_SHADER_DIR})
  if(module_OVERLAY)
    list(PREPEND folders ${module_OVERLAY})
    if(EXISTS ${module_OVERLAY}/${source})
      set(path ${module_OVERLAY}/${source})
    endif()
  endif()
  set_property(GLOBAL APPEND PROPERTY ${table}_names ${name})

  set(stem ${PROJECT_BINARY_DIR}/${table}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${table})
  if(QCONFORM_SHADERS_FROM)
    set(built ${QCONFORM_SHADERS_FROM}/${table}/${name})
    add_custom_command(
      OUTPUT ${stem}.spv ${stem}.glsl
      COMMAND ${CMAKE_COMMAND} -E copy ${built}.spv ${built}.glsl ${PROJECT_BINARY_DIR}/${table}
      DEPENDS ${built}.spv ${built}.glsl
      VERBATIM)
    return()
  endif()
  set(environment vulkan1.1)
  if(module_COOPERATIVE_MATRIX_2)
    set(environment vulkan1.3) # tensor addressing needs SPIR-V 1.6
  endif()
  list(JOIN folders "|" folder_list)
  list(JOIN module_DEFINES "|" define_list)
  list(TRANSFORM folders PREPEND -I)
  list(TRANSFORM module_DEFINES PREPEND -D)
  add_custom_command(
    OUTPUT ${stem}.spv ${stem}.glsl
    COMMAND ${GLSLANG} ${folders} ${module_DEFINES} ${path} -V --target-env ${environment} --quiet
            --depfile ${stem}.d -o ${stem}.spv
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${path} -DFOLDERS=${folder_list} -DDEFINES=${define_list}
            -DOUTPUT=${stem}.glsl -P ${PROJECT_SOURCE_DIR}/cmake/FlattenShader.cmake
    DEPENDS ${path} ${PROJECT_SOURCE_DIR}/cmake/FlattenShader.cmake
    DEPFILE ${stem}.d
    COMMENT "Compiling shader ${name}"
    VERBATIM)
endfunction()

# Makes a library that defines the table, from every module added to it in this folder.
function(qc_add_module_table target table)
  get_property(names GLOBAL PROPERTY ${table}_names)
  get_property(rows GLOBAL PROPERTY ${table}_rows)
  set(embedded "")
  set(files "")
  foreach(name ${names})
    string(MAKE_C_IDENTIFIER ${table}_${name} symbol)
    set(stem ${PROJECT_BINARY_DIR}/${table}/${name})
    qc_embed_text(embedded ${symbol}_code ${stem}.spv)
    qc_embed_text(embedded ${symbol}_glsl ${stem}.glsl)
    string(APPEND embedded "extern const uint32_t ${symbol}_code[], ${symbol}_code_end[];\n"
                           "extern const char ${symbol}_glsl[];\n")
    string(APPEND rows "    {\"${name}\", ${symbol}_code, ${symbol}_code_end, ${symbol}_glsl},\n")
    list(APPEND files ${stem}.spv ${stem}.glsl)
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
       "#include \"shaders/modules.h\"\n${embedded}const qc_module ${table}[] = {\n${rows}    {0}};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  add_library(${target} STATIC ${source} ${files})
endfunction()
