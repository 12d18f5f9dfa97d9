add_subdirectory(judge)

# A library qc_FOLDER from that folder's sources.
function(qc_add_harness_library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(qc_${folder} STATIC ${sources})
  target_compile_definitions(qc_${folder} PRIVATE QC_VERSION="${PROJECT_VERSION}")
  target_link_libraries(qc_${folder} PUBLIC qc_util ${ARGN} PRIVATE PkgConfig::JANSSON m)
endfunction()

qc_add_harness_library(os ${CMAKE_DL_LIBS})
target_compile_definitions(qc_os PRIVATE _GNU_SOURCE)
add_subdirectory(python)
qc_add_harness_library(options)
qc_add_harness_library(protocol qc_interface qc_results)
qc_add_harness_library(runner qc_os qc_protocol)
qc_add_harness_library(selection qc_cases qc_lists qc_options qc_runner)
qc_add_harness_library(worker qc_builtin qc_judge qc_os qc_protocol qc_python)
qc_add_harness_library(output qc_os qc_render)
qc_add_harness_library(session qc_output qc_selection qc_worker)
qc_embed(qc_session qc_reduce_script session/reduce.sh)

# A cross build cannot run the program that works the lists out, and leaves that to each run.
set(must_pass ${CMAKE_CURRENT_BINARY_DIR}/builtin_must_pass.c)
if(CMAKE_CROSSCOMPILING)
  file(CONFIGURE OUTPUT ${must_pass} CONTENT "#include \"harness/session/builtin_must_pass.h\"
const qc_name_set qc_builtin_must_pass[QC_SUITE_VERSION + 1] = {{0}};\n")
else()
  add_executable(write_must_pass write_must_pass.c)
  target_link_libraries(write_must_pass PRIVATE qc_builtin qc_selection)
  add_custom_command(OUTPUT ${must_pass} COMMAND write_must_pass ${must_pass}
                     DEPENDS write_must_pass)
endif()
target_sources(qc_session PRIVATE ${must_pass})

qc_add_harness_library(selftest qc_faults qc_session qc_triage)
qc_add_harness_library(fuzz qc_session)
qc_add_harness_library(explain qc_session qc_triage)
qc_add_harness_library(commands qc_explain qc_fuzz qc_selftest qc_session)

add_executable(qconform main.c)
target_compile_definitions(qconform PRIVATE QC_VERSION="${PROJECT_VERSION}")
target_link_libraries(qconform PRIVATE qc_commands)
set_target_properties(qconform PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
